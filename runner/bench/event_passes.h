// The passes under perf, which follow a cell's timed rounds.
#pragma once

#include "runner/bench/bench.h"

// Stores with the shard, and prints, what its schedule cannot count as it was asked to.
bool event_passes_note_gaps(const Bench *bench, GError **error);

// Sets the cell's `counters`. If perf fails the cell keeps its timings, and the shard gets a note.
bool event_passes_run(const Cell *cell, GError **error);

// The nanoseconds that this is expected to take.
double event_passes_cost(const Cell *cell);
