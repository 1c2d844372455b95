// A run as the JSON document of docs/export.md.
#include "runner/export/parts.h"
#include "runner/results/analysis.h"
#include "runner/store/store.h"

static json_t *export_case_name(const StoredCase *which) {
    return OBJECT(KEY("workload", which->record.workload), KEY("case", which->record.name));
}

json_t *export_cell_name(const StoredCell *cell) {
    return PUT(export_case_name(cell->which), KEY("engine", cell->name.engine));
}

static void add_gap(json_t *gaps, Metric metric, const StoredCell *cell) {
    const Gap *gap = metric_gap(metric, cell);
    if (gap)
        json_array_append_new(gaps, PUT(export_cell_name(cell), KEY("reason", gap->reason)));
}

static json_t *export_mean(Pairing pairing, Ratio mean) {
    json_t *gaps = json_array();
    EACH (StoredCase, which, pairing.run->cases) {
        add_gap(gaps, pairing.metric, cell_of(which, pairing.engine));
        if (pairing.baseline != pairing.engine)
            add_gap(gaps, pairing.metric, cell_of(which, pairing.baseline));
    }
    Spread spread = spread_of(pairing);
    json_t *across = OBJECT(KEY("low", spread.across.low), KEY("high", spread.across.high));
    return PUT(export_ratio(mean), KEY("workloads", spread.workloads), KEY("wins", spread.wins),
               KEY("losses", spread.losses), KEY("min", spread.least), KEY("max", spread.most),
               KEY("across", across), KEY("cases", mean.cases), KEY("coverage", mean.coverage),
               KEY("partial", mean.is_partial), KEY("gaps", gaps));
}

static json_t *export_means(const StoredRun *run, const StoredEngine *engine,
                            const StoredEngine *baseline) {
    json_t *means = OBJECT(KEY("engine", engine->record.name));
    json_t *missing = json_object();
    EACH_METRIC (metric, ALL_METRICS) {
        Pairing pairing = {run, metric, engine, baseline};
        Ratio mean = mean_of(pairing);
        PUT(means, KEY(metric_table[metric].key, mean.gap ? NULL : export_mean(pairing, mean)));
        if (mean.gap)
            PUT(missing, KEY(metric_table[metric].key, mean.gap));
    }
    return PUT(means, KEY("missing", missing));
}

static json_t *add_own_summary(json_t *object, const StoredRun *run, const StoredEngine *baseline) {
    json_t *summary =
        ARRAY(StoredEngine, engine, run->engines, export_means(run, engine, baseline));
    Ranking ranking = ranking_of(run, baseline);
    Agreement agreement = agreement_of(run);
    json_t *verdict = OBJECT(KEY("headline", ranking.headline), KEY("detail", ranking.detail),
                             KEY("scope", ranking.scope), KEY("ranking", ranking.ranked),
                             KEY("unranked", ranking.unranked), KEY("groups", agreement.sentence),
                             KEY("disagreement", disagreement_name(agreement.kind)));
    return PUT(object, KEY("covers", run->covers), KEY("summary", summary),
               KEY("verdict", verdict));
}

static void add_summary(json_t *object, const StoredRun *run, const StoredEngine *baseline) {
    json_t *groups = ARRAY(StoredRun, group, run->groups,
                           add_own_summary(OBJECT(KEY("name", group->group)), group, baseline));
    PUT(add_own_summary(object, run, baseline), KEY("groups", groups));
}

static json_t *export_noise_floor(const StoredRun *run) {
    json_t *cases = json_array();
    EACH (StoredCase, which, run->cases) {
        Ratio ratio = ratio_of_control(run, which);
        if (!ratio.gap)
            json_array_append_new(cases, PUT(export_case_name(which), KEY("ratio", ratio)));
    }
    return OBJECT(KEY("engine", run->noise.engine), KEY("typical", run->noise.typical),
                  KEY("worst", run->noise.worst), KEY("cases", cases));
}

static json_t *export_curve(const CurveRecord *record) {
    StoredCurve curve = stored_curve_read(record);
    return PUT(json_copy(record->curve), KEY("engine", curve.engine),
               KEY("adapts", breakeven_adapts(curve.evaluator)),
               KEY("predicted_gap", curve.predicted.gap), KEY("observed_gap", curve.observed.gap));
}

json_t *export_curves(const StoredRun *run) {
    return ARRAY(CurveRecord, record, run->curves, export_curve(record));
}

static json_t *export_point(const StoredRun *run, const StoredEngine *engine) {
    return PUT(export_means(run, engine, run->baseline), KEY("value", engine->swept_value));
}

static json_t *export_sweep(const StoredRun *run) {
    if (!run->swept_curves->len)
        return NULL;
    const SweptCurve *first = run->swept_curves->pdata[0];
    json_t *values = ARRAY(StoredEngine, point, first->points, AS_JSON(point->swept_value));
    json_t *curves = json_array();
    EACH (SweptCurve, curve, run->swept_curves) {
        json_t *points = ARRAY(StoredEngine, point, curve->points, export_point(run, point));
        json_array_append_new(curves, OBJECT(KEY("label", curve->label), KEY("points", points)));
    }
    return OBJECT(KEY("option", run->swept), KEY("values", values), KEY("curves", curves));
}

static json_t *export_engine(const StoredEngine *engine) {
    json_t *object =
        OBJECT(KEY("name", engine->record.name), KEY("given", engine->provenance.given));
    return record_export(object, &engine->record);
}

static json_t *export_case(const StoredCase *which, DocumentForm form) {
    const CaseRecord *record = &which->record;
    json_t *object = PUT(record_export(export_case_name(which), record), KEY("host", record->shard),
                         KEY("group", record->workload_group));
    if (form == DOCUMENT_FULL)
        PUT(object, KEY("source", record->source), KEY("picture", record->picture));
    return object;
}

static json_t *export_host(const HostRecord *host) {
    return OBJECT(KEY("id", host->shard), KEY("shard", host->shard), KEY("name", host->name),
                  KEY("processor", host->processor), KEY("system", host->system),
                  KEY("cpu", host->cpu), KEY("core_kind", host->core_kind), KEY("seed", host->seed),
                  KEY("no_counters", host->no_counters), KEY("facts", json_incref(host->facts)));
}

static json_t *export_about(const StoredRun *run, DocumentForm form) {
    const RunRecord *record = run->record;
    json_t *missing = json_array();
    for (int64_t shard = 1; shard <= record->shards; shard++)
        if (!stored_run_host(run, shard))
            json_array_append_new(missing, json_integer(shard));
    json_t *about =
        OBJECT(KEY("id", record->id), KEY("kind", record->kind), KEY("started", run->started),
               KEY("finished", run->finished), KEY("note", record->note),
               KEY("version", record->version), KEY("command", record->command),
               KEY("complete", (bool)run->finished), KEY("seed", run->first_host->seed),
               KEY("settings", json_incref(record->settings)), KEY("shards", record->shards),
               KEY("missing_shards", missing), KEY("baseline", run->baseline->record.name),
               KEY("engines", ARRAY(StoredEngine, engine, run->engines, export_engine(engine))),
               KEY("cases", ARRAY(StoredCase, which, run->cases, export_case(which, form))),
               KEY("hosts", ARRAY(HostRecord, host, run->hosts, export_host(host))));
    add_summary(about, run, run->baseline);
    return PUT(about, KEY("noise_floor", run->noise.engine ? export_noise_floor(run) : NULL),
               KEY("unfair", caveats_unfair(run)), KEY("doubts", caveats_all(run)),
               KEY("breakeven", export_curves(run)), KEY("sweep", export_sweep(run)));
}

json_t *export_result(const StoredRun *run, const StoredCell *cell, DocumentForm form) {
    const CellRecord *record = cell->record;
    bool is_ok = cell->state == STATE_OK;
    // A direct VM joins the instructions anew as it loads them, so no row has a saving of its own.
    bool is_direct = g_strcmp0(cell->engine->record.dispatch, "direct") == 0;
    json_t *result = PUT(export_cell_name(cell), KEY("host", cell->which->record.shard),
                         KEY("status", record->status));
    counts_export(result, &record->counts);
    PUT(result, KEY("compile_ns", record->compile_ns), KEY("time_ns", record->time_ns),
        KEY("time", metric_gap(METRIC_TIME, cell)
                        ? NULL
                        : export_interval(interval_exp(cell_log_time(cell)))),
        KEY("ratio", ratio_of_cell(run, METRIC_TIME, cell, run->baseline)),
        KEY("branch_misses", value_rounded(metric_figure(METRIC_BRANCH_MISSES, cell))),
        KEY("counters", json_incref(record->counters)),
        KEY("opcodes", json_incref(record->opcodes)),
        KEY("fusions", is_direct ? NULL : json_incref(record->fusions)),
        KEY("startup_ns", record->startup_ns), KEY("first_ns", record->first_ns));
    if (form != DOCUMENT_PLAIN)
        PUT(result, KEY("samples", is_ok ? ARRAY(TrialRecord, trial, cell->trials,
                                                 record_export(json_object(), trial))
                                         : json_array()));
    if (form == DOCUMENT_FULL)
        PUT(result, KEY("listing", record->listing));
    return result;
}

static json_t *export_route(Route route) {
    json_t *legs = ARRAY(Leg, leg, route.legs,
                         OBJECT(KEY("from", leg->from->record.name),
                                KEY("to", leg->to->record.name), KEY("changes", leg->factors),
                                KEY("time", leg->time), KEY("command", leg->command)));
    return OBJECT(KEY("changes", route.factors), KEY("legs", legs));
}

static json_t *export_baseline(const StoredRun *run, const StoredEngine *baseline) {
    json_t *times = json_array();
    json_t *cells = json_array();
    EACH (StoredCell, cell, run->cells) {
        json_t *ratios = json_object();
        EACH_METRIC (metric, ALL_METRICS) {
            Ratio ratio = ratio_of_cell(run, metric, cell, baseline);
            PUT(ratios,
                KEY(metric_table[metric].key, ratio.gap ? AS_JSON(ratio.gap) : AS_JSON(ratio)));
            if (metric == METRIC_TIME)
                json_array_append_new(times, export_ratio(ratio));
        }
        json_array_append_new(cells, ratios);
    }
    json_t *object = OBJECT(KEY("ratios", times), KEY("cells", cells));
    add_summary(object, run, baseline);
    return PUT(object, KEY("routes", ARRAY(StoredEngine, engine, run->engines,
                                           export_route(ablation_route(run, baseline, engine)))));
}

static void add_isa(json_t *isas, Store *store, const char *hash) {
    g_autoptr(IsaRecord) isa =
        store_select_one(store, isa_type(), "SELECT * FROM isas WHERE hash = ?", "s", hash);
    if (!isa)
        return;
    size_t first_mined = isa_first_mined_row(isa);
    FOR_EACH (row, isa->rows)
        PUT(row, KEY("mined", (bool)(row_index >= first_mined)));
    PUT(isas, KEY(hash, record_export(json_object(), isa)));
}

static void add_blob(json_t *blobs, Store *store, const char *hash) {
    if (hash && !json_object_get(blobs, hash))
        json_object_set_new(blobs, hash, blobs_get(store, hash));
}

// The run's own curves if it is of that kind, or else those of the latest run that has any.
static json_t *export_latest_breakeven(Store *store, const StoredRun *run) {
    int64_t id = stored_run_is_bench(run) ? store_integer(store, "SELECT max(run) FROM curves", "")
                                          : run->record->id;
    if (!id)
        return NULL;
    g_autoptr(StoredRun) latest = stored_run_load(store, id, LOAD_TIMES);
    return OBJECT(KEY("run", id), KEY("started", latest->started),
                  KEY("processor", latest->first_host->processor),
                  KEY("complete", (bool)latest->finished), KEY("breakeven", export_curves(latest)));
}

json_t *export_run(Store *store, const StoredRun *run, DocumentForm form) {
    json_t *results = ARRAY(StoredCell, cell, run->cells, export_result(run, cell, form));
    json_t *document = OBJECT(KEY("run", export_about(run, form)), KEY("results", results));
    if (form != DOCUMENT_FULL)
        return document;
    json_t *baselines = json_object();
    json_t *isas = json_object();
    json_t *blobs = json_object();
    EACH (StoredEngine, engine, run->engines) {
        PUT(baselines, KEY(engine->record.name, export_baseline(run, engine)));
        add_isa(isas, store, engine->record.description);
    }
    EACH (StoredCase, which, run->cases)
        add_blob(blobs, store, which->record.source);
    EACH (StoredCase, which, run->cases)
        add_blob(blobs, store, which->record.picture);
    EACH (StoredCell, cell, run->cells)
        add_blob(blobs, store, cell->record->listing);
    PUT(document, KEY("baselines", baselines), KEY("isas", isas), KEY("blobs", blobs));
    export_history(document, blobs, store, run);
    return PUT(document, KEY("latest_breakeven", export_latest_breakeven(store, run)));
}
