// The earlier runs of the database, set beside the exported run and beside each other.
#include "runner/export/parts.h"
#include "runner/store/store.h"

#include <string.h>

// Pairs grow with the square of the runs, so both are bounded. The default suite fits whole.
enum { MOST_RUNS = 30, MOST_COMPARED_CELLS = 12000 };

// The page rounds each ratio again. From five digits, 1.16499 would show as 1.17.
enum { RATIO_DIGITS = 8 };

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
        Comparison comparison =
            comparison_of(runs->pdata[earlier], runs->pdata[later], COMPARED_METRICS, isas);
        *cells += comparison.cells->len;
        json_array_append_new(comparisons, export_comparison(&comparison));
    }
    char *text = json_dumps(comparisons, JSON_COMPACT | JSON_REAL_PRECISION(RATIO_DIGITS));
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    return blobs_embed(blobs, bytes);
}

// The cells that have a figure to plot.
static json_t *export_points(const Comparison *step) {
    json_t *points = json_array();
    EACH (CellChange, cell, step->cells) {
        g_autoptr(json_t) point = export_change_name(cell);
        bool is_plotted = false;
        EACH_METRIC (metric, COMPARED_METRICS) {
            const char *gap = trend_gap(cell, metric);
            PUT(point, KEY(metric == METRIC_TIME ? "time_ns" : metric_table[metric].key,
                           gap ? NULL : value_rounded(metric_figure(metric, cell->side[BEFORE]))));
            is_plotted |= !gap;
        }
        if (is_plotted)
            json_array_append(points, PUT(point, KEY("change", cell->ratios[METRIC_TIME])));
    }
    return points;
}

static json_t *export_step(const Comparison *step, json_t *comparisons) {
    const StoredRun *run = step->side[BEFORE];
    return OBJECT(KEY("id", run->record->id), KEY("started", run->started),
                  KEY("note", run->record->note), KEY("command", run->record->command),
                  KEY("processor", run->first_host->processor),
                  KEY("complete", (bool)run->finished), KEY("failed", run->failures),
                  KEY("changes", export_setup(step)), KEY("comparisons", comparisons),
                  KEY("cells", export_points(step)));
}

void export_history(json_t *document, json_t *blobs, Store *store, const StoredRun *run) {
    g_autoptr(GPtrArray) runs = load_runs(store, stored_run_is_bench(run) ? run->record->id : 0);
    g_auto(IsaCache) isas = {.store = store};
    json_t *keys[MOST_RUNS] = {0};
    size_t cells = 0;
    for (unsigned later = runs->len; later-- > 1 && cells < MOST_COMPARED_CELLS;)
        keys[later] = add_comparisons(blobs, &isas, runs, later, &cells);
    g_autoptr(GPtrArray) trend = trend_of(runs);
    json_t *left_out = json_object();
    EACH_METRIC (metric, COMPARED_METRICS)
        PUT(left_out, KEY(metric_table[metric].key, trend_omissions(run, trend, metric)));
    int64_t oldest = runs->len ? ((StoredRun *)runs->pdata[0])->record->id : 0;
    int64_t older = store_integer(
        store, "SELECT count(*) FROM runs WHERE kind = 'bench' AND id < ?", "i", oldest);
    PUT(document,
        KEY("history", ARRAY(Comparison, step, trend, export_step(step, keys[step_index]))),
        KEY("trend", OBJECT(KEY("older_runs", older), KEY("left_out", left_out))));
}
