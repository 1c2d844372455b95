#include "runner/results/stored_run.h"

#include "runner/results/ratios.h"
#include "runner/store/runs.h"
#include "support/suggest.h"
#include "vms/engine/label.h"

#include <inttypes.h>
#include <math.h>

const EventCount *cell_event(const StoredCell *cell, const char *name) {
    EACH (EventCount, event, cell->events)
        if (g_str_equal(event->name, name))
            return event;
    return NULL;
}

const HostRecord *stored_run_host(const StoredRun *run, int64_t shard) {
    EACH (HostRecord, host, run->hosts)
        if (host->shard == shard)
            return host;
    return NULL;
}

GPtrArray *stored_run_keep(const StoredRun *run, GPtrArray *list) {
    g_ptr_array_add(run->lists, list);
    return list;
}

// Every query has the run's number as its one parameter.
static GPtrArray *load(Store *store, const StoredRun *run, const RecordType *type,
                       const char *sql) {
    return stored_run_keep(run, store_select(store, type, sql, "i", run->record->id));
}

// An empty list is first given a record that is all null.
static void *first_or_blank(GPtrArray *records, const RecordType *type) {
    if (!records->len)
        g_ptr_array_add(records, record_new(type));
    return records->pdata[0];
}

static void load_engines(Store *store, StoredRun *run) {
    GPtrArray *records = load(store, run, engine_type(),
                              "SELECT *, min(shard) FROM engines WHERE run = ? AND NOT is_control"
                              " GROUP BY engine_id ORDER BY engine_id");
    run->engines = KEPT_LIST(run, g_free);
    EACH (EngineRecord, record, records) {
        g_autoptr(IsaRecord) isa = store_select_one(
            store, isa_type(), "SELECT text FROM isas WHERE hash = ?", "s", record->description);
        g_ptr_array_add(run->engines,
                        NEW(StoredEngine, *record, record_index, .isa_text = isa ? isa->text : NULL,
                            .swept_value = ABSENT));
    }
    run->baseline = records->len ? run->engines->pdata[0] : &run->control;
    run->control = (StoredEngine){run->baseline->record, .index = records->len};
    run->engines_differ =
        store_integer(store,
                      "SELECT 1 FROM engines WHERE run = ? GROUP BY engine_id"
                      " HAVING count(DISTINCT description) > 1 OR count(DISTINCT compiler) > 1",
                      "i", run->record->id);
}

static StoredCell *add_cell(const StoredRun *run, const StoredCase *which,
                            const StoredEngine *engine) {
    StoredCell *cell = g_malloc0(sizeof *cell + run->rounds * sizeof *cell->log_times);
    *cell = (StoredCell){{which->label, engine->record.name}, which, .engine = engine};
    cell->events = KEPT_LIST(run, g_free);
    cell->trials = KEPT_LIST(run, NULL);
    g_ptr_array_add(which->cells, cell);
    return cell;
}

static void load_cases(Store *store, StoredRun *run) {
    GPtrArray *records =
        load(store, run, case_type(), "SELECT * FROM cases WHERE run = ? ORDER BY case_id");
    run->cases = KEPT_LIST(run, g_free);
    run->workloads = stored_run_keep(run, groups_new());
    run->cells = KEPT_LIST(run, NULL);
    EACH (CaseRecord, record, records) {
        StoredCase *which =
            NEW(StoredCase, *record, record_format("%s/%s", record->workload, record->name),
                .host = stored_run_host(run, record->shard), .cells = KEPT_LIST(run, g_free));
        g_ptr_array_add(run->cases, which);
        groups_add(run->workloads, record->workload, which);
        EACH (StoredEngine, engine, run->engines)
            g_ptr_array_add(run->cells, add_cell(run, which, engine));
        add_cell(run, which, &run->control);
    }
}

// A case's id is not its place in the run, since shards may be missing.
static StoredCell *find_cell(const StoredRun *run, int64_t case_id, size_t engine_id) {
    EACH (StoredCase, which, run->cases)
        if (which->record.case_id == case_id && engine_id < which->cells->len)
            return which->cells->pdata[engine_id];
    return NULL;
}

// A cell is ok only with a trial for every round. Any other loses its figures here, so that nothing
// can show or average them.
static void settle_cell(StoredRun *run, StoredCase *which, StoredCell *cell) {
    const char *status = cell->record ? cell->record->status : CELL_INCOMPLETE;
    bool is_control = cell->engine == &run->control;
    if (cell->record && cell->record->output_hash)
        which->output_hash = cell->record->output_hash;
    if (!g_str_equal(status, CELL_OK) || cell->trials->len != run->rounds) {
        bool has_failed = !g_str_equal(status, CELL_OK) && !g_str_equal(status, CELL_INCOMPLETE);
        cell->record = first_or_blank(KEPT_LIST(run, record_free), cell_type());
        cell->record->status = has_failed ? status : CELL_INCOMPLETE;
        cell->state = has_failed ? STATE_FAILED : STATE_INCOMPLETE;
        run->failures += has_failed && !is_control;
        return;
    }
    cell->state = STATE_OK;
    which->is_finished |= !is_control;
    EACH (TrialRecord, trial, cell->trials)
        cell->log_times[trial_index] = log(fmax(1, (double)trial->time_ns));
    const char *name = NULL;
    json_t *count = NULL;
    json_object_foreach (cell->record->counters, name, count)
        g_ptr_array_add(cell->events,
                        NEW(EventCount, name, field_text(count, "unit"),
                            field_number(count, "value"), field_number(count, "running")));
}

static void load_cells(Store *store, StoredRun *run, LoadDepth depth) {
    GPtrArray *cells = load(store, run, cell_type(),
                            depth == LOAD_EVERYTHING
                                ? "SELECT * FROM cells WHERE run = ?"
                                : "SELECT case_id, engine_id, status, output_hash, code_bytes,"
                                  " steps, time_ns FROM cells WHERE run = ?");
    GPtrArray *trials =
        load(store, run, trial_type(),
             record_format("SELECT %s FROM trials WHERE run = ? ORDER BY case_id, engine_id, round",
                           depth == LOAD_EVERYTHING ? "*" : "case_id, engine_id, layout, time_ns"));
    StoredCell *home = NULL;
    EACH (CellRecord, record, cells)
        if ((home = find_cell(run, record->case_id, record->engine_id)))
            home->record = record;
    EACH (TrialRecord, trial, trials)
        if ((home = find_cell(run, trial->case_id, trial->engine_id)))
            g_ptr_array_add(home->trials, trial);
    EACH (StoredCase, which, run->cases)
        EACH (StoredCell, cell, which->cells)
            settle_cell(run, which, cell);
}

StoredRun *stored_run_load(Store *store, int64_t id, LoadDepth depth) {
    StoredRun *run = g_new0(StoredRun, 1);
    run->lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    GPtrArray *found = store_select(store, run_type(), "SELECT * FROM runs WHERE id = ?", "i", id);
    run->record = first_or_blank(stored_run_keep(run, found), run_type());
    run->rounds = MAX(0, field_integer(run->record->settings, "trials"));
    found = load(store, run, host_type(), "SELECT started, finished FROM run_list WHERE id = ?");
    const HostRecord *span = first_or_blank(found, host_type());
    run->started = span->started;
    run->finished = span->finished;
    run->hosts = load(store, run, host_type(), "SELECT * FROM hosts WHERE run = ? ORDER BY shard");
    run->first_host = run->hosts->len ? run->hosts->pdata[0] : span;
    run->curves =
        load(store, run, curve_type(), "SELECT * FROM curves WHERE run = ? ORDER BY curve_id");
    load_engines(store, run);
    load_cases(store, run);
    load_cells(store, run, depth);
    stored_run_recall_provenance(run);
    stored_run_recall_sweep(run);
    run->noise = noise_floor_of(run);
    stored_run_split(run);
    return run;
}

// An engine goes by its label, or else by how it was typed.
static void choose_baseline(Store *store, StoredRun *run, const char *name) {
    g_autofree const char **labels = g_new0(const char *, run->engines->len + 1);
    g_autofree const char **given = g_new0(const char *, run->engines->len + 1);
    EACH (StoredEngine, engine, run->engines) {
        labels[engine_index] = engine->record.name;
        given[engine_index] = engine->provenance.given;
    }
    g_auto(GStrv) numbered = engine_names_numbered(given);
    const char *const *spellings[] = {labels, (const char *const *)numbered};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        EACH (StoredEngine, engine, run->engines)
            if (g_strcmp0(spellings[i][engine_index], name ? name : run->record->baseline) == 0) {
                run->baseline = engine;
                EACH (StoredRun, group, run->groups)
                    group->baseline = engine;
                return;
            }
    if (!name)
        return;
    g_autofree char *known = g_strjoinv(", ", (char **)labels);
    g_autofree char *hint = suggest_hint(name, labels);
    store_refuse(store, ERROR_USAGE, "the baseline '%s' is not an engine of run %" PRId64 " (%s)%s",
                 name, run->record->id, known, hint);
}

StoredRun *stored_run_find(Store *store, const char *text, const char *baseline) {
    StoredRun *run = stored_run_load(store, runs_find(store, text), LOAD_EVERYTHING);
    choose_baseline(store, run, baseline);
    return run;
}

void stored_run_free(StoredRun *run) {
    g_ptr_array_unref(run->lists);
    g_free(run);
}
