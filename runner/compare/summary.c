// A comparison of two runs in words.
#include "runner/compare/comparison.h"

#include <math.h>

enum { MOST_LISTED = 6, MOST_DECIMALS = 9 };

const char *summary_percent(const Ratio *ratio) {
    double percent = 100 * (ratio->interval.value - 1);
    double decimals = fmax(1, -floor(log10(fabs(percent))));
    return record_format("%+.*f%%", (int)fmin(decimals, MOST_DECIMALS), percent);
}

static int largest_first(const void *a, const void *b, void *metric) {
    double x = fabs(log((*(CellChange *const *)a)->ratios[*(Metric *)metric].interval.value));
    double y = fabs(log((*(CellChange *const *)b)->ratios[*(Metric *)metric].interval.value));
    return (x < y) - (x > y);
}

static GPtrArray *cells_judged(const Comparison *comparison, Metric metric, Verdict verdict) {
    GPtrArray *cells = KEPT_LIST(comparison->side[AFTER], NULL);
    EACH (CellChange, cell, comparison->cells)
        if (cell->ratios[metric].verdict == verdict)
            g_ptr_array_add(cells, cell);
    return cells;
}

static const char *tell_moves(const char *heading, GPtrArray *cells, Metric metric) {
    g_autoptr(GPtrArray) moves = g_ptr_array_new();
    g_ptr_array_sort_with_data(cells, largest_first, &metric);
    EACH (CellChange, cell, cells)
        PROSE_ADD(moves, "%s (%s)", prose_cell(&cell->name),
                  summary_percent(&cell->ratios[metric]));
    return moves->len ? record_format(" %s: %s.", heading, prose_list(moves, MOST_LISTED)) : "";
}

static void tell_cells(GPtrArray *sentences, const Comparison *comparison, Metric metric) {
    bool is_timed = metric_table[metric].is_timed;
    GPtrArray *down = cells_judged(comparison, metric, is_timed ? VERDICT_FASTER : VERDICT_LOWER);
    GPtrArray *up = cells_judged(comparison, metric, is_timed ? VERDICT_SLOWER : VERDICT_HIGHER);
    GPtrArray *still = cells_judged(comparison, metric, is_timed ? VERDICT_UNCLEAR : VERDICT_SAME);
    GPtrArray *unsure = cells_judged(comparison, metric, VERDICT_TOO_FEW_TRIALS);
    unsigned moved = down->len + up->len;
    unsigned judged = moved + still->len;
    if (unsure->len)
        PROSE_ADD(sentences, "There are too few trials to tell a change in time from noise.");
    if (judged)
        PROSE_ADD(sentences, "In %s, %u of %u cell%s %s%s.%s%s", metric_table[metric].noun, moved,
                  judged, PLURAL(judged), is_timed ? "moved beyond noise" : "changed",
                  moved ? record_format(": %u down, %u up", down->len, up->len) : "",
                  tell_moves(is_timed ? "Slower" : "Up", up, metric),
                  tell_moves(is_timed ? "Faster" : "Down", down, metric));
}

// The mean of one case would only repeat its cell.
static void tell_means(GPtrArray *sentences, const Comparison *comparison, Metric metric) {
    EACH (EngineChange, change, comparison->engines) {
        const Ratio *mean = &change->means[metric];
        if (mean->cases > 1 && (mean->verdict == VERDICT_FASTER || mean->verdict == VERDICT_SLOWER))
            PROSE_ADD(sentences, "In the mean%s, %s is %s beyond noise (%s).",
                      mean->coverage ? record_format(" of %s", mean->coverage) : "", change->engine,
                      verdict_name(mean->verdict), summary_percent(mean));
    }
}

static void tell_edits(GPtrArray *sentences, const Comparison *comparison) {
    g_autoptr(GPtrArray) edited = g_ptr_array_new();
    EACH (CellChange, cell, comparison->cells) {
        bool is_compared = false;
        EACH_METRIC (metric, comparison->metrics)
            is_compared |= !cell->ratios[metric].gap;
        if (is_compared && match_is_edited(cell->cases))
            g_ptr_array_add(edited, cell);
    }
    if (edited->len)
        PROSE_ADD(sentences, "The program was edited, and gives the same output, in %s.",
                  prose_cells(comparison->cells, edited));
    EACH (IsaEdit, edit, comparison->isas)
        PROSE_ADD(sentences, "The ISA of %s differs: %s.", prose_list(edit->engines, MOST_LISTED),
                  isa_diff_summary(edit->lines));
}

GPtrArray *summary_findings(const Comparison *comparison) {
    static const Metric order[] = {METRIC_TIME, METRIC_STEPS, METRIC_CODE_BYTES};
    GPtrArray *sentences = KEPT_LIST(comparison->side[AFTER], NULL);
    for (const Metric *metric = order; metric < order + G_N_ELEMENTS(order); metric++)
        if (comparison->metrics >> *metric & 1) {
            tell_cells(sentences, comparison, *metric);
            tell_means(sentences, comparison, *metric);
        }
    if (!sentences->len)
        PROSE_ADD(sentences, "Nothing in these two runs can be compared.");
    else if (comparison->side[AFTER]->covers)
        PROSE_ADD(sentences, "The means do not keep groups apart: the later run has %s.",
                  comparison->side[AFTER]->covers);
    tell_edits(sentences, comparison);
    return sentences;
}

// The gap, with how the cell failed if it did. The later run has the say, unless it is ok.
static const char *explain_gap(const CellChange *cell, const char *gap) {
    const StoredCell *after = cell->side[AFTER];
    const StoredCell *worse = after && after->state != STATE_OK ? after : cell->side[BEFORE];
    return worse && worse->state == STATE_FAILED
               ? record_format("%s (%s)", gap, worse->record->status)
               : gap;
}

// The metrics that the cell lacks for this reason, as " of steps and time"; "" if that is all.
static const char *name_lacking(const Comparison *comparison, const CellChange *cell,
                                const char *why) {
    g_autoptr(GPtrArray) nouns = g_ptr_array_new();
    bool is_all = true;
    EACH_METRIC (metric, comparison->metrics) {
        const char *gap = cell->ratios[metric].gap;
        if (gap && g_str_equal(explain_gap(cell, gap), why))
            prose_add_once(nouns, metric_table[metric].noun);
        else
            is_all = false;
    }
    return is_all ? "" : record_format(" of %s", prose_list(nouns, SIZE_MAX));
}

// Cells share a sentence if they lack the same metrics for the same reason.
GPtrArray *summary_gaps(const Comparison *comparison) {
    g_autoptr(GPtrArray) reasons = groups_new();
    EACH (CellChange, cell, comparison->cells) {
        g_autoptr(GPtrArray) gaps = g_ptr_array_new();
        EACH_METRIC (metric, comparison->metrics)
            prose_add_once(gaps, cell->ratios[metric].gap);
        EACH (char, gap, gaps)
            groups_add(reasons, explain_gap(cell, gap), cell);
    }
    GPtrArray *sentences = KEPT_LIST(comparison->side[AFTER], NULL);
    EACH (Group, reason, reasons) {
        g_autoptr(GPtrArray) alike = groups_new();
        EACH (CellChange, cell, reason->members)
            groups_add(alike, name_lacking(comparison, cell, reason->name), cell);
        EACH (Group, lacking, alike)
            PROSE_ADD(sentences, "No comparison%s for %s: %s.", lacking->name,
                      prose_cells(comparison->cells, lacking->members), reason->name);
    }
    return sentences;
}
