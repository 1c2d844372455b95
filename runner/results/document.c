#include "runner/results/document.h"

#include "runner/results/doubts.h"
#include "runner/results/evaluations.h"
#include "runner/results/history.h"
#include "runner/results/means.h"
#include "runner/results/routes.h"
#include "runner/results/stored_isa.h"
#include "runner/results/verdict.h"
#include "runner/store/blobs.h"
#include "runner/store/runs.h"
#include "support/error.h"
#include "support/suggest.h"

#include <inttypes.h>

static size_t find_baseline(Store *store, const StoredRun *run, const char *name) {
    const char *wanted = name ? name : field_text(run->row, "baseline");
    size_t found = wanted ? stored_run_find_engine(run, wanted) : 0;
    if (found < run->engine_count)
        return found;
    if (name) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        FOR_EACH (engine, run->engines)
            g_ptr_array_add(names, (char *)field_text(engine, "name"));
        g_ptr_array_add(names, NULL);
        g_autofree char *known = g_strjoinv(", ", (char **)names->pdata);
        g_autofree char *hint = suggest_hint(name, (const char *const *)names->pdata);
        store_fail(store,
                   g_error_new(VMDUEL_ERROR, ERROR_USAGE,
                               "the baseline '%s' is not an engine of run %" PRId64 " (%s)%s", name,
                               run->id, known, hint));
    }
    return 0;
}

static json_t *list_rows(const json_t *rows, const char *columns) {
    json_t *list = json_array();
    FOR_EACH (row, rows)
        json_array_append_new(list, fields_copy(json_object(), row, columns));
    return list;
}

static json_t *list_hosts(const StoredRun *run) {
    json_t *hosts = list_rows(
        run->hosts, "id shard name processor system cpu core_kind seed no_counters facts");
    FOR_EACH (host, hosts)
        json_object_set_new(host, "id", field_take(host, "shard"));
    return hosts;
}

static json_t *list_cases(const StoredRun *run, DocumentForm form) {
    json_t *cases = json_array();
    FOR_EACH (row, run->cases) {
        json_t *entry = fields_copy(stored_run_case_key(run, row_index), row,
                                    "about memory_bytes input_bytes source_hash script_hash "
                                    "input_hash checked_against");
        json_object_set_new(entry, "host", field_take(row, "shard"));
        if (form == DOCUMENT_FULL)
            fields_copy(entry, row, "source picture");
        json_array_append_new(cases, entry);
    }
    return cases;
}

static json_t *describe_run(Store *store, const StoredRun *run, size_t baseline,
                            DocumentForm form) {
    json_t *about =
        fields_copy(json_object(), run->row, "id kind started finished note version command");
    json_object_set_new(about, "complete", json_boolean(field_integer(run->row, "complete")));
    json_object_set_new(about, "seed", field_take(json_array_get(run->hosts, 0), "seed"));
    fields_copy(about, run->row, "settings shards");
    json_object_set_new(about, "missing_shards", stored_run_missing_shards(run));
    json_object_set_new(about, "baseline", value_text(stored_run_engine_name(run, baseline)));
    json_object_set_new(about, "engines",
                        list_rows(run->engines,
                                  "name given kind isa family dispatch fusion checks level "
                                  "compiler flags description"));
    json_object_set_new(about, "cases", list_cases(run, form));
    json_object_set_new(about, "hosts", list_hosts(run));
    json_object_set_new(about, "summary", means_summary(run, baseline));
    json_object_set_new(about, "verdict", verdict_of_run(run, baseline));
    json_object_set_new(about, "noise_floor", ratios_noise_floor(run));
    json_object_set_new(about, "unfair", doubts_unfair(run));
    json_object_set_new(about, "doubts", doubts_all(run));
    json_object_set_new(about, "breakeven", evaluations_of_run(store, run->id));
    return about;
}

static json_t *by_model(const json_t *row, const char *btb, const char *ittage) {
    return json_pack("{so so}", "btb", field_take(row, btb), "ittage", field_take(row, ittage));
}

static void add_counts(json_t *result, const json_t *row) {
    fields_copy(result, row, "code_bytes loaded_bytes steps");
    json_object_set_new(result, "steps_by_role",
                        json_pack("{so so so}", "work", field_take(row, "work_steps"), "movement",
                                  field_take(row, "movement_steps"), "control",
                                  field_take(row, "control_steps")));
    fields_copy(result, row, "calls loads stores branches frame_reads frame_writes");
    json_object_set_new(result, "modelled_misses", by_model(row, "btb_misses", "ittage_misses"));
    json_object_set_new(result, "modelled_branch_misses",
                        by_model(row, "btb_branch_misses", "ittage_branch_misses"));
}

static json_t *describe_result(const StoredRun *run, size_t case_index, size_t engine,
                               size_t baseline, DocumentForm form) {
    const StoredCell *cell = stored_run_cell(run, case_index, engine);
    bool is_ok = cell->log_times != NULL;
    const json_t *figures = is_ok ? cell->row : NULL;
    json_t *result = stored_run_case_key(run, case_index);
    json_object_set_new(result, "engine", json_string(stored_run_engine_name(run, engine)));
    json_object_set_new(result, "host", field_take(cell->row, "shard"));
    fields_copy(result, cell->row, "status");
    add_counts(result, figures);
    fields_copy(result, figures, "compile_ns time_ns");
    json_object_set_new(result, "time", ratios_time_of_cell(cell));
    json_object_set_new(result, "ratio", ratios_of_cell(run, case_index, engine, baseline));
    json_object_set_new(result, "branch_misses",
                        is_ok ? value_rounded(cell_branch_misses(cell)) : json_null());
    fields_copy(result, figures, "counters opcodes");
    // A direct VM joins the instructions anew as it loads them, so no row has a saving of its own.
    bool is_direct = field_is(json_array_get(run->engines, engine), "dispatch", "direct");
    fields_copy(result, is_direct ? NULL : figures, "fusions");
    if (form != DOCUMENT_PLAIN)
        json_object_set_new(
            result, "samples",
            list_rows(is_ok ? cell->trials : NULL,
                      "round place layout repeats compile_ns time_ns off_cpu executions"));
    if (form == DOCUMENT_FULL)
        fields_copy(result, figures, "listing");
    return result;
}

static json_t *describe_baseline(const StoredRun *run, const Routes *routes, size_t baseline) {
    json_t *ratios = json_array();
    json_t *cells = json_array();
    for (size_t case_index = 0; case_index < run->case_count; case_index++)
        for (size_t engine = 0; engine < run->engine_count; engine++) {
            json_array_append_new(ratios, ratios_of_cell(run, case_index, engine, baseline));
            json_array_append_new(cells, ratios_by_metric(run, case_index, engine, baseline));
        }
    return json_pack("{so so so so so}", "ratios", ratios, "cells", cells, "summary",
                     means_summary(run, baseline), "verdict", verdict_of_run(run, baseline),
                     "routes", routes_from(routes, baseline));
}

static json_t *list_baselines(const StoredRun *run, const json_t *isas) {
    g_autoptr(Routes) routes = routes_new(run, isas);
    json_t *baselines = json_object();
    for (size_t baseline = 0; baseline < run->engine_count; baseline++)
        json_object_set_new(baselines, stored_run_engine_name(run, baseline),
                            describe_baseline(run, routes, baseline));
    return baselines;
}

static json_t *list_isas(Store *store, const StoredRun *run) {
    json_t *isas = json_object();
    FOR_EACH (engine, run->engines) {
        const char *hash = field_text(engine, "description");
        json_t *isa = stored_isa_load(store, hash);
        if (isa)
            json_object_set_new(isas, hash, isa);
    }
    return isas;
}

static void gather_blobs(Store *store, const json_t *owners, const char *key, json_t *blobs) {
    FOR_EACH (owner, owners) {
        const char *hash = field_text(owner, key);
        if (hash && !json_object_get(blobs, hash))
            json_object_set_new(blobs, hash, blobs_get(store, hash));
    }
}

static void add_full_form(Store *store, const StoredRun *run, json_t *document) {
    json_t *blobs = json_object();
    gather_blobs(store, run->cases, "source", blobs);
    gather_blobs(store, run->cases, "picture", blobs);
    gather_blobs(store, json_object_get(document, "results"), "listing", blobs);
    json_t *isas = list_isas(store, run);
    json_object_set_new(document, "baselines", list_baselines(run, isas));
    json_object_set_new(document, "isas", isas);
    json_object_set_new(document, "blobs", blobs);
    history_add(document, store, run);
    json_object_set_new(document, "latest_breakeven", evaluations_latest(store, run));
}

json_t *document_load(Store *store, const char *run_text, const char *baseline_name,
                      DocumentForm form, GError **error) {
    store_begin(store, STORE_READ);
    g_autoptr(StoredRun) run = stored_run_load(store, runs_find(store, run_text), LOAD_EVERYTHING);
    size_t baseline = find_baseline(store, run, baseline_name);
    json_t *results = json_array();
    for (size_t case_index = 0; case_index < run->case_count; case_index++)
        for (size_t engine = 0; engine < run->engine_count; engine++)
            json_array_append_new(results,
                                  describe_result(run, case_index, engine, baseline, form));
    g_autoptr(json_t) document =
        json_pack("{so so}", "run", describe_run(store, run, baseline, form), "results", results);
    if (form == DOCUMENT_FULL)
        add_full_form(store, run, document);
    return store_end(store, error) ? g_steal_pointer(&document) : NULL;
}
