// Decides whether an engine's output is right, and whose fault it is if not.
#pragma once

#include "runner/bench/bench.h"

// Holds a good reply to PASS_CHECK against the right output, and fails the reply if they differ.
bool oracle_check(const Cell *cell, Reply *reply, GError **error);
