// The layouts that a run's trials take. They depend only on its seed, its engines and its number of
// trials, so a resumed run keeps to them.
#pragma once

#include "runner/bench/cell.h"

unsigned cell_layout(const Cell *cell, unsigned round);

// Builds those that the open cells will run, so that no trial has to call the C compiler.
bool bench_build_layouts(const Bench *bench, GError **error);
