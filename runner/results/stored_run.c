#include "runner/results/stored_run.h"

#include "runner/results/origins.h"
#include "vms/engine/label.h"

#include <inttypes.h>
#include <math.h>

static size_t cell_count(const StoredRun *run) {
    return run->case_count * (run->engine_count + 1);
}

const StoredCell *stored_run_cell(const StoredRun *run, size_t case_index, size_t engine) {
    return &run->cells[case_index * (run->engine_count + 1) + engine];
}

// `places` maps a case's id to its index, which differs where shards are missing.
static StoredCell *cell_of_row(StoredRun *run, GHashTable *places, const json_t *row) {
    void *place = NULL;
    size_t engine = field_integer(row, "engine_id");
    if (engine > run->engine_count ||
        !g_hash_table_lookup_extended(places, GSIZE_TO_POINTER(field_integer(row, "case_id")), NULL,
                                      &place))
        return NULL;
    return (StoredCell *)stored_run_cell(run, GPOINTER_TO_SIZE(place), engine);
}

static void gather_times(const StoredRun *run, StoredCell *cell) {
    if (!field_is(cell->row, "status", "ok") || json_array_size(cell->trials) != run->rounds)
        return;
    cell->log_times = g_new(double, run->rounds);
    FOR_EACH (trial, cell->trials)
        cell->log_times[trial_index] = log(fmax(1, field_number(trial, "time_ns")));
}

static void load_cells(Store *store, StoredRun *run, LoadDepth depth) {
    static const char *const cell_queries[] = {
        [LOAD_TIMES] = "SELECT case_id, engine_id, status, code_bytes, steps, time_ns FROM cells"
                       " WHERE run = ?",
        [LOAD_EVERYTHING] = "SELECT * FROM cells WHERE run = ?",
    };
    static const char *const trial_queries[] = {
        [LOAD_TIMES] = "SELECT case_id, engine_id, layout, time_ns FROM trials WHERE run = ?"
                       " ORDER BY case_id, engine_id, round",
        [LOAD_EVERYTHING] = "SELECT * FROM trials WHERE run = ? ORDER BY case_id, engine_id, round",
    };
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    FOR_EACH (row, run->cases)
        g_hash_table_insert(places, GSIZE_TO_POINTER(field_integer(row, "case_id")),
                            GSIZE_TO_POINTER(row_index));
    run->cells = g_new0(StoredCell, cell_count(run));
    for (size_t i = 0; i < cell_count(run); i++)
        run->cells[i].trials = json_array();

    g_autoptr(json_t) cells = store_rows(store, cell_queries[depth], "i", run->id);
    g_autoptr(json_t) trials = store_rows(store, trial_queries[depth], "i", run->id);
    FOR_EACH (row, cells) {
        StoredCell *cell = cell_of_row(run, places, row);
        if (cell)
            cell->row = json_incref(row);
    }
    FOR_EACH (row, trials) {
        StoredCell *cell = cell_of_row(run, places, row);
        if (cell)
            json_array_append(cell->trials, row);
    }
    for (size_t i = 0; i < cell_count(run); i++)
        gather_times(run, &run->cells[i]);
}

StoredRun *stored_run_load(Store *store, int64_t id, LoadDepth depth) {
    StoredRun *run = g_new0(StoredRun, 1);
    run->id = id;
    run->row = store_row(
        store, "SELECT run_list.*, arguments FROM run_list JOIN runs USING (id) WHERE id = ?", "i",
        id);
    run->hosts = store_rows(store, "SELECT * FROM hosts WHERE run = ? ORDER BY shard", "i", id);
    run->cases = store_rows(
        store,
        "SELECT *, (SELECT max(output_hash) FROM cells WHERE run = cases.run"
        "  AND case_id = cases.case_id) AS output_hash FROM cases WHERE run = ? ORDER BY case_id",
        "i", id);
    run->engines = store_rows(store,
                              "SELECT *, min(shard) FROM engines WHERE run = ? AND NOT is_control"
                              " GROUP BY engine_id ORDER BY engine_id",
                              "i", id);
    g_autoptr(json_t) differing =
        store_row(store,
                  "SELECT engine_id FROM engines WHERE run = ? GROUP BY engine_id"
                  " HAVING count(DISTINCT description) > 1 OR count(DISTINCT compiler) > 1",
                  "i", id);
    run->engines_differ = differing != NULL;
    run->case_count = json_array_size(run->cases);
    run->engine_count = json_array_size(run->engines);
    run->rounds = field_integer(json_object_get(run->row, "settings"), "trials");
    origins_recall(run);
    load_cells(store, run, depth);
    return run;
}

void stored_run_free(StoredRun *run) {
    for (size_t i = 0; i < cell_count(run); i++) {
        json_decref(run->cells[i].row);
        json_decref(run->cells[i].trials);
        g_free(run->cells[i].log_times);
    }
    g_free(run->cells);
    json_decref(run->row);
    json_decref(run->hosts);
    json_decref(run->engines);
    json_decref(run->cases);
    g_free(run);
}

const json_t *stored_run_host(const StoredRun *run, const json_t *row) {
    FOR_EACH (host, run->hosts)
        if (field_integer(host, "shard") == field_integer(row, "shard"))
            return host;
    return NULL;
}

const char *stored_run_engine_name(const StoredRun *run, size_t engine) {
    return field_text(json_array_get(run->engines, engine), "name");
}

size_t stored_run_find_engine(const StoredRun *run, const char *name) {
    g_autofree const char **given = g_new0(const char *, run->engine_count + 1);
    FOR_EACH (engine, run->engines) {
        if (field_is(engine, "name", name))
            return engine_index;
        given[engine_index] = field_text(engine, "given");
    }
    g_auto(GStrv) numbered = engine_names_numbered(given);
    size_t engine = 0;
    while (numbered[engine] && g_strcmp0(numbered[engine], name) != 0)
        engine++;
    return engine;
}

char *stored_run_case_label(const StoredRun *run, size_t case_index) {
    const json_t *row = json_array_get(run->cases, case_index);
    return g_strconcat(field_text(row, "workload"), "/", field_text(row, "name"), NULL);
}

json_t *stored_run_case_key(const StoredRun *run, size_t case_index) {
    const json_t *row = json_array_get(run->cases, case_index);
    return json_pack("{so so}", "workload", field_take(row, "workload"), "case",
                     field_take(row, "name"));
}

json_t *stored_run_missing_shards(const StoredRun *run) {
    json_t *missing = json_array();
    size_t present = 0;
    for (int64_t shard = 1; shard <= field_integer(run->row, "shards"); shard++) {
        if (field_integer(json_array_get(run->hosts, present), "shard") == shard)
            present++;
        else
            json_array_append_new(missing, json_integer(shard));
    }
    return missing;
}
