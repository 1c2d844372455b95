// One case on one engine, as the stages of a bench run see it.
#pragma once

#include "runner/bench/bench.h"

typedef struct {
    const Bench *bench;
    BenchCase *which;
    const BenchEngine *engine;
    json_t *row; // of `cells`; the case owns it
} Cell;

Cell cell_at(const Bench *bench, BenchCase *which, unsigned engine);

// Neither finished nor failed.
bool cell_is_open(const Cell *cell);

Job cell_job(const Cell *cell, Pass pass);

// Gives whether the reply is good. If it is not, marks the cell as failed and says so.
bool cell_accept(const Cell *cell, const Reply *reply, Progress *progress);
