// Whether a later run may pass, as `compare --fail-above` asks.
#include "runner/compare/comparison.h"

#include <inttypes.h>
#include <math.h>

#define ROUNDING 1e-12 // 110 over 100 comes to a little more than 10%

// Gives whether the cell is ok in both runs. One that failed before may fail again.
static bool check_state(GPtrArray *objections, const CellChange *cell, int64_t run) {
    const StoredCell *after = cell->side[AFTER];
    CellState before = cell->side[BEFORE] ? cell->side[BEFORE]->state : STATE_INCOMPLETE;
    if (!after)
        PROSE_ADD(objections, "%s has vanished from run %" PRId64, prose_cell(&cell->name), run);
    else if (after->state != STATE_OK && !(before == STATE_FAILED && after->state == STATE_FAILED))
        PROSE_ADD(objections, "%s is %s ok: %s", prose_cell(&cell->name),
                  before == STATE_OK ? "no longer" : "not", after->record->status);
    return before == STATE_OK && after && after->state == STATE_OK;
}

// A time counts if it is above the limit and noise cannot explain it away. A figure that cannot be
// compared cannot be vouched for. Gives whether there was a figure.
static bool check_metric(GPtrArray *objections, const CellChange *cell, Metric metric,
                         double limit) {
    if (isnan(metric_figure(metric, cell->side[BEFORE])))
        return false;
    const Ratio *ratio = &cell->ratios[metric];
    const char *noun = metric_table[metric].noun;
    double rise = 100 * (ratio->interval.value - 1);
    if (ratio->gap)
        PROSE_ADD(objections, "%s cannot be compared in %s: %s", prose_cell(&cell->name), noun,
                  ratio->gap);
    else if (rise > limit * (1 + ROUNDING) && ratio->verdict != VERDICT_UNCLEAR)
        PROSE_ADD(objections, "%s rose by more than %g%% in %s: %s", prose_cell(&cell->name), limit,
                  noun, summary_percent(ratio));
    return true;
}

GPtrArray *gate_objections(const Comparison *comparison, double limit) {
    GPtrArray *objections = KEPT_LIST(comparison->side[AFTER], NULL);
    bool has_figures = false;
    EACH (CellChange, cell, comparison->cells) {
        if (!check_state(objections, cell, comparison->side[AFTER]->record->id))
            continue;
        EACH_METRIC (metric, comparison->metrics)
            has_figures |= check_metric(objections, cell, metric, limit);
    }
    if (!has_figures)
        PROSE_ADD(objections, "the runs have no figure in common to hold to the limit");
    return objections;
}
