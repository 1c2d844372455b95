// Splits the distance between two engines into the effects of the things that they differ in, as
// far as the run's other engines allow. These are the "routes" of docs/export.md.
#pragma once

#include "runner/results/ratios.h"

typedef enum {
    FACTOR_MACHINE,
    FACTOR_DISPATCH,
    FACTOR_FUSION,
    FACTOR_CHECKS,
    FACTOR_LEVEL,
    FACTOR_COMPILER,
    FACTOR_COUNT
} Factor;

// A bit for each Factor.
typedef unsigned Factors;

// An option that only one of the two engines has, such as dispatch beside `native`, is part of the
// difference in machine.
Factors factors_between(const StoredEngine *engine, const StoredEngine *other);

// A new list of "machine", "dispatch" and so on.
GPtrArray *factors_names(Factors factors);

// A new list of engines for --on, from `engine` to `other`, each one factor from the one before.
GPtrArray *factors_separate(const StoredEngine *engine, const StoredEngine *other);

typedef struct {
    const StoredEngine *from, *to;
    Factors factors;
    Ratio time;          // over the cases of the whole route
    const char *command; // which would measure each factor alone; NULL if there is only one
} Leg;

typedef struct {
    Factors factors;
    size_t leg_count;
    Leg legs[FACTOR_COUNT];
} Route;

// The route from the baseline to each engine, by its index. The caller frees them.
Route *ablation_routes(const StoredRun *run, const StoredEngine *baseline);
