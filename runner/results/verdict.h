// Who won, by how much and how surely, from measured times alone.
#pragma once

#include "runner/results/stored_run.h"

// Shaped as "verdict" in docs/export.md.
json_t *verdict_of_run(const StoredRun *run, size_t baseline);
