// Decides whether an engine's output is right, and whose fault it is if not.
#pragma once

#include "runner/bench/cell.h"

// What is known of one case beyond its `expected`. It starts as zeros.
typedef struct {
    const BenchCase *which;
    Reply *reference; // the reference engine's, once it has been needed
} Judge;

void judge_clear(Judge *judge);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Judge, judge_clear)

// Holds a good reply to PASS_CHECK against the right output, and fails the reply if they differ.
bool judge_output(Judge *judge, const Cell *cell, Reply *reply, Progress *progress, GError **error);
