#include "runner/results/trend.h"

#include "runner/results/findings.h"
#include "runner/store/cell_identity.h"

#include <inttypes.h>

enum { MOST_LISTED = 8 };

// A case that no engine finished has no known output. It takes that of the latest run that has
// one, so that the earlier runs which are plotted also agree among themselves.
static void borrow_outputs(const RunPair *both) {
    for (unsigned i = 0; i < both->cases->len; i++) {
        Counterparts cases = g_array_index(both->cases, Counterparts, i);
        const json_t *earlier = json_array_get(both->before->cases, cases.before);
        json_t *last = json_array_get(both->after->cases, cases.after);
        if (earlier && last && !field_text(last, "output_hash") &&
            cell_identity_equal(IDENTITY_INPUT, earlier, last))
            fields_copy(last, earlier, "output_hash");
    }
}

// Why the earlier run's figure is not plotted, or NULL. How the last run fared does not matter.
static char *why_left_out(const RunPair *both, Counterparts cases, Counterparts engines,
                          Metric metric) {
    if (cases.before == NO_COUNTERPART || engines.before == NO_COUNTERPART)
        return g_strdup("not measured");
    const StoredCell *cell = stored_run_cell(both->before, cases.before, engines.before);
    Gap gap = metric_gap(metric, cell);
    if (gap == GAP_FAILED)
        return g_strdup_printf("failed (%s)", field_text(cell->row, "status"));
    return g_strdup(gap ? gap_reason(gap, false) : run_pair_obstacle(both, cases, metric));
}

// One earlier run's part in the trend.
typedef struct {
    json_t *all, *plotted;              // the last run's cells, with this run's figures
    json_t *left_out[COMPARED_METRICS]; // those cells by their reason
} Column;

static void add_cell(Column *column, Comparer *comparer, const RunPair *both, Counterparts cases,
                     Counterparts engines) {
    g_autoptr(json_t) compared = changes_of_cell(comparer, both, cases, engines);
    json_t *cell = fields_copy(json_object(), compared, "workload case engine");
    bool is_plotted = false;
    for (Metric metric = 0; metric < (Metric)COMPARED_METRICS; metric++) {
        g_autofree char *reason = why_left_out(both, cases, engines, metric);
        const json_t *figures = reason ? NULL : json_object_get(compared, metric_key(metric));
        json_object_set_new(cell, changes_column(metric), field_take(figures, "before"));
        if (reason)
            json_array_append(field_array(column->left_out[metric], reason), cell);
        is_plotted |= !reason;
    }
    json_object_set_new(cell, "change", field_take(json_object_get(compared, "time"), "ratio"));
    if (is_plotted)
        json_array_append(column->plotted, cell);
    json_array_append_new(column->all, cell);
}

// `omissions` has, for each metric, the runs that lack the same cells for the same reason.
static json_t *list_cells(Comparer *comparer, const RunPair *both, json_t **omissions) {
    g_autoptr(json_t) all = json_array();
    Column column = {all, json_array(), {json_object(), json_object(), json_object()}};
    for (size_t i = 0; i < both->after->case_count; i++)
        for (size_t j = 0; j < both->after->engine_count; j++)
            add_cell(&column, comparer, both, g_array_index(both->cases, Counterparts, i),
                     g_array_index(both->engines, Counterparts, j));
    for (size_t metric = 0; metric < COMPARED_METRICS; metric++) {
        const char *reason = NULL;
        json_t *cells = NULL;
        json_object_foreach (column.left_out[metric], reason, cells) {
            g_autofree char *names = findings_name_cells(all, cells);
            g_autofree char *omission = g_strconcat(names, ": ", reason, NULL);
            json_array_insert_new(field_array(omissions[metric], omission), 0,
                                  value_format("%" PRId64, both->before->id));
        }
        json_decref(column.left_out[metric]);
    }
    return column.plotted;
}

static json_t *tell_omissions(json_t *omissions) {
    json_t *sentences = json_array();
    const char *omission = NULL;
    json_t *runs = NULL;
    json_object_foreach (omissions, omission, runs) {
        g_autofree char *list = values_list(runs, MOST_LISTED);
        bool is_one = json_array_size(runs) == 1;
        json_array_append_new(sentences,
                              value_format("%s %s %s left out for %s.", is_one ? "Run" : "Runs",
                                           list, is_one ? "is" : "are", omission));
    }
    return sentences;
}

json_t *trend_add_cells(json_t *history, Comparer *comparer, const GPtrArray *runs) {
    json_t *omissions[COMPARED_METRICS] = {json_object(), json_object(), json_object()};
    for (unsigned i = runs->len; i-- > 0;) {
        g_auto(RunPair) both = run_pair_of(runs->pdata[i], runs->pdata[runs->len - 1]);
        borrow_outputs(&both);
        json_object_set_new(json_array_get(history, i), "cells",
                            list_cells(comparer, &both, omissions));
    }
    json_t *left_out = json_object();
    for (Metric metric = 0; metric < (Metric)COMPARED_METRICS; metric++) {
        json_object_set_new(left_out, metric_key(metric), tell_omissions(omissions[metric]));
        json_decref(omissions[metric]);
    }
    return left_out;
}
