#include "runner/results/history.h"

#include "runner/results/changes.h"
#include "runner/results/setup_changes.h"
#include "runner/results/trend.h"
#include "runner/store/blobs.h"

#include <string.h>

// Pairs grow with the square of the runs, so both are bounded. The default suite fits whole.
enum { MOST_RUNS = 30, MOST_COMPARED_CELLS = 12000, RATIO_DIGITS = 5 };

// Oldest first.
static GPtrArray *load_runs(Store *store, int64_t last) {
    g_autoptr(json_t) rows = store_rows(
        store, "SELECT id FROM runs WHERE kind = 'bench' AND id <= ? ORDER BY id DESC LIMIT ?",
        "ii", last, (int64_t)MOST_RUNS);
    GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify)stored_run_free);
    FOR_EACH (row, rows)
        g_ptr_array_insert(runs, 0, stored_run_load(store, field_integer(row, "id"), LOAD_TIMES));
    return runs;
}

static json_t *describe_run(const StoredRun *run, const StoredRun *last) {
    g_auto(RunPair) both = run_pair_of(run, last);
    json_t *entry = fields_copy(json_object(), run->row, "id started note command");
    fields_copy(entry, json_array_get(run->hosts, 0), "processor");
    int failed = 0;
    for (size_t i = 0; i < run->case_count; i++)
        for (size_t engine = 0; engine < run->engine_count; engine++)
            failed += metric_gap(METRIC_TIME, stored_run_cell(run, i, engine)) == GAP_FAILED;
    json_object_update_new(
        entry, json_pack("{sb si so sn}", "complete", (int)field_integer(run->row, "complete"),
                         "failed", failed, "changes", setup_changes(&both), "comparisons"));
    return entry;
}

// Puts the run's comparisons with those before it in one blob, where they compress well together.
// Gives its key, and counts its cells.
static json_t *add_comparisons(json_t *blobs, Comparer *comparer, const GPtrArray *runs,
                               unsigned later, size_t *cells) {
    g_autoptr(json_t) comparisons = json_array();
    for (unsigned earlier = 0; earlier < later; earlier++) {
        g_auto(RunPair) both = run_pair_of(runs->pdata[earlier], runs->pdata[later]);
        json_t *changes = changes_between(comparer, &both);
        *cells += json_array_size(json_object_get(changes, "cells"));
        json_array_append_new(comparisons, changes);
    }
    char *text = json_dumps(comparisons, JSON_COMPACT | JSON_REAL_PRECISION(RATIO_DIGITS));
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    return blobs_embed(blobs, bytes);
}

void history_add(json_t *document, Store *store, const StoredRun *run) {
    g_autoptr(GPtrArray) runs = load_runs(store, field_is(run->row, "kind", "bench") ? run->id : 0);
    g_autoptr(Comparer) comparer = comparer_new(store, ALL_COMPARED);
    json_t *history = json_array();
    for (unsigned i = 0; i < runs->len; i++)
        json_array_append_new(history, describe_run(runs->pdata[i], run));
    size_t cells = 0;
    for (unsigned later = runs->len; later-- > 1 && cells < MOST_COMPARED_CELLS;)
        json_object_set_new(
            json_array_get(history, later), "comparisons",
            add_comparisons(json_object_get(document, "blobs"), comparer, runs, later, &cells));
    g_autoptr(json_t) older =
        store_row(store, "SELECT count(*) AS count FROM runs WHERE kind = 'bench' AND id < ?", "i",
                  field_integer(json_array_get(history, 0), "id"));
    json_object_set_new(document, "history", history);
    json_object_set_new(document, "trend",
                        json_pack("{so so}", "older_runs", field_take(older, "count"), "left_out",
                                  trend_add_cells(history, comparer, runs)));
}
