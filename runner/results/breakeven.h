// What may be said of the curves of `vmduel breakeven`.
#pragma once

#include "runner/records/types.h"

// A break-even: the number of rows from which an evaluator is ahead of its rival.
typedef struct {
    double rows;     // NaN if there is none
    const char *gap; // why there is none though there is a rival, or NULL
} Breakeven;

// The formula can rule a break-even out. Measuring can only fail to reach it.
Breakeven breakeven_predicted(bool has_rival, double rows);
Breakeven breakeven_observed(bool has_rival, double rows);

// Whether the evaluator prepares according to the rows, so that it has no one cost of preparing.
bool breakeven_adapts(const char *evaluator);

// One evaluator on one expression, as "breakeven" in docs/export.md describes it.
typedef struct {
    int64_t nodes;
    const char *evaluator, *engine, *against; // the last two may be NULL
    double prepare_ns, row_ns;
    Breakeven predicted, observed;
} StoredCurve;

StoredCurve stored_curve_read(const CurveRecord *record);
