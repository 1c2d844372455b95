#include "runner/results/history.h"

#include "runner/results/changes.h"

enum { HISTORY_LENGTH = 30 };

static json_t *list_cells(const StoredRun *earlier, const StoredRun *run) {
    json_t *cells = json_array();
    g_autoptr(GArray) pairs = changes_pair_cells(earlier, run);
    for (unsigned i = 0; i < pairs->len; i++) {
        const CellPair *pair = &g_array_index(pairs, CellPair, i);
        if (!pair->change)
            continue;
        json_t *cell = stored_run_case_key(run, pair->case_index);
        json_object_set_new(cell, "engine", json_string(stored_run_engine_name(run, pair->engine)));
        fields_copy(cell, pair->before->row, "code_bytes steps time_ns");
        json_object_set(cell, "change", pair->change);
        json_array_append_new(cells, cell);
    }
    return cells;
}

json_t *history_of_run(Store *store, const StoredRun *run) {
    g_autoptr(json_t) rows = store_rows(
        store, "SELECT id FROM runs WHERE kind = 'bench' AND id <= ? ORDER BY id DESC LIMIT ?",
        "ii", run->id, (int64_t)HISTORY_LENGTH);
    json_t *history = json_array();
    FOR_EACH (row, rows) {
        g_autoptr(StoredRun) earlier = stored_run_load(store, field_integer(row, "id"), LOAD_TIMES);
        json_t *entry = fields_copy(json_object(), earlier->row, "id started note command");
        json_object_set_new(entry, "complete",
                            json_boolean(field_integer(earlier->row, "complete")));
        fields_copy(entry, json_array_get(earlier->hosts, 0), "processor");
        json_object_set_new(entry, "changes", changes_in_setup(earlier, run));
        json_object_set_new(entry, "cells", list_cells(earlier, run));
        json_array_insert_new(history, 0, entry);
    }
    return history;
}

void history_add(json_t *document, Store *store, const StoredRun *run) {
    json_object_set_new(document, "history", history_of_run(store, run));
}

json_t *history_curves(Store *store, int64_t run) {
    g_autoptr(json_t) rows =
        store_rows(store, "SELECT curve FROM curves WHERE run = ? ORDER BY curve_id", "i", run);
    json_t *curves = json_array();
    FOR_EACH (row, rows)
        json_array_append_new(curves, field_take(row, "curve"));
    return curves;
}

json_t *history_latest_breakeven(Store *store, const StoredRun *run) {
    json_t *latest = store_row(store,
                               "SELECT run, started, processor FROM hosts"
                               " WHERE run IN (SELECT run FROM curves)"
                               " ORDER BY run = ? DESC, run DESC",
                               "i", run->id);
    if (!latest)
        return json_null();
    json_object_set_new(latest, "breakeven", history_curves(store, field_integer(latest, "run")));
    return latest;
}
