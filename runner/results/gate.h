// Whether a later run may pass, as `compare --fail-above` asks.
#pragma once

#include "runner/fields.h"

// A sentence for each reason to fail a document of changes.h; none if it passes. `limit` is the
// rise that is allowed, in percent.
json_t *gate_objections(const json_t *changes, double limit);
