#include "runner/results/changes.h"

#include "runner/results/findings.h"
#include "runner/results/layouts.h"
#include "runner/results/ratios.h"
#include "runner/results/setup_changes.h"
#include "runner/store/cell_identity.h"

#include <inttypes.h>
#include <math.h>

struct Comparer {
    Store *store;
    MetricSet metrics;
    json_t *isas;   // for setup_isa_edits
    json_t *noises; // each run's noise floor as a logarithm, by the run's number
};

Comparer *comparer_new(Store *store, MetricSet metrics) {
    Comparer *comparer = g_new(Comparer, 1);
    *comparer = (Comparer){store, metrics, json_object(), json_object()};
    return comparer;
}

void comparer_free(Comparer *comparer) {
    json_decref(comparer->isas);
    json_decref(comparer->noises);
    g_free(comparer);
}

static double noise_of_run(Comparer *comparer, const StoredRun *run) {
    g_autofree char *key = g_strdup_printf("%" PRId64, run->id);
    if (!json_object_get(comparer->noises, key)) {
        g_autoptr(json_t) floor = ratios_noise_floor(run);
        json_object_set_new(comparer->noises, key,
                            json_real(fmax(0, log1p(field_number(floor, "typical")))));
    }
    return field_number(comparer->noises, key);
}

typedef struct {
    const RunPair *runs;
    MetricSet metrics;
    double noise; // the greater of the two runs'
} Comparison;

static Comparison comparison_of(Comparer *comparer, const RunPair *runs) {
    return (Comparison){
        runs, comparer->metrics,
        fmax(noise_of_run(comparer, runs->before), noise_of_run(comparer, runs->after))};
}

typedef enum { BEFORE, AFTER, SIDES } Side;

// One cell in both runs.
typedef struct {
    Counterparts cases;
    const StoredCell *cells[SIDES]; // NULL where the run has no such cell
    double weight;                  // in a mean
} CellPair;

static const StoredRun *run_on(const Comparison *comparison, Side side) {
    return side == BEFORE ? comparison->runs->before : comparison->runs->after;
}

static const StoredCell *cell_or_none(const StoredRun *run, size_t case_index, size_t engine) {
    return case_index == NO_COUNTERPART || engine == NO_COUNTERPART
               ? NULL
               : stored_run_cell(run, case_index, engine);
}

static CellPair pair_cells(const RunPair *runs, Counterparts cases, Counterparts engines) {
    return (CellPair){cases,
                      {cell_or_none(runs->before, cases.before, engines.before),
                       cell_or_none(runs->after, cases.after, engines.after)},
                      1};
}

// Why the pair has no ratio, or null. A failure is told before an obstacle.
static json_t *describe_gap(const Comparison *comparison, const CellPair *pair, Metric metric) {
    if (!pair->cells[BEFORE] || !pair->cells[AFTER])
        return value_format("only in run %" PRId64,
                            run_on(comparison, pair->cells[BEFORE] ? BEFORE : AFTER)->id);
    Gap before = metric_gap(metric, pair->cells[BEFORE]);
    Gap after = metric_gap(metric, pair->cells[AFTER]);
    if (!before && !after)
        return value_text(run_pair_obstacle(comparison->runs, pair->cases, metric));
    if (before == after)
        return value_format("%s in both runs", gap_reason(after, false));
    Side side = !pair->cells[AFTER]->log_times || !before ? AFTER : BEFORE;
    return value_format("%s in run %" PRId64, gap_reason(side == AFTER ? after : before, false),
                        run_on(comparison, side)->id);
}

// The pairs' weighted log times in one run: a value for each group of rounds that share layouts.
// `centre` gets the weighted mean of each cell's own trimmed mean.
static GArray *observe(const CellPair *pairs, size_t count, Side side, double *centre) {
    size_t rounds = json_array_size(pairs->cells[side]->trials);
    g_autoptr(RoundGroups) groups = round_groups_new(rounds);
    g_autofree double *sums = g_new0(double, rounds);
    *centre = 0;
    for (const CellPair *pair = pairs; pair < pairs + count; pair++) {
        g_autoptr(GArray) own = layouts_log_times(pair->cells[side]);
        *centre +=
            pair->weight * statistics_trimmed_mean(&g_array_index(own, double, 0), own->len).value;
        round_groups_join(groups, pair->cells[side]);
        for (size_t round = 0; round < rounds; round++)
            sums[round] += pair->weight * pair->cells[side]->log_times[round];
    }
    GArray *observations = g_array_new(FALSE, FALSE, sizeof(double));
    round_groups_observe(groups, sums, observations);
    return observations;
}

// Trials of two runs cannot be paired, so the interval also takes in the noise floor.
static json_t *ratio_of_times(const Comparison *comparison, const CellPair *pairs, size_t count) {
    double centres[SIDES];
    g_autoptr(GArray) before = observe(pairs, count, BEFORE, &centres[BEFORE]);
    g_autoptr(GArray) after = observe(pairs, count, AFTER, &centres[AFTER]);
    Interval spread = statistics_trimmed_difference(&g_array_index(before, double, 0), before->len,
                                                    &g_array_index(after, double, 0), after->len);
    double change = centres[AFTER] - centres[BEFORE];
    double margin = spread.high - spread.value + comparison->noise;
    return ratio_to_json(interval_exp((Interval){change, change - margin, change + margin}));
}

// The geometric mean of the pairs' ratios. None has a gap, and their weights add up to 1.
static json_t *ratio_of(const Comparison *comparison, const CellPair *pairs, size_t count,
                        Metric metric) {
    if (metric_is_timed(metric))
        return ratio_of_times(comparison, pairs, count);
    double ratio = 1;
    for (const CellPair *pair = pairs; pair < pairs + count; pair++)
        ratio *= pow(field_number(pair->cells[AFTER]->row, metric_key(metric)) /
                         field_number(pair->cells[BEFORE]->row, metric_key(metric)),
                     pair->weight);
    return json_pack("{sf ss}", "value", ratio, "verdict",
                     ratio < 1   ? "lower"
                     : ratio > 1 ? "higher"
                                 : "same");
}

const char *changes_column(Metric metric) {
    return metric == METRIC_TIME ? "time_ns" : metric_key(metric);
}

static json_t *figure_of(const StoredCell *cell, Metric metric) {
    return field_take(cell && cell->log_times ? cell->row : NULL, changes_column(metric));
}

static json_t *describe_metric(const Comparison *comparison, const CellPair *pair, Metric metric) {
    json_t *gap = describe_gap(comparison, pair, metric);
    return json_pack("{so so so so}", "before", figure_of(pair->cells[BEFORE], metric), "after",
                     figure_of(pair->cells[AFTER], metric), "ratio",
                     json_is_null(gap) ? ratio_of(comparison, pair, 1, metric) : json_null(), "gap",
                     gap);
}

static json_t *status_of(const StoredCell *cell) {
    if (cell && metric_gap(METRIC_TIME, cell) == GAP_NOT_RUN)
        return json_string("incomplete");
    return field_take(cell ? cell->row : NULL, "status");
}

static json_t *describe_cell(const Comparison *comparison, Counterparts cases,
                             Counterparts engines) {
    const RunPair *runs = comparison->runs;
    CellPair pair = pair_cells(runs, cases, engines);
    bool is_edited =
        counterparts_are_paired(cases) &&
        !cell_identity_equal(IDENTITY_PROGRAM, json_array_get(runs->before->cases, cases.before),
                             json_array_get(runs->after->cases, cases.after));
    json_t *cell = json_pack(
        "{so so so s{so so} sb}", "workload", run_pair_workload(runs, cases), "case",
        run_pair_case(runs, cases), "engine", run_pair_engine(runs, engines), "status", "before",
        status_of(pair.cells[BEFORE]), "after", status_of(pair.cells[AFTER]), "edited", is_edited);
    for (Metric metric = 0; metric < (Metric)COMPARED_METRICS; metric++)
        if (comparison->metrics & 1U << metric)
            json_object_set_new(cell, metric_key(metric),
                                describe_metric(comparison, &pair, metric));
    return cell;
}

json_t *changes_of_cell(Comparer *comparer, const RunPair *runs, Counterparts cases,
                        Counterparts engines) {
    Comparison comparison = comparison_of(comparer, runs);
    return describe_cell(&comparison, cases, engines);
}

static json_t *list_cells(const Comparison *comparison) {
    const RunPair *runs = comparison->runs;
    json_t *cells = json_array();
    for (unsigned i = 0; i < runs->cases->len; i++)
        for (unsigned j = 0; j < runs->engines->len; j++) {
            Counterparts cases = g_array_index(runs->cases, Counterparts, i);
            Counterparts engines = g_array_index(runs->engines, Counterparts, j);
            CellPair pair = pair_cells(runs, cases, engines);
            if (pair.cells[BEFORE] || pair.cells[AFTER])
                json_array_append_new(cells, describe_cell(comparison, cases, engines));
        }
    return cells;
}

// Workloads weigh the same, as they do within a run.
static void weigh(const StoredRun *run, CellPair *pairs, size_t count) {
    g_autoptr(json_t) sizes = json_object();
    g_autofree const char **workloads = g_new(const char *, count);
    for (size_t i = 0; i < count; i++) {
        workloads[i] = field_text(json_array_get(run->cases, pairs[i].cases.after), "workload");
        json_object_set_new(sizes, workloads[i],
                            json_integer(field_integer(sizes, workloads[i]) + 1));
    }
    for (size_t i = 0; i < count; i++)
        pairs[i].weight =
            1.0 / (double)(field_integer(sizes, workloads[i]) * json_object_size(sizes));
}

// A mean that lacks a case which one of the runs failed would flatter that run: it has no verdict.
static json_t *describe_mean(const Comparison *comparison, Counterparts engines, Metric metric) {
    const RunPair *runs = comparison->runs;
    g_autofree CellPair *pairs = g_new(CellPair, runs->cases->len);
    size_t count = 0;
    bool is_partial = false;
    for (unsigned i = 0; i < runs->cases->len; i++) {
        CellPair pair = pair_cells(runs, g_array_index(runs->cases, Counterparts, i), engines);
        g_autoptr(json_t) gap = describe_gap(comparison, &pair, metric);
        if (json_is_null(gap))
            pairs[count++] = pair;
        else if (pair.cells[BEFORE] && pair.cells[AFTER])
            is_partial |= !pair.cells[BEFORE]->log_times != !pair.cells[AFTER]->log_times;
    }
    if (!count)
        return json_null();
    weigh(runs->after, pairs, count);
    json_t *mean = ratio_of(comparison, pairs, count, metric);
    if (is_partial)
        json_object_set_new(mean, "verdict", json_string("incomplete"));
    json_object_set_new(mean, "partial", json_boolean(is_partial));
    json_object_set_new(mean, "cases", json_integer((json_int_t)count));
    json_object_set_new(mean, "coverage",
                        count < runs->cases->len
                            ? value_format("%zu of %u cases", count, runs->cases->len)
                            : json_null());
    return mean;
}

static json_t *list_means(const Comparison *comparison) {
    const RunPair *runs = comparison->runs;
    json_t *list = json_array();
    for (unsigned i = 0; i < runs->engines->len; i++) {
        Counterparts engines = g_array_index(runs->engines, Counterparts, i);
        json_t *means = json_pack("{so}", "engine", run_pair_engine(runs, engines));
        for (Metric metric = 0; metric < (Metric)COMPARED_METRICS; metric++)
            if (comparison->metrics & 1U << metric)
                json_object_set_new(means, metric_key(metric),
                                    describe_mean(comparison, engines, metric));
        json_array_append_new(list, means);
    }
    return list;
}

json_t *changes_between(Comparer *comparer, const RunPair *runs) {
    Comparison comparison = comparison_of(comparer, runs);
    json_t *metrics = json_array();
    for (Metric metric = 0; metric < (Metric)COMPARED_METRICS; metric++)
        if (comparer->metrics & 1U << metric)
            json_array_append_new(metrics, json_string(metric_key(metric)));
    g_autoptr(json_t) facts =
        json_pack("{sI sI so so so so so}", "before", (json_int_t)runs->before->id, "after",
                  (json_int_t)runs->after->id, "metrics", metrics, "setup", setup_changes(runs),
                  "isas", setup_isa_edits(runs, comparer->store, comparer->isas), "cells",
                  list_cells(&comparison), "means", list_means(&comparison));
    json_t *changes =
        json_pack("{so so}", "findings", findings_moved(facts), "gaps", findings_gaps(facts));
    json_object_update(changes, facts);
    return changes;
}
