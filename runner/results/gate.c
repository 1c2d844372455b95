#include "runner/results/gate.h"

#include "runner/results/findings.h"

#include <inttypes.h>
#include <math.h>

#define ROUNDING 1e-12 // 110 over 100 comes to a little more than 10%

#define OBJECT(objections, ...) json_array_append_new(objections, value_format(__VA_ARGS__))

static bool is_failure(const char *status) {
    return status && !g_str_equal(status, "ok") && !g_str_equal(status, "incomplete");
}

// Gives whether the cell is ok in both runs. One that failed before may fail again.
static bool check_status(json_t *objections, const json_t *cell, const char *name, int64_t run) {
    const char *before = field_text(json_object_get(cell, "status"), "before");
    const char *after = field_text(json_object_get(cell, "status"), "after");
    bool was_ok = g_strcmp0(before, "ok") == 0;
    if (!after)
        OBJECT(objections, "%s has vanished from run %" PRId64, name, run);
    else if (!g_str_equal(after, "ok") && !(is_failure(before) && is_failure(after)))
        OBJECT(objections, "%s is %s ok: %s", name, was_ok ? "no longer" : "not", after);
    return was_ok && g_strcmp0(after, "ok") == 0;
}

// A time counts if it is above the limit and noise cannot explain it away. A figure that cannot be
// compared cannot be vouched for. Gives whether there was a figure.
static bool check_metric(json_t *objections, const json_t *cell, const char *name, const char *key,
                         double limit) {
    const json_t *figures = json_object_get(cell, key);
    const json_t *ratio = json_object_get(figures, "ratio");
    if (isnan(field_number(figures, "before")))
        return false;
    double rise = 100 * (field_number(ratio, "value") - 1);
    g_autofree char *percent = findings_percent(ratio);
    if (field_text(figures, "gap"))
        OBJECT(objections, "%s cannot be compared in %s: %s", name, findings_metric_noun(key),
               field_text(figures, "gap"));
    else if (rise > limit * (1 + ROUNDING) && !field_is(ratio, "verdict", "no clear difference"))
        OBJECT(objections, "%s rose by more than %g%% in %s: %s", name, limit,
               findings_metric_noun(key), percent);
    return true;
}

json_t *gate_objections(const json_t *changes, double limit) {
    json_t *objections = json_array();
    bool has_figures = false;
    FOR_EACH (cell, json_object_get(changes, "cells")) {
        g_autofree char *name = findings_name_cell(cell);
        if (!check_status(objections, cell, name, field_integer(changes, "after")))
            continue;
        FOR_EACH (metric, json_object_get(changes, "metrics"))
            has_figures |= check_metric(objections, cell, name, json_string_value(metric), limit);
    }
    if (!has_figures)
        OBJECT(objections, "the runs have no figure in common to hold to the limit");
    return objections;
}
