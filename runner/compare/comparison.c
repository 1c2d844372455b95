#include "runner/compare/comparison.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

// One cell's part in a mean. It has no gap, and the weights of a mean add up to 1.
typedef struct {
    const CellChange *cell;
    double weight;
} WeightedCell;

// Writes the cells' weighted log times in one run: a value for each group of rounds that share
// layouts. Gives the number of groups.
static size_t observe(const WeightedCell *terms, size_t count, Side side, double *observations) {
    size_t rounds = terms->cell->side[side]->trials->len;
    g_autoptr(RoundGroups) groups = round_groups_new(rounds);
    g_autofree double *sums = g_new0(double, rounds);
    for (const WeightedCell *term = terms; term < terms + count; term++) {
        const StoredCell *cell = term->cell->side[side];
        cell_join_rounds(cell, groups);
        for (size_t round = 0; round < rounds; round++)
            sums[round] += term->weight * cell->log_times[round];
    }
    return round_groups_observe(groups, sums, observations);
}

// Trials of two runs cannot be paired, so the interval is Welch's. That sees only how the trials of
// each run differ among themselves, and not how the machine drifts, so the interval is widened on
// each side by the greater of the runs' noise floors.
static Ratio change_in_time(const Comparison *comparison, const WeightedCell *terms, size_t count) {
    g_autofree double *before = g_new(double, comparison->side[BEFORE]->rounds);
    g_autofree double *after = g_new(double, comparison->side[AFTER]->rounds);
    double centres[SIDES] = {0}; // the weighted means of the cells' own estimates
    for (Side side = 0; side < SIDES; side++)
        for (const WeightedCell *term = terms; term < terms + count; term++)
            centres[side] += term->weight * cell_log_time(term->cell->side[side]).value;
    double change = centres[AFTER] - centres[BEFORE];
    Interval spread = statistics_trimmed_difference(before, observe(terms, count, BEFORE, before),
                                                    after, observe(terms, count, AFTER, after));
    double noise = log1p(
        fmax(comparison->side[BEFORE]->noise.typical, comparison->side[AFTER]->noise.typical));
    double margin = spread.high - spread.value + noise;
    return ratio_of_times((Interval){change, change - margin, change + margin});
}

// The geometric mean of the cells' ratios.
static Ratio change_in(Metric metric, const Comparison *comparison, const WeightedCell *terms,
                       size_t count) {
    if (metric_table[metric].is_timed)
        return change_in_time(comparison, terms, count);
    double ratio = 1;
    for (const WeightedCell *term = terms; term < terms + count; term++)
        ratio *= pow(metric_figure(metric, term->cell->side[AFTER]) /
                         metric_figure(metric, term->cell->side[BEFORE]),
                     term->weight);
    // Rises and falls that cancel leave only the rounding of each factor, which is no change.
    if (fabs(ratio - 1) < 2 * DBL_EPSILON * (double)count)
        ratio = 1;
    return (Ratio){{ratio, NAN, NAN},
                   .verdict = ratio < 1   ? VERDICT_LOWER
                              : ratio > 1 ? VERDICT_HIGHER
                                          : VERDICT_SAME};
}

// Where the cell has no ratio, a failure is told before an obstacle.
static Ratio cell_change(const Comparison *comparison, const CellChange *cell, Metric metric) {
    if (!IN_BOTH(cell)) {
        const StoredRun *only = comparison->side[cell->side[BEFORE] ? BEFORE : AFTER];
        return ratio_missing(record_format("only in run %" PRId64, only->record->id));
    }
    const Gap *before = metric_gap(metric, cell->side[BEFORE]);
    const Gap *after = metric_gap(metric, cell->side[AFTER]);
    if (!before && !after) {
        const char *obstacle = match_obstacle(cell->cases, metric);
        return obstacle ? ratio_missing(obstacle)
                        : change_in(metric, comparison, &(WeightedCell){cell, 1}, 1);
    }
    if (before == after)
        return ratio_missing(record_format("%s in both runs", after->reason));
    bool is_later = after && (!before || cell->side[AFTER]->state != STATE_OK);
    return ratio_missing(record_format("%s in run %" PRId64, (is_later ? after : before)->reason,
                                       comparison->side[is_later ? AFTER : BEFORE]->record->id));
}

GPtrArray *compare_cells(const Comparison *comparison) {
    GPtrArray *cells = KEPT_LIST(comparison->side[AFTER], g_free);
    EACH (CaseMatch, cases, comparison->case_matches)
        EACH (EngineMatch, engines, comparison->engine_matches) {
            CellChange cell = {{cases->label, engines->name}, cases, .engines = engines};
            for (Side side = 0; side < SIDES; side++)
                if (cases->side[side] && engines->side[side])
                    cell.side[side] = cell_of(cases->side[side], engines->side[side]);
            if (!cell.side[BEFORE] && !cell.side[AFTER])
                continue;
            EACH_METRIC (metric, comparison->metrics)
                cell.ratios[metric] = cell_change(comparison, &cell, metric);
            g_ptr_array_add(cells, g_memdup2(&cell, sizeof cell));
        }
    return cells;
}

// Workloads weigh the same, as they do within a run. The mean is partial if it lacks a case that
// only one of the runs finished.
static Ratio mean_change(const Comparison *comparison, const EngineMatch *engines, Metric metric) {
    g_autoptr(GPtrArray) workloads = groups_new();
    bool is_partial = false;
    EACH (CellChange, cell, comparison->cells) {
        if (cell->engines != engines || !IN_BOTH(cell))
            continue;
        if (!cell->ratios[metric].gap)
            groups_add(workloads, cell->cases->workload, cell);
        is_partial |=
            (cell->side[BEFORE]->state == STATE_OK) != (cell->side[AFTER]->state == STATE_OK);
    }
    unsigned cases = comparison->case_matches->len;
    g_autofree WeightedCell *terms = g_new(WeightedCell, cases);
    size_t count = 0;
    EACH (Group, workload, workloads)
        EACH (CellChange, cell, workload->members)
            terms[count++] = (WeightedCell){cell, 1.0 / (workload->members->len * workloads->len)};
    if (!count)
        return ratio_missing("not compared");
    Ratio mean = change_in(metric, comparison, terms, count);
    mean.verdict = is_partial ? VERDICT_INCOMPLETE : mean.verdict;
    mean.is_partial = is_partial;
    mean.cases = count;
    mean.coverage = count < cases ? record_format("%zu of %u cases", count, cases) : NULL;
    return mean;
}

Comparison comparison_of(const StoredRun *before, const StoredRun *after, MetricSet metrics,
                         IsaCache *isas) {
    Comparison comparison = {{before, after},
                             match_cases(before, after),
                             match_engines(before, after),
                             .metrics = metrics};
    comparison.setup = compare_setups(&comparison);
    comparison.isas = isa_edits(after, comparison.engine_matches, isas);
    comparison.cells = compare_cells(&comparison);
    comparison.engines = KEPT_LIST(after, g_free);
    EACH (EngineMatch, engines, comparison.engine_matches) {
        EngineChange *change = NEW(EngineChange, .engine = engines->name);
        EACH_METRIC (metric, metrics)
            change->means[metric] = mean_change(&comparison, engines, metric);
        g_ptr_array_add(comparison.engines, change);
    }
    return comparison;
}
