// Measures how each evaluator's total time grows with the rows, and where the curves cross.
#pragma once

#include "runner/breakeven/evaluator.h"

#include <jansson.h>

// In the order in which they run, so that an engine meets a trap before the others ignore it.
typedef enum {
    EVALUATOR_TREE,
    EVALUATOR_STACK,
    EVALUATOR_REGISTER,
    EVALUATOR_JIT,
    EVALUATOR_AUTO,
    EVALUATOR_VECTORISED,
    EVALUATOR_SQLITE,
    EVALUATOR_COUNT
} EvaluatorKind;

enum { CURVE_MOST_POINTS = 10 };

typedef struct {
    uint32_t rows, answer;
    Timing best; // of a few repeats
} Point;

// NaN stands for what does not apply, and for a break-even that never comes.
typedef struct {
    Evaluator *evaluator; // NULL if this kind is left out
    Point points[CURVE_MOST_POINTS];
    unsigned point_count;
    double prepare_ns, row_ns, steps_per_row;
    const Evaluator *against;
    double predicted_rows, observed_rows;
} Curve;

// Measures at each power of ten, and at all rows. An interpreter stops before a point that would
// take more than `limit_ns`. Answers that differ are an error.
bool curves_measure(Curve curves[EVALUATOR_COUNT], const Formula *formula, double limit_ns,
                    GError **error);

// The point at which auto did worst, as a multiple of the better of register and jit.
double curves_auto_regret(const Curve curves[EVALUATOR_COUNT], uint32_t *rows);

// An element of "breakeven" in docs/export.md.
json_t *curve_json(const Curve *curve, const Formula *formula);

void curves_print(const Curve curves[EVALUATOR_COUNT], const Formula *formula);
