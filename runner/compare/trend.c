// The figures of earlier runs that may be plotted beside those of the last.
#include "runner/compare/comparison.h"
#include "runner/records/identity.h"

#include <inttypes.h>

enum { MOST_LISTED = 8 };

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
static void borrow_outputs(const GPtrArray *matches) {
    EACH (CaseMatch, cases, matches) {
        const StoredCase *earlier = cases->side[BEFORE];
        StoredCase *last = cases->side[AFTER];
        if (IN_BOTH(cases) && !last->output_hash &&
            identity_equal(IDENTITY_INPUT, &earlier->record, &last->record))
            last->output_hash = earlier->output_hash;
    }
}

GPtrArray *trend_of(const GPtrArray *runs) {
    GPtrArray *trend = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = runs->len; i-- > 0;) {
        const StoredRun *run = runs->pdata[i];
        const StoredRun *last = runs->pdata[runs->len - 1];
        Comparison *step = NEW(Comparison, {run, last}, match_cases(run, last),
                               match_engines(run, last), .metrics = 1U << METRIC_TIME);
        borrow_outputs(step->case_matches);
        step->setup = compare_setups(step);
        step->cells = compare_cells(step);
        for (unsigned j = step->cells->len; j-- > 0;)
            if (!((CellChange *)step->cells->pdata[j])->side[AFTER])
                g_ptr_array_remove_index(step->cells, j);
        g_ptr_array_insert(trend, 0, step);
    }
    return trend;
}

// Runs that lack the same cells for the same reason share a sentence. The latest are told of first.
GPtrArray *trend_omissions(const StoredRun *run, const GPtrArray *trend, Metric metric) {
    g_autoptr(GPtrArray) omissions = groups_new();
    for (unsigned i = trend->len; i-- > 0;) {
        const Comparison *step = trend->pdata[i];
        g_autoptr(GPtrArray) reasons = groups_new();
        EACH (CellChange, cell, step->cells)
            groups_add(reasons, trend_gap(cell, metric), cell);
        EACH (Group, reason, reasons)
            groups_add(
                omissions,
                record_format("%s: %s", prose_cells(step->cells, reason->members), reason->name),
                step->side[BEFORE]->record);
    }
    GPtrArray *sentences = KEPT_LIST(run, NULL);
    EACH (Group, omission, omissions) {
        g_autoptr(GPtrArray) numbers = g_ptr_array_new();
        EACH (RunRecord, record, omission->members)
            g_ptr_array_insert(numbers, 0, (char *)record_format("%" PRId64, record->id));
        PROSE_ADD(sentences, "Run%s %s %s left out for %s.", PLURAL(numbers->len),
                  prose_list(numbers, MOST_LISTED), numbers->len == 1 ? "is" : "are",
                  omission->name);
    }
    return sentences;
}
