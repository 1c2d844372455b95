#include "runner/results/metrics.h"

#include <math.h>

#define COUNTER(name) .counter = offsetof(CellRecord, counts.name)

const MetricRow metric_table[METRIC_COUNT] = {
    [METRIC_CODE_BYTES] = {"code_bytes", "code size", COUNTER(code_bytes)},
    [METRIC_STEPS] = {"steps", "steps", COUNTER(steps)},
    [METRIC_TIME] = {"time", "time", .is_timed = true},
    [METRIC_TIME_PER_STEP] = {"time_per_step", "time per step", .is_timed = true, COUNTER(steps)},
    [METRIC_BRANCH_MISSES] = {"branch_misses", "misses (measured)", .event = "branch-misses"},
    [METRIC_ITTAGE] = {"ittage", "misses (modelled, ittage)", COUNTER(ittage_misses)},
    [METRIC_BTB] = {"btb", "misses (modelled, btb)", COUNTER(btb_misses)},
};

// The metric itself, or for a timed one what the time is divided by.
static double count_of(Metric metric, const StoredCell *cell) {
    const MetricRow *row = &metric_table[metric];
    if (row->counter)
        return integer_to_number(G_STRUCT_MEMBER(int64_t, cell->record, row->counter));
    if (!row->event)
        return 1;
    const EventCount *event = cell_event(cell, row->event);
    return event ? event->value : NAN;
}

double metric_figure(Metric metric, const StoredCell *cell) {
    if (!cell)
        return NAN;
    double count = count_of(metric, cell);
    return metric_table[metric].is_timed ? integer_to_number(cell->record->time_ns) / count : count;
}

double metric_logarithm(Metric metric, const StoredCell *cell, size_t round) {
    double count = log(count_of(metric, cell));
    return metric_table[metric].is_timed ? cell->log_times[round] - count : count;
}

const Gap *metric_gap(Metric metric, const StoredCell *cell) {
    static const Gap not_run = {"not run", "baseline not run", 1};
    static const Gap failed = {"failed", "baseline failed", 2};
    static const Gap no_bytecode = {"no bytecode", "baseline has no bytecode", 3};
    static const Gap not_measured = {"not measured", "baseline not measured", 3};
    static const Gap not_timed = {"not timed", "baseline not timed", 3};
    static const Gap zero = {"counted none", "baseline counted none", 4};
    if (cell->state != STATE_OK)
        return cell->state == STATE_FAILED ? &failed : &not_run;
    if (metric_table[metric].is_timed && !cell->trials->len)
        return &not_timed;
    double count = count_of(metric, cell);
    if (isnan(count))
        return metric_table[metric].counter ? &no_bytecode : &not_measured;
    return count > 0 ? NULL : &zero;
}
