// A run as the JSON document of docs/export.md.
#include "runner/export/parts.h"
#include "runner/results/ablation.h"
#include "runner/results/breakeven.h"
#include "runner/results/caveats.h"
#include "runner/results/means.h"
#include "runner/results/ranking.h"
#include "runner/store/blobs.h"

json_t *export_interval(Interval interval) {
    return json_pack("{so so so}", "value", value_number(interval.value), "low",
                     value_number(interval.low), "high", value_number(interval.high));
}

json_t *export_ratio(Ratio ratio) {
    if (ratio.gap)
        return json_null();
    json_t *object = export_interval(ratio.interval);
    SET(object, "verdict", value_text(verdict_name(ratio.verdict)));
    return object;
}

json_t *export_texts(const GPtrArray *list) {
    json_t *array = json_array();
    EACH (char, text, list)
        APPEND(array, value_text(text));
    return array;
}

json_t *export_list(GPtrArray *list) {
    g_autoptr(GPtrArray) taken = list;
    return export_texts(taken);
}

json_t *export_case_key(const StoredCase *which) {
    return json_pack("{ss ss}", "workload", which->record.workload, "case", which->record.name);
}

static void add_gap(json_t *gaps, Metric metric, const StoredCell *cell) {
    const Gap *gap = metric_gap(metric, cell);
    if (gap)
        APPEND(gaps, json_pack("{ss ss ss ss}", "workload", cell->which->record.workload, "case",
                               cell->which->record.name, "engine", cell->name.engine, "reason",
                               gap->reason));
}

static json_t *export_mean(Pairing pairing, Ratio mean) {
    json_t *gaps = json_array();
    EACH (StoredCase, which, pairing.run->cases) {
        add_gap(gaps, pairing.metric, cell_of(which, pairing.engine));
        if (pairing.baseline != pairing.engine)
            add_gap(gaps, pairing.metric, cell_of(which, pairing.baseline));
    }
    Spread spread = spread_of(pairing);
    json_t *object = export_ratio(mean);
    json_object_update_new(
        object, json_pack("{si so so sf sf s{so so} si ss? sb so}", "workloads",
                          (int)spread.workloads, "wins", value_integer(spread.wins), "losses",
                          value_integer(spread.losses), "min", spread.least, "max", spread.most,
                          "across", "low", value_number(spread.across.low), "high",
                          value_number(spread.across.high), "cases", (int)mean.cases, "coverage",
                          mean.coverage, "partial", mean.is_partial, "gaps", gaps));
    return object;
}

// Sets "summary" and "verdict".
static void add_means(json_t *object, const StoredRun *run, const StoredEngine *baseline) {
    json_t *summary = json_array();
    EACH (StoredEngine, engine, run->engines) {
        json_t *means = json_pack("{ss}", "engine", engine->record.name);
        json_t *missing = json_object();
        EACH_METRIC (metric, ALL_METRICS) {
            Pairing pairing = {run, metric, engine, baseline};
            Ratio mean = mean_of(pairing);
            SET(means, metric_table[metric].key,
                mean.gap ? json_null() : export_mean(pairing, mean));
            if (mean.gap)
                SET(missing, metric_table[metric].key, json_string(mean.gap));
        }
        SET(means, "missing", missing);
        APPEND(summary, means);
    }
    g_auto(Ranking) ranking = ranking_of(run, baseline);
    SET(object, "summary", summary);
    SET(object, "verdict",
        json_pack("{ss ss? ss? so so}", "headline", ranking.headline, "detail", ranking.detail,
                  "scope", ranking.scope, "ranking", export_texts(ranking.ranked), "unranked",
                  export_texts(ranking.unranked)));
}

static json_t *export_noise_floor(const StoredRun *run) {
    if (!run->noise.engine)
        return json_null();
    json_t *cases = json_array();
    EACH (StoredCase, which, run->cases) {
        Ratio ratio = ratio_of_control(run, which);
        if (!ratio.gap)
            APPEND(cases, json_pack("{ss ss so}", "workload", which->record.workload, "case",
                                    which->record.name, "ratio", export_ratio(ratio)));
    }
    return json_pack("{ss sf sf so}", "engine", run->noise.engine, "typical", run->noise.typical,
                     "worst", run->noise.worst, "cases", cases);
}

json_t *export_curves(const StoredRun *run) {
    json_t *curves = json_array();
    EACH (CurveRecord, record, run->curves) {
        StoredCurve curve = stored_curve_read(record);
        json_t *object = json_copy(record->curve);
        json_object_update_new(object,
                               json_pack("{ss? sb ss? ss?}", "engine", curve.engine, "adapts",
                                         breakeven_adapts(curve.evaluator), "predicted_gap",
                                         curve.predicted.gap, "observed_gap", curve.observed.gap));
        APPEND(curves, object);
    }
    return curves;
}

// Sets "engines", "cases" and "hosts". A key that is set before a record's columns keeps its place.
static void add_records(json_t *about, const StoredRun *run, DocumentForm form) {
    json_t *engines = json_array();
    json_t *cases = json_array();
    json_t *hosts = json_array();
    EACH (StoredEngine, engine, run->engines)
        APPEND(engines,
               record_export(json_pack("{sn ss}", "name", "given", engine->provenance.given),
                             &engine->record));
    EACH (StoredCase, which, run->cases) {
        json_t *entry = record_export(export_case_key(which), &which->record);
        SET(entry, "host", json_integer(which->record.shard));
        if (form == DOCUMENT_FULL) {
            SET(entry, "source", value_text(which->record.source));
            SET(entry, "picture", value_text(which->record.picture));
        }
        APPEND(cases, entry);
    }
    EACH (HostRecord, host, run->hosts)
        APPEND(hosts,
               record_export(json_pack("{so sn sn sn sn sn sn}", "id", json_integer(host->shard),
                                       "shard", "name", "processor", "system", "cpu", "core_kind"),
                             host));
    json_object_update_new(
        about, json_pack("{so so so}", "engines", engines, "cases", cases, "hosts", hosts));
}

static json_t *export_about(const StoredRun *run, DocumentForm form) {
    const RunRecord *record = run->record;
    const HostRecord *first = run->hosts->len ? run->hosts->pdata[0] : NULL;
    json_t *missing = json_array();
    for (int64_t shard = 1; shard <= record->shards; shard++)
        if (!stored_run_host(run, shard))
            APPEND(missing, json_integer(shard));
    json_t *about = json_pack(
        "{so ss? ss? ss? ss? ss? ss? sb so sO? so so ss?}", "id", value_integer(record->id), "kind",
        record->kind, "started", run->started, "finished", run->finished, "note", record->note,
        "version", record->version, "command", record->command, "complete", run->finished != NULL,
        "seed", value_integer(first ? first->seed : ABSENT), "settings", record->settings, "shards",
        value_integer(record->shards), "missing_shards", missing, "baseline",
        run->baseline ? run->baseline->record.name : NULL);
    add_records(about, run, form);
    add_means(about, run, run->baseline);
    SET(about, "noise_floor", export_noise_floor(run));
    SET(about, "unfair", export_list(caveats_unfair(run)));
    SET(about, "doubts", export_list(caveats_all(run)));
    SET(about, "breakeven", export_curves(run));
    return about;
}

json_t *export_result(const StoredRun *run, const StoredCell *cell, DocumentForm form) {
    const CellRecord *record = cell->record;
    bool is_ok = cell->state == STATE_OK;
    // A direct VM joins the instructions anew as it loads them, so no row has a saving of its own.
    bool is_direct = g_strcmp0(cell->engine->record.dispatch, "direct") == 0;
    json_t *result = export_case_key(cell->which);
    SET(result, "engine", json_string(cell->name.engine));
    SET(result, "host", json_integer(cell->which->record.shard));
    SET(result, "status", json_string(record->status));
    counts_export(result, &record->counts);
    SET(result, "compile_ns", value_integer(record->compile_ns));
    SET(result, "time_ns", value_integer(record->time_ns));
    SET(result, "time", is_ok ? export_interval(interval_exp(cell_log_time(cell))) : json_null());
    SET(result, "ratio", export_ratio(ratio_of_cell(run, METRIC_TIME, cell, run->baseline)));
    SET(result, "branch_misses", value_rounded(metric_figure(METRIC_BRANCH_MISSES, cell)));
    json_object_update_new(result, json_pack("{sO? sO? sO?}", "counters", record->counters,
                                             "opcodes", record->opcodes, "fusions",
                                             is_direct ? NULL : record->fusions));
    if (form != DOCUMENT_PLAIN) {
        json_t *samples = json_array();
        for (unsigned i = 0; is_ok && i < cell->trials->len; i++)
            APPEND(samples, record_export(json_object(), cell->trials->pdata[i]));
        SET(result, "samples", samples);
    }
    if (form == DOCUMENT_FULL)
        SET(result, "listing", value_text(record->listing));
    return result;
}

static json_t *export_route(const Route *route) {
    json_t *legs = json_array();
    for (const Leg *leg = route->legs; leg < route->legs + route->leg_count; leg++)
        APPEND(legs,
               json_pack("{ss ss so so ss?}", "from", leg->from->record.name, "to",
                         leg->to->record.name, "changes", export_list(factors_names(leg->factors)),
                         "time", export_ratio(leg->time), "command", leg->command));
    return json_pack("{so so}", "changes", export_list(factors_names(route->factors)), "legs",
                     legs);
}

static json_t *export_baseline(const StoredRun *run, const StoredEngine *baseline) {
    json_t *times = json_array();
    json_t *cells = json_array();
    EACH (StoredCell, cell, run->cells) {
        json_t *ratios = json_object();
        EACH_METRIC (metric, ALL_METRICS) {
            Ratio ratio = ratio_of_cell(run, metric, cell, baseline);
            SET(ratios, metric_table[metric].key,
                ratio.gap ? json_string(ratio.gap) : export_ratio(ratio));
            if (metric == METRIC_TIME)
                APPEND(times, export_ratio(ratio));
        }
        APPEND(cells, ratios);
    }
    g_autofree Route *routes = ablation_routes(run, baseline);
    json_t *list = json_array();
    for (unsigned i = 0; i < run->engines->len; i++)
        APPEND(list, export_route(&routes[i]));
    json_t *object = json_pack("{so so}", "ratios", times, "cells", cells);
    add_means(object, run, baseline);
    SET(object, "routes", list);
    return object;
}

static void add_isa(json_t *isas, Store *store, const char *hash) {
    g_autoptr(IsaRecord) isa =
        store_select_one(store, isa_type(), "SELECT * FROM isas WHERE hash = ?", "s", hash);
    if (!isa)
        return;
    size_t first_mined = isa_first_mined_row(isa);
    FOR_EACH (row, isa->rows)
        SET(row, "mined", json_boolean(row_index >= first_mined));
    SET(isas, hash, record_export(json_object(), isa));
}

static void add_blob(json_t *blobs, Store *store, const char *hash) {
    if (hash && !json_object_get(blobs, hash))
        SET(blobs, hash, blobs_get(store, hash));
}

// The run's own curves if it is of that kind, or else those of the latest run that has any.
static json_t *export_latest_breakeven(Store *store, const StoredRun *run) {
    int64_t id = stored_run_is_bench(run) ? store_integer(store, "SELECT max(run) FROM curves", "")
                                          : run->record->id;
    g_autoptr(StoredRun) latest = stored_run_load(store, id, LOAD_TIMES);
    const HostRecord *host = stored_run_host(latest, 1);
    return host ? json_pack("{so ss ss? sb so}", "run", json_integer(id), "started", host->started,
                            "processor", host->processor, "complete", host->finished != NULL,
                            "breakeven", export_curves(latest))
                : json_null();
}

json_t *export_run(Store *store, const StoredRun *run, DocumentForm form) {
    json_t *results = json_array();
    EACH (StoredCell, cell, run->cells)
        APPEND(results, export_result(run, cell, form));
    json_t *document = json_pack("{so so}", "run", export_about(run, form), "results", results);
    if (form != DOCUMENT_FULL)
        return document;
    json_t *baselines = json_object();
    json_t *isas = json_object();
    json_t *blobs = json_object();
    EACH (StoredEngine, engine, run->engines) {
        SET(baselines, engine->record.name, export_baseline(run, engine));
        add_isa(isas, store, engine->record.description);
    }
    EACH (StoredCase, which, run->cases)
        add_blob(blobs, store, which->record.source);
    EACH (StoredCase, which, run->cases)
        add_blob(blobs, store, which->record.picture);
    EACH (StoredCell, cell, run->cells)
        add_blob(blobs, store, cell->record->listing);
    json_object_update_new(
        document, json_pack("{so so so}", "baselines", baselines, "isas", isas, "blobs", blobs));
    export_history(document, blobs, store, run);
    SET(document, "latest_breakeven", export_latest_breakeven(store, run));
    return document;
}
