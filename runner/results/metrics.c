#include "runner/results/metrics.h"

#include <math.h>

static const struct {
    const char *key;
    const char *column; // of `cells`; only an engine with bytecode fills it
} metrics[METRIC_COUNT] = {
    [METRIC_CODE_BYTES] = {"code_bytes", "code_bytes"},
    [METRIC_STEPS] = {"steps", "steps"},
    [METRIC_TIME] = {"time", NULL},
    [METRIC_TIME_PER_STEP] = {"time_per_step", "steps"},
    [METRIC_BRANCH_MISSES] = {"branch_misses", NULL},
    [METRIC_ITTAGE] = {"ittage", "ittage_misses"},
    [METRIC_BTB] = {"btb", "btb_misses"},
};

const char *metric_key(Metric metric) {
    return metrics[metric].key;
}

bool metric_is_timed(Metric metric) {
    return metric == METRIC_TIME || metric == METRIC_TIME_PER_STEP;
}

double cell_branch_misses(const StoredCell *cell) {
    return field_number(json_object_get(json_object_get(cell->row, "counters"), "branch-misses"),
                        "value");
}

// The metric itself, or for a timed one what the time is divided by.
static double count_of(Metric metric, const StoredCell *cell) {
    if (metrics[metric].column)
        return field_number(cell->row, metrics[metric].column);
    return metric == METRIC_TIME ? 1 : cell_branch_misses(cell);
}

double metric_logarithm(Metric metric, const StoredCell *cell, size_t round) {
    double count = log(count_of(metric, cell));
    return metric_is_timed(metric) ? cell->log_times[round] - count : count;
}

Gap metric_gap(Metric metric, const StoredCell *cell) {
    if (!cell->log_times)
        return !cell->row || field_is(cell->row, "status", "incomplete") ? GAP_NOT_RUN : GAP_FAILED;
    double count = count_of(metric, cell);
    if (isnan(count))
        return metrics[metric].column ? GAP_NO_BYTECODE : GAP_NOT_MEASURED;
    return count > 0 ? GAP_NONE : GAP_ZERO;
}

const char *gap_reason(Gap gap, bool is_the_baselines) {
    static const char *const reasons[][2] = {
        [GAP_NOT_RUN] = {"not run", "baseline not run"},
        [GAP_FAILED] = {"failed", "baseline failed"},
        [GAP_NO_BYTECODE] = {"no bytecode", "baseline has no bytecode"},
        [GAP_NOT_MEASURED] = {"not measured", "baseline not measured"},
        [GAP_ZERO] = {"counted none", "baseline counted none"},
    };
    return reasons[gap][is_the_baselines];
}
