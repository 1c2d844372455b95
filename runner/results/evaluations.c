#include "runner/results/evaluations.h"

#include <math.h>

static void explain_gap(json_t *curve, const char *figure, const char *key, const char *reason) {
    bool is_missing = field_text(curve, "against") && isnan(field_number(curve, figure));
    json_object_set_new(curve, key, value_text(is_missing ? reason : NULL));
}

// The formula can rule a break-even out. Measuring can only fail to reach it.
json_t *evaluation_judge(json_t *curve) {
    json_object_set_new(curve, "engine", field_take(curve, "engine"));
    json_object_set_new(curve, "adapts", json_boolean(field_is(curve, "evaluator", "auto")));
    explain_gap(curve, "predicted_rows", "predicted_gap", "never");
    explain_gap(curve, "observed_rows", "observed_gap", "not seen");
    return curve;
}

json_t *evaluations_of_run(Store *store, int64_t run) {
    g_autoptr(json_t) rows =
        store_rows(store, "SELECT curve FROM curves WHERE run = ? ORDER BY curve_id", "i", run);
    json_t *curves = json_array();
    FOR_EACH (row, rows)
        json_array_append_new(curves, evaluation_judge(field_take(row, "curve")));
    return curves;
}

json_t *evaluations_latest(Store *store, const StoredRun *run) {
    int64_t own = field_is(run->row, "kind", "breakeven") ? run->id : 0;
    g_autoptr(json_t) row = store_row(store,
                                      "SELECT run, started, processor, finished FROM hosts"
                                      " WHERE run = ?1 OR run IN (SELECT run FROM curves)"
                                      " ORDER BY run = ?1 DESC, run DESC",
                                      "i", own);
    if (!row)
        return json_null();
    json_t *latest = fields_copy(json_object(), row, "run started processor");
    json_object_set_new(latest, "complete", json_boolean(field_text(row, "finished")));
    json_object_set_new(latest, "breakeven", evaluations_of_run(store, field_integer(row, "run")));
    return latest;
}
