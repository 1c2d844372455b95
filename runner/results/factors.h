// The things in which two engines of a run can differ.
#pragma once

#include "runner/results/stored_run.h"

// A bit for each factor.
typedef unsigned Factors;

// `isas` maps each engine's description to its row of `isas`. An option that only one of the two
// engines has, such as dispatch beside `native`, is part of the difference in machine.
Factors factors_between(const json_t *isas, const json_t *engine, const json_t *other);

// As an array of "machine", "dispatch" and so on.
json_t *factors_to_json(Factors factors);

// Engines for `--on`, from `engine` to `other`, each differing from the one before in one factor.
GStrv factors_separate(Factors factors, const json_t *engine, const json_t *other);
