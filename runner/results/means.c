// Geometric means over a run's workloads, each with what it covers.
#include "runner/results/analysis.h"

#include <math.h>

// Lists the workload's cases that have a ratio, with weights that add up to 1. Gives their number.
static size_t list_terms(Pairing pairing, const Group *workload, WeightedCase *terms) {
    size_t count = 0;
    EACH (StoredCase, which, workload->members)
        if (!pairing_gap(pairing, which))
            terms[count++].which = which;
    for (size_t i = 0; i < count; i++)
        terms[i].weight = 1.0 / (double)count;
    return count;
}

// The weightiest reason why the engine has the metric on no case, or NULL if it has it on some.
static const Gap *gap_everywhere(Pairing pairing, const StoredEngine *engine) {
    const Gap *weightiest = NULL;
    EACH (StoredCase, which, pairing.run->cases) {
        const Gap *gap = metric_gap(pairing.metric, cell_of(which, engine));
        if (!gap)
            return NULL;
        if (!weightiest || gap->weight > weightiest->weight)
            weightiest = gap;
    }
    return weightiest;
}

static const char *why_missing(Pairing pairing) {
    const Gap *own = gap_everywhere(pairing, pairing.engine);
    const Gap *base = gap_everywhere(pairing, pairing.baseline);
    if (own || base)
        return own ? own->reason : base->baseline_reason;
    return pairing.run->cases->len ? "no case in common" : "not run";
}

// "2 of 3" counts workloads, and serves only while each of them is either whole or absent.
static const char *describe_coverage(const StoredRun *run, size_t cases, unsigned workloads,
                                     bool has_broken_workload) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    if (has_broken_workload)
        PROSE_ADD(parts, "%zu of %u cases", cases, run->cases->len);
    else if (workloads < run->workloads->len)
        PROSE_ADD(parts, "%u of %u", workloads, run->workloads->len);
    if (run->hosts->len < run->record->shards)
        PROSE_ADD(parts, "%u of %zu shards", run->hosts->len, (size_t)run->record->shards);
    return parts->len ? prose_join(parts, ", ") : NULL;
}

Ratio mean_within(Pairing pairing, Pairing scope) {
    const StoredRun *run = pairing.run;
    g_autofree WeightedCase *terms = g_new(WeightedCase, run->cases->len);
    size_t cases = 0;
    unsigned workloads = 0;
    bool has_broken_workload = false;
    EACH (Group, workload, run->workloads) {
        size_t count = list_terms(scope, workload, terms + cases);
        cases += count;
        workloads += count > 0;
        has_broken_workload |= count > 0 && count < workload->members->len;
    }
    if (!cases)
        return ratio_missing(why_missing(scope));
    Ratio mean = pairing_ratio(pairing, pairing_estimate(pairing, terms, cases));
    mean.cases = cases;
    mean.coverage = describe_coverage(run, cases, workloads, has_broken_workload);
    EACH (StoredCase, which, run->cases)
        mean.is_partial |= which->is_finished && pairing_gap(scope, which);
    if (mean.is_partial && metric_table[pairing.metric].is_timed &&
        pairing.engine != pairing.baseline)
        mean.verdict = VERDICT_INCOMPLETE;
    return mean;
}

Ratio mean_of(Pairing pairing) {
    return mean_within(pairing, pairing);
}

Spread spread_of(Pairing pairing) {
    bool is_timed = metric_table[pairing.metric].is_timed;
    g_autofree WeightedCase *terms = g_new(WeightedCase, pairing.run->cases->len);
    g_autofree double *logarithms = g_new(double, pairing.run->workloads->len);
    Spread spread = {.least = INFINITY, .most = -INFINITY};
    bool can_tell = true;
    EACH (Group, workload, pairing.run->workloads) {
        size_t count = list_terms(pairing, workload, terms);
        if (!count)
            continue;
        Interval mean = pairing_estimate(pairing, terms, count);
        logarithms[spread.workloads++] = mean.value;
        spread.wins += (is_timed ? mean.high : mean.value) < 0;
        spread.losses += (is_timed ? mean.low : mean.value) > 0;
        can_tell &= !is_timed || !isnan(mean.low);
        spread.least = fmin(spread.least, exp(mean.value));
        spread.most = fmax(spread.most, exp(mean.value));
    }
    if (!can_tell)
        spread.wins = spread.losses = ABSENT;
    spread.across = interval_exp(statistics_mean(logarithms, spread.workloads));
    return spread;
}
