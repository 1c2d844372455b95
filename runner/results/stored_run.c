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

unsigned stored_run_failures(const StoredRun *run) {
    unsigned failures = 0;
    EACH (StoredCell, cell, run->cells)
        failures += cell->state == STATE_FAILED;
    return failures;
}

static void load_engines(Store *store, StoredRun *run, LoadDepth depth) {
    g_autoptr(GPtrArray) records =
        store_select(store, engine_type(),
                     "SELECT *, min(shard) FROM engines WHERE run = ? AND NOT is_control"
                     " GROUP BY engine_id ORDER BY engine_id",
                     "i", run->record->id);
    run->engines = g_ptr_array_new_with_free_func(g_free);
    EACH (EngineRecord, record, records) {
        g_autoptr(IsaRecord) isa =
            depth == LOAD_EVERYTHING
                ? store_select_one(store, isa_type(), "SELECT text FROM isas WHERE hash = ?", "s",
                                   record->description)
                : NULL;
        g_ptr_array_add(run->engines, NEW(StoredEngine, *record, record_index,
                                          .isa_text = isa ? isa->text : NULL));
    }
    run->control = records->len ? *(StoredEngine *)run->engines->pdata[0] : (StoredEngine){0};
    run->control.index = records->len;
    run->engines_differ =
        store_integer(store,
                      "SELECT 1 FROM engines WHERE run = ? GROUP BY engine_id"
                      " HAVING count(DISTINCT description) > 1 OR count(DISTINCT compiler) > 1",
                      "i", run->record->id);
}

static void load_cases(Store *store, StoredRun *run) {
    g_autoptr(GPtrArray) records =
        store_select(store, case_type(), "SELECT * FROM cases WHERE run = ? ORDER BY case_id", "i",
                     run->record->id);
    run->cases = g_ptr_array_new_with_free_func(g_free);
    run->workloads = groups_new();
    run->cells = g_ptr_array_new();
    EACH (CaseRecord, record, records) {
        StoredCase *which =
            NEW(StoredCase, *record, record_format("%s/%s", record->workload, record->name),
                .host = stored_run_host(run, record->shard),
                .cells = g_new0(StoredCell, run->engines->len + 1));
        g_ptr_array_add(run->cases, which);
        groups_add(run->workloads, record->workload, which);
        for (size_t i = 0; i <= run->control.index; i++) {
            const StoredEngine *engine =
                i < run->engines->len ? run->engines->pdata[i] : &run->control;
            which->cells[i] = (StoredCell){{which->label, engine->record.name},
                                           which,
                                           engine,
                                           .events = g_ptr_array_new_with_free_func(g_free),
                                           .trials = g_ptr_array_new_with_free_func(record_free)};
            if (engine != &run->control)
                g_ptr_array_add(run->cells, &which->cells[i]);
        }
    }
}

// A case's id is not its place in the run, since shards may be missing.
static StoredCell *find_cell(const StoredRun *run, int64_t case_id, size_t engine_id) {
    EACH (StoredCase, which, run->cases)
        if (which->record.case_id == case_id && engine_id <= run->control.index)
            return &which->cells[engine_id];
    return NULL;
}

// Moves each record of a cell or a trial to its place in the matrix.
static void load_cells(Store *store, const StoredRun *run, LoadDepth depth) {
    g_autoptr(GPtrArray) cells = store_select(
        store, cell_type(),
        depth == LOAD_EVERYTHING ? "SELECT * FROM cells WHERE run = ?"
                                 : "SELECT case_id, engine_id, status, output_hash, code_bytes,"
                                   " steps, time_ns FROM cells WHERE run = ?",
        "i", run->record->id);
    g_autoptr(GPtrArray) trials = store_select(
        store, trial_type(),
        record_format("SELECT %s FROM trials WHERE run = ? ORDER BY case_id, engine_id, round",
                      depth == LOAD_EVERYTHING ? "*" : "case_id, engine_id, layout, time_ns"),
        "i", run->record->id);
    for (unsigned i = cells->len; i-- > 0;) {
        const CellRecord *record = cells->pdata[i];
        StoredCell *cell = find_cell(run, record->case_id, record->engine_id);
        if (cell)
            cell->record = g_ptr_array_steal_index_fast(cells, i);
    }
    for (unsigned i = trials->len; i-- > 0;) {
        const TrialRecord *trial = trials->pdata[i];
        StoredCell *cell = find_cell(run, trial->case_id, trial->engine_id);
        if (cell)
            g_ptr_array_insert(cell->trials, 0, g_ptr_array_steal_index_fast(trials, i));
    }
}

// A cell is ok only with a trial for every round. Any other loses its figures here, so that nothing
// can show or average them.
static void settle_cell(const StoredRun *run, StoredCase *which, StoredCell *cell) {
    const char *status = cell->record ? cell->record->status : CELL_INCOMPLETE;
    if (cell->record && cell->record->output_hash)
        which->output_hash = cell->record->output_hash;
    if (!g_str_equal(status, CELL_OK) || cell->trials->len != run->rounds) {
        bool has_failed = !g_str_equal(status, CELL_OK) && !g_str_equal(status, CELL_INCOMPLETE);
        record_free(cell->record);
        cell->record = record_new(cell_type());
        cell->record->status = has_failed ? status : CELL_INCOMPLETE;
        cell->state = has_failed ? STATE_FAILED : STATE_INCOMPLETE;
        return;
    }
    cell->state = STATE_OK;
    which->is_finished |= cell->engine != &run->control;
    cell->log_times = g_new(double, run->rounds);
    EACH (TrialRecord, trial, cell->trials)
        cell->log_times[trial_index] = log(fmax(1, (double)trial->time_ns));
    const char *name = NULL;
    json_t *count = NULL;
    json_object_foreach (cell->record->counters, name, count)
        g_ptr_array_add(cell->events,
                        NEW(EventCount, name, field_text(count, "unit"),
                            field_number(count, "value"), field_number(count, "running")));
}

StoredRun *stored_run_load(Store *store, int64_t id, LoadDepth depth) {
    RunRecord *record =
        store_select_one(store, run_type(), "SELECT * FROM runs WHERE id = ?", "i", id);
    StoredRun *run = NEW(StoredRun, .record = record ? record : record_new(run_type()));
    g_autoptr(HostRecord) span = store_select_one(
        store, host_type(), "SELECT started, finished FROM run_list WHERE id = ?", "i", id);
    run->started = span ? span->started : NULL;
    run->finished = span ? span->finished : NULL;
    run->rounds = field_integer(run->record->settings, "trials");
    run->hosts = store_select(store, host_type(),
                              "SELECT * FROM hosts WHERE run = ? ORDER BY shard", "i", id);
    run->curves = store_select(store, curve_type(),
                               "SELECT * FROM curves WHERE run = ? ORDER BY curve_id", "i", id);
    load_engines(store, run, depth);
    load_cases(store, run);
    load_cells(store, run, depth);
    EACH (StoredCase, which, run->cases)
        for (size_t i = 0; i <= run->control.index; i++)
            settle_cell(run, which, &which->cells[i]);
    stored_run_recall_provenance(run);
    run->baseline = run->engines->len ? run->engines->pdata[0] : NULL;
    run->noise = noise_floor_of(run);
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
    EACH (StoredCase, which, run->cases) {
        for (StoredCell *cell = which->cells; cell <= cell_of(which, &run->control); cell++) {
            record_free(cell->record);
            g_ptr_array_unref(cell->events);
            g_ptr_array_unref(cell->trials);
            g_free(cell->log_times);
        }
        g_free(which->cells);
    }
    GPtrArray *lists[] = {run->hosts,     run->engines, run->cases,
                          run->workloads, run->cells,   run->curves};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    record_free(run->record);
    g_free(run);
}
