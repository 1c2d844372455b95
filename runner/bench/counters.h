// The passes under perf, which follow a cell's timed rounds.
#pragma once

#include "runner/bench/cell.h"

// Stores with the shard, and prints, what its plan cannot count as it was asked to.
bool counters_record_plan(const Bench *bench, GError **error);

// Sets the cell's "counters". If perf fails the cell keeps its timings, and the shard gets a note.
bool counters_measure(const Cell *cell, Progress *progress, GError **error);

// The nanoseconds that this is expected to take.
double counters_cost(const Cell *cell);
