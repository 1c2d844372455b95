// What may be said of the curves of `vmduel breakeven`.
#include "runner/results/analysis.h"

#include <math.h>

Breakeven breakeven_predicted(bool has_rival, double rows) {
    return (Breakeven){rows, has_rival && isnan(rows) ? "never" : NULL};
}

Breakeven breakeven_observed(bool has_rival, double rows) {
    return (Breakeven){rows, has_rival && isnan(rows) ? "not seen" : NULL};
}

bool breakeven_adapts(const char *evaluator) {
    return g_strcmp0(evaluator, "auto") == 0;
}

StoredCurve stored_curve_read(const CurveRecord *record) {
    const json_t *curve = record->curve;
    const char *against = field_text(curve, "against");
    return (StoredCurve){field_integer(curve, "nodes"),
                         field_text(curve, "evaluator"),
                         field_text(curve, "engine"),
                         against,
                         field_number(curve, "prepare_ns"),
                         field_number(curve, "row_ns"),
                         breakeven_predicted(against, field_number(curve, "predicted_rows")),
                         breakeven_observed(against, field_number(curve, "observed_rows"))};
}
