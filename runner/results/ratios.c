#include "runner/results/ratios.h"

#include "runner/results/layouts.h"

#include <math.h>

typedef struct {
    const char *key;
    const char *column; // of `cells`, for a metric that is one number a cell
    bool is_timed;      // divide the time by that column, if there is one
} Metric;

static const Metric time_metric = {"time", NULL, true};

static const Metric metrics[] = {
    {"code_bytes", "code_bytes", false},
    {"steps", "steps", false},
    {"time", NULL, true},
    {"time_per_step", "steps", true},
    {"branch_misses", NULL, false},
    {"ittage", "ittage_misses", false},
    {"btb", "btb_misses", false},
};

// Two engines on one metric.
typedef struct {
    const StoredRun *run;
    const Metric *metric;
    size_t engine, baseline;
} Pairing;

json_t *interval_to_json(Interval interval) {
    return json_pack("{so so so}", "value", value_number(interval.value), "low",
                     value_number(interval.low), "high", value_number(interval.high));
}

json_t *ratio_to_json(Interval ratio) {
    const char *verdict = isnan(ratio.low) ? "too few trials"
                          : ratio.high < 1 ? "faster"
                          : ratio.low > 1  ? "slower"
                                           : "no clear difference";
    json_t *object = interval_to_json(ratio);
    json_object_set_new(object, "verdict", json_string(verdict));
    return object;
}

static json_t *paired_ratio_to_json(const Pairing *pairing, Interval logarithm) {
    if (pairing->engine != pairing->baseline)
        return ratio_to_json(interval_exp(logarithm));
    json_t *object = interval_to_json((Interval){1, 1, 1});
    json_object_set_new(object, "verdict", json_string("baseline"));
    return object;
}

double cell_branch_misses(const StoredCell *cell) {
    return field_number(json_object_get(json_object_get(cell->row, "counters"), "branch-misses"),
                        "value");
}

// An untimed metric is the same in every round, so one round stands for all.
static size_t rounds_of(const Pairing *pairing) {
    return pairing->metric->is_timed ? pairing->run->rounds : 1;
}

static double log_metric(const Metric *metric, const StoredCell *cell, size_t round) {
    if (!metric->is_timed)
        return log(metric->column ? field_number(cell->row, metric->column)
                                  : cell_branch_misses(cell));
    return cell->log_times[round] -
           (metric->column ? log(field_number(cell->row, metric->column)) : 0);
}

// One case's part in a mean.
typedef struct {
    const StoredCell *cell, *base;
    double weight;
} Term;

static Term term_of(const Pairing *pairing, size_t case_index) {
    return (Term){stored_run_cell(pairing->run, case_index, pairing->engine),
                  stored_run_cell(pairing->run, case_index, pairing->baseline), 1};
}

static double log_ratio(const Metric *metric, const Term *term, size_t round) {
    return log_metric(metric, term->cell, round) - log_metric(metric, term->base, round);
}

// Whether both cells have the metric, and neither has 0.
static bool has_ratio(const Metric *metric, const Term *term) {
    return term->cell->log_times && term->base->log_times && isfinite(log_ratio(metric, term, 0));
}

static GArray *numbers_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(double));
}

static double *numbers_from(GArray *numbers, size_t first) {
    return &g_array_index(numbers, double, first);
}

// The weighted mean of the terms' log ratios.
static Interval estimate(const Pairing *pairing, const Term *terms, size_t count) {
    size_t rounds = rounds_of(pairing);
    g_autoptr(RoundGroups) groups = round_groups_new(rounds);
    double total_weight = 0;
    for (size_t i = 0; i < count; i++) {
        round_groups_join(groups, terms[i].cell);
        round_groups_join(groups, terms[i].base);
        total_weight += terms[i].weight;
    }
    g_autoptr(GArray) series = numbers_new();
    g_autofree double *weights = g_new(double, count);
    g_autofree double *ratios = g_new(double, rounds);
    size_t observations = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t round = 0; round < rounds; round++)
            ratios[round] = log_ratio(pairing->metric, &terms[i], round);
        observations = round_groups_observe(groups, ratios, series);
        weights[i] = terms[i].weight / total_weight;
    }
    return statistics_trimmed_sum(numbers_from(series, 0), weights, count, observations);
}

json_t *ratios_time_of_cell(const StoredCell *cell) {
    if (!cell->log_times)
        return json_null();
    g_autoptr(GArray) times = layouts_log_times(cell);
    return interval_to_json(
        interval_exp(statistics_trimmed_mean(numbers_from(times, 0), times->len)));
}

json_t *ratios_of_cell(const StoredRun *run, size_t case_index, size_t engine, size_t baseline) {
    Pairing pairing = {run, &time_metric, engine, baseline};
    Term term = term_of(&pairing, case_index);
    if (!has_ratio(&time_metric, &term))
        return json_null();
    return paired_ratio_to_json(&pairing, estimate(&pairing, &term, 1));
}

// What lies behind one geometric mean.
typedef struct {
    GArray *terms;     // a workload's weights add up to 1
    GArray *workloads; // each one's mean log ratio
    int wins, losses;
} Evidence;

// Takes in the workload whose first case is `first`, and gives the first case of the next.
static size_t add_workload(const Pairing *pairing, size_t first, Evidence *evidence) {
    const json_t *cases = pairing->run->cases;
    const char *workload = field_text(json_array_get(cases, first), "workload");
    size_t start = evidence->terms->len;
    size_t next = first;
    for (; field_is(json_array_get(cases, next), "workload", workload); next++) {
        Term term = term_of(pairing, next);
        if (has_ratio(pairing->metric, &term))
            g_array_append_val(evidence->terms, term);
    }
    size_t count = evidence->terms->len - start;
    if (!count)
        return next;
    Term *terms = &g_array_index(evidence->terms, Term, start);
    for (size_t i = 0; i < count; i++)
        terms[i].weight = 1.0 / (double)count;
    Interval mean = estimate(pairing, terms, count);
    g_array_append_val(evidence->workloads, mean.value);
    evidence->wins += (pairing->metric->is_timed ? mean.high : mean.value) < 0;
    evidence->losses += (pairing->metric->is_timed ? mean.low : mean.value) > 0;
    return next;
}

static json_t *describe_mean(const Pairing *pairing, const Evidence *evidence) {
    size_t count = evidence->workloads->len;
    const double *workloads = numbers_from(evidence->workloads, 0);
    Interval paired =
        estimate(pairing, &g_array_index(evidence->terms, Term, 0), evidence->terms->len);
    json_t *mean = pairing->metric->is_timed ? paired_ratio_to_json(pairing, paired)
                                             : interval_to_json(interval_exp(paired));
    double least = INFINITY;
    double most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        least = fmin(least, workloads[i]);
        most = fmax(most, workloads[i]);
    }
    Interval across = interval_exp(statistics_mean(workloads, count));
    json_object_update_missing_new(
        mean,
        json_pack("{sn si si si sf sf s{so so}}", "verdict", "workloads", (int)count, "wins",
                  evidence->wins, "losses", evidence->losses, "min", exp(least), "max", exp(most),
                  "across", "low", value_number(across.low), "high", value_number(across.high)));
    return mean;
}

static json_t *geometric_mean(const Pairing *pairing) {
    g_autoptr(GArray) terms = g_array_new(FALSE, FALSE, sizeof(Term));
    g_autoptr(GArray) workloads = numbers_new();
    Evidence evidence = {.terms = terms, .workloads = workloads};
    for (size_t next = 0; next < pairing->run->case_count;)
        next = add_workload(pairing, next, &evidence);
    return workloads->len ? describe_mean(pairing, &evidence) : json_null();
}

json_t *ratios_summary(const StoredRun *run, size_t baseline) {
    json_t *summary = json_array();
    for (size_t engine = 0; engine < run->engine_count; engine++) {
        json_t *means = json_pack("{ss}", "engine", stored_run_engine_name(run, engine));
        for (size_t i = 0; i < G_N_ELEMENTS(metrics); i++)
            json_object_set_new(means, metrics[i].key,
                                geometric_mean(&(Pairing){run, &metrics[i], engine, baseline}));
        json_array_append_new(summary, means);
    }
    return summary;
}

json_t *ratios_noise_floor(const StoredRun *run) {
    g_autoptr(json_t) cases = json_array();
    double squares = 0;
    double worst = 0;
    for (size_t i = 0; i < run->case_count; i++) {
        json_t *ratio = ratios_of_cell(run, i, run->engine_count, 0);
        if (json_is_null(ratio))
            continue;
        double distance = fabs(log(field_number(ratio, "value")));
        squares += distance * distance;
        worst = fmax(worst, distance);
        json_t *entry = stored_run_case_key(run, i);
        json_object_set_new(entry, "ratio", ratio);
        json_array_append_new(cases, entry);
    }
    size_t count = json_array_size(cases);
    if (!count)
        return json_null();
    return json_pack("{ss sf sf sO}", "engine", stored_run_engine_name(run, 0), "typical",
                     expm1(sqrt(squares / (double)count)), "worst", expm1(worst), "cases", cases);
}
