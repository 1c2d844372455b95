// The earlier runs of the database, set beside the exported run and beside each other.
#include "runner/compare/trend.h"
#include "runner/export/parts.h"
#include "runner/store/blobs.h"

#include <math.h>
#include <string.h>

// Pairs grow with the square of the runs, so both are bounded. The default suite fits whole.
enum { MOST_RUNS = 30, MOST_COMPARED_CELLS = 12000, RATIO_DIGITS = 5 };

// Oldest first.
static GPtrArray *load_runs(Store *store, int64_t last) {
    g_autoptr(GPtrArray) records = store_select(
        store, run_type(),
        "SELECT id FROM runs WHERE kind = 'bench' AND id <= ? ORDER BY id DESC LIMIT ?", "ii", last,
        (int64_t)MOST_RUNS);
    GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify)stored_run_free);
    EACH (RunRecord, record, records)
        g_ptr_array_insert(runs, 0, stored_run_load(store, record->id, LOAD_TIMES));
    return runs;
}

// Puts the run's comparisons with those before it in one blob, where they compress well together.
// Gives its key, and counts its cells.
static json_t *add_comparisons(json_t *blobs, IsaCache *isas, const GPtrArray *runs, unsigned later,
                               size_t *cells) {
    g_autoptr(json_t) comparisons = json_array();
    for (unsigned earlier = 0; earlier < later; earlier++) {
        g_auto(Comparison) comparison =
            comparison_of(runs->pdata[earlier], runs->pdata[later], COMPARED_METRICS, isas);
        *cells += comparison.cells->len;
        APPEND(comparisons, export_comparison(&comparison));
    }
    char *text = json_dumps(comparisons, JSON_COMPACT | JSON_REAL_PRECISION(RATIO_DIGITS));
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    return blobs_embed(blobs, bytes);
}

// The cells that have a figure to plot.
static json_t *export_points(const GPtrArray *cells) {
    json_t *points = json_array();
    EACH (CellChange, cell, cells) {
        g_autoptr(json_t) point = export_cell_key(cell);
        bool is_plotted = false;
        EACH_METRIC (metric, COMPARED_METRICS) {
            const char *gap = trend_gap(cell, metric);
            SET(point, metric == METRIC_TIME ? "time_ns" : metric_table[metric].key,
                value_rounded(gap ? NAN : cell_change_figure(cell, BEFORE, metric)));
            is_plotted |= !gap;
        }
        SET(point, "change", export_ratio(cell->ratios[METRIC_TIME]));
        if (is_plotted)
            json_array_append(points, point);
    }
    return points;
}

// Takes `comparisons`.
static json_t *export_entry(Trend *trend, const StoredRun *run, const StoredRun *last,
                            json_t *comparisons) {
    g_auto(RunMatch) both = match_runs(run, last);
    g_autoptr(GPtrArray) setup = compare_setups(&both);
    g_autoptr(GPtrArray) cells = trend_add(trend, &both);
    return json_pack(
        "{so ss? ss? ss? ss? sb si so so? so}", "id", json_integer(run->record->id), "started",
        run->started, "note", run->record->note, "command", run->record->command, "processor",
        run->hosts->len ? ((HostRecord *)run->hosts->pdata[0])->processor : NULL, "complete",
        run->finished != NULL, "failed", stored_run_failures(run), "changes", export_setup(setup),
        "comparisons", comparisons, "cells", export_points(cells));
}

void export_history(json_t *document, json_t *blobs, Store *store, const StoredRun *run) {
    g_autoptr(GPtrArray) runs = load_runs(store, stored_run_is_bench(run) ? run->record->id : 0);
    g_auto(IsaCache) isas = isa_cache_of(store);
    g_auto(Trend) trend = trend_start();
    json_t *history = json_array();
    size_t cells = 0;
    int64_t oldest = 0;
    // The last run comes first. Its comparisons are thus made before the trend lends it any output.
    for (unsigned i = runs->len; i-- > 0;) {
        json_t *comparisons = i > 0 && cells < MOST_COMPARED_CELLS
                                  ? add_comparisons(blobs, &isas, runs, i, &cells)
                                  : NULL;
        json_array_insert_new(
            history, 0,
            export_entry(&trend, runs->pdata[i], runs->pdata[runs->len - 1], comparisons));
        oldest = ((StoredRun *)runs->pdata[i])->record->id;
    }
    json_t *left_out = json_object();
    EACH_METRIC (metric, COMPARED_METRICS)
        SET(left_out, metric_table[metric].key, export_list(trend_omissions(&trend, metric)));
    int64_t older = store_integer(
        store, "SELECT count(*) FROM runs WHERE kind = 'bench' AND id < ?", "i", oldest);
    SET(document, "history", history);
    SET(document, "trend",
        json_pack("{so so}", "older_runs", json_integer(older), "left_out", left_out));
}
