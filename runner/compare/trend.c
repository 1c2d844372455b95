#include "runner/compare/trend.h"

#include "runner/records/identity.h"

#include <inttypes.h>

enum { MOST_LISTED = 8 };

Trend trend_start(void) {
    Trend trend = {0};
    EACH_METRIC (metric, COMPARED_METRICS)
        trend.left_out[metric] = groups_new();
    return trend;
}

void trend_clear(Trend *trend) {
    EACH_METRIC (metric, COMPARED_METRICS)
        g_ptr_array_unref(trend->left_out[metric]);
}

const char *trend_gap(const CellChange *cell, Metric metric) {
    const StoredCell *earlier = cell->side[BEFORE];
    if (!earlier)
        return "not measured";
    if (earlier->state == STATE_FAILED)
        return record_format("failed (%s)", earlier->record->status);
    const Gap *gap = metric_gap(metric, earlier);
    return gap ? gap->reason : match_obstacle(cell->cases, metric);
}

// A case that no engine finished has no known output. It takes that of the latest run that has
// one, so that the earlier runs which are plotted also agree among themselves.
static void borrow_outputs(const RunMatch *runs) {
    EACH (CaseMatch, cases, runs->cases) {
        const StoredCase *earlier = cases->side[BEFORE];
        StoredCase *last = cases->side[AFTER];
        if (IN_BOTH(cases) && !last->output_hash &&
            identity_equal(IDENTITY_INPUT, &earlier->record, &last->record))
            last->output_hash = earlier->output_hash;
    }
}

GPtrArray *trend_add(Trend *trend, const RunMatch *runs) {
    borrow_outputs(runs);
    GPtrArray *cells = compare_cells(runs, 1U << METRIC_TIME);
    for (unsigned i = cells->len; i-- > 0;)
        if (!((CellChange *)cells->pdata[i])->side[AFTER])
            g_ptr_array_remove_index(cells, i);
    EACH_METRIC (metric, COMPARED_METRICS) {
        g_autoptr(GPtrArray) reasons = groups_new();
        EACH (CellChange, cell, cells) {
            const char *gap = trend_gap(cell, metric);
            if (gap)
                groups_add(reasons, gap, cell);
        }
        EACH (Group, reason, reasons)
            groups_add(trend->left_out[metric],
                       record_format("%s: %s", prose_cells(cells, reason->members), reason->name),
                       record_format("%" PRId64, runs->side[BEFORE]->record->id));
    }
    return cells;
}

GPtrArray *trend_omissions(const Trend *trend, Metric metric) {
    GPtrArray *sentences = g_ptr_array_new();
    EACH (Group, omission, trend->left_out[metric]) {
        g_autoptr(GPtrArray) oldest_first = g_ptr_array_new();
        EACH (char, run, omission->members)
            g_ptr_array_insert(oldest_first, 0, run);
        PROSE_ADD(sentences, "Run%s %s %s left out for %s.", PLURAL(oldest_first->len),
                  prose_list(oldest_first, MOST_LISTED), oldest_first->len == 1 ? "is" : "are",
                  omission->name);
    }
    return sentences;
}
