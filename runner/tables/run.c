#include "runner/tables/run.h"

#include "runner/cli/format.h"
#include "runner/results/findings.h"

#include <inttypes.h>
#include <math.h>

// As many columns as fit across a page.
enum { TIMED_ENGINES = 3, COUNTED_ENGINES = 6, MOST_LISTED = 8 };

typedef struct {
    const char *key;
    const char *heading, *title;
    const char *group, *figure; // where a result keeps it; the group may be NULL
} MetricView;

static const MetricView metrics[] = {
    {"time", "time [95%]", "Time, with 95% intervals", NULL, "time_ns"},
    {"steps", "steps", "Steps", NULL, "steps"},
    {"code_bytes", "code size", "Code size", NULL, "code_bytes"},
    {"branch_misses", "misses (measured)", "Measured branch mispredictions", NULL, "branch_misses"},
    {"ittage", "misses (modelled, ittage)", "Modelled mispredictions of dispatches (ittage)",
     "modelled_misses", "ittage"},
    {"btb", "misses (modelled, btb)", "Modelled mispredictions of dispatches (btb)",
     "modelled_misses", "btb"},
};

typedef struct {
    const json_t *run, *results, *summary;
    const json_t *ratios; // for each result, by metric: a ratio, or why it has none
    const char *baseline;
} Results;

static bool is_time(const MetricView *metric) {
    return g_str_equal(metric->key, "time");
}

static double figure_of(const json_t *result, const MetricView *metric) {
    return field_number(metric->group ? json_object_get(result, metric->group) : result,
                        metric->figure);
}

static bool is_recorded(const Results *all, const MetricView *metric) {
    FOR_EACH (result, all->results)
        if (!isnan(figure_of(result, metric)))
            return true;
    return is_time(metric);
}

static void add_mean(Sheet *sheet, const json_t *means, const MetricView *metric) {
    const char *reason = field_text(json_object_get(means, "missing"), metric->key);
    sheet_take(sheet, STYLE_PLAIN,
               reason ? g_strdup(reason) : format_ratio(json_object_get(means, metric->key)));
}

static void note_coverage(Sheet *sheet, const Results *all) {
    g_autoptr(json_t) workloads = json_object();
    const json_t *cases = json_object_get(all->run, "cases");
    FOR_EACH (entry, cases)
        json_object_set_new(workloads, field_text(entry, "workload"), json_true());
    size_t count = json_object_size(workloads);
    sheet_note(sheet,
               "Lower is better. Each mean covers the run's %zu workload%s (%zu case%s), unless "
               "parentheses say how much of the run it covers.",
               count, count == 1 ? "" : "s", json_array_size(cases),
               json_array_size(cases) == 1 ? "" : "s");
    bool has_partial = false;
    FOR_EACH (means, all->summary)
        has_partial |= json_is_true(json_object_get(json_object_get(means, "time"), "partial"));
    if (has_partial)
        sheet_note(sheet, "An incomplete mean lacks a case that another engine finished, and must "
                          "not be set against other means.");
}

// Cells that failed in the same way share a sentence.
static void note_failures(Sheet *sheet, const Results *all) {
    g_autoptr(json_t) by_status = json_object();
    FOR_EACH (result, all->results)
        if (!field_is(result, "status", "ok"))
            json_array_append(field_array(by_status, field_text(result, "status")
                                                         ? field_text(result, "status")
                                                         : "incomplete"),
                              result);
    const char *status = NULL;
    json_t *results = NULL;
    json_object_foreach (by_status, status, results) {
        g_autofree char *names = findings_name_cells(all->results, results);
        sheet_note(sheet, "No figures for %s: %s.", names, status);
    }
}

static void add_means(GPtrArray *sheets, const Results *all) {
    Sheet *sheet =
        sheets_add(sheets, "Geometric means over the workloads, relative to %s", all->baseline);
    sheet_column(sheet, ALIGN_LEFT, "engine");
    for (const MetricView *metric = metrics; metric < metrics + G_N_ELEMENTS(metrics); metric++) {
        if (is_recorded(all, metric))
            sheet_column(sheet, is_time(metric) ? ALIGN_LEFT : ALIGN_RIGHT, metric->heading);
        if (is_time(metric))
            sheet_column(sheet, ALIGN_LEFT, "verdict");
    }
    FOR_EACH (means, all->summary) {
        sheet_cell(sheet, STYLE_PLAIN, "%s", field_text(means, "engine"));
        for (const MetricView *metric = metrics; metric < metrics + G_N_ELEMENTS(metrics);
             metric++) {
            const char *verdict = field_text(json_object_get(means, metric->key), "verdict");
            if (is_recorded(all, metric))
                add_mean(sheet, means, metric);
            if (is_time(metric))
                sheet_cell(sheet, STYLE_PLAIN, "%s", verdict ? verdict : "-");
        }
    }
    note_coverage(sheet, all);
    sheet_note(
        sheet,
        "The intervals of time speak only of these programs. Misses are branch "
        "mispredictions; modelled ones come from a simulated predictor, not from the processor.");
    note_failures(sheet, all);
}

// The baseline's own figure says more than its ratio of 1, and any figure more than none.
static void add_result(Sheet *sheet, const Results *all, size_t index, const MetricView *metric) {
    const json_t *result = json_array_get(all->results, index);
    const json_t *ratio = json_object_get(json_array_get(all->ratios, index), metric->key);
    double figure = figure_of(result, metric);
    if (json_is_object(ratio) && !field_is(result, "engine", all->baseline)) {
        sheet_take(sheet, STYLE_PLAIN, format_ratio(ratio));
    } else if (isnan(figure)) {
        sheet_cell(sheet, STYLE_PLAIN, "%s", json_string_value(ratio));
    } else if (is_time(metric)) {
        sheet_duration(sheet, figure);
    } else {
        g_autofree char *count = format_count(llround(figure));
        sheet_cell(sheet, STYLE_PLAIN, "%s%s", count,
                   g_str_equal(metric->key, "code_bytes") ? " B" : "");
    }
}

// `engines` holds indices of the run's engines.
static void add_workloads(GPtrArray *sheets, const Results *all, const MetricView *metric,
                          const size_t *engines, size_t count) {
    Sheet *sheet = sheets_add(sheets, "%s: %s's own figure, and the others relative to it",
                              metric->title, all->baseline);
    sheet_column(sheet, ALIGN_LEFT, "workload");
    for (size_t i = 0; i < count; i++)
        sheet_column(sheet, ALIGN_RIGHT,
                     field_text(json_array_get(all->summary, engines[i]), "engine"));
    bool lacks_baseline = false;
    FOR_EACH (entry, json_object_get(all->run, "cases")) {
        size_t first = entry_index * json_array_size(all->summary);
        sheet_cell(sheet, STYLE_PLAIN, "%s/%s", field_text(entry, "workload"),
                   field_text(entry, "case"));
        for (size_t i = 0; i < count; i++)
            add_result(sheet, all, first + engines[i], metric);
        lacks_baseline |=
            field_text(json_array_get(all->ratios, first + engines[0]), metric->key) != NULL;
    }
    sheet->total_row = sheet_row_count(sheet);
    sheet_cell(sheet, STYLE_PLAIN, "geometric mean");
    for (size_t i = 0; i < count; i++)
        add_mean(sheet, json_array_get(all->summary, engines[i]), metric);
    if (lacks_baseline && count > 1)
        sheet_note(sheet, "Where %s gives nothing to divide by, each engine's own figure is shown.",
                   all->baseline);
}

// Each table has the baseline, and as many of the other engines as fit.
static void add_metric(GPtrArray *sheets, const Results *all, const MetricView *metric) {
    size_t engines[1 + COUNTED_ENGINES] = {0};
    size_t most = 1 + (is_time(metric) ? TIMED_ENGINES : COUNTED_ENGINES);
    size_t count = 1;
    FOR_EACH (means, all->summary)
        if (field_is(means, "engine", all->baseline))
            engines[0] = means_index;
    for (size_t engine = 0; engine < json_array_size(all->summary); engine++) {
        if (engine == engines[0])
            continue;
        if (count == most) {
            add_workloads(sheets, all, metric, engines, count);
            count = 1;
        }
        engines[count++] = engine;
    }
    add_workloads(sheets, all, metric, engines, count);
}

static void add_rows(Sheet *sheet, const json_t *evaluation, const char *key, const char *gap_key) {
    double rows = field_number(evaluation, key);
    const char *gap = field_text(evaluation, gap_key);
    sheet_take(sheet, STYLE_PLAIN,
               isnan(rows) ? g_strdup(gap ? gap : "-") : format_count(llround(rows)));
}

static void add_breakeven(GPtrArray *sheets, const json_t *evaluations) {
    static const char *const figures[] = {"preparation", "time for a row", "predicted rows",
                                          "observed rows"};
    Sheet *sheet = sheets_add(sheets, "The rows after which an evaluator's preparation has paid");
    sheet_column(sheet, ALIGN_RIGHT, "nodes");
    sheet_column(sheet, ALIGN_LEFT, "evaluator");
    sheet_column(sheet, ALIGN_LEFT, "against");
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        sheet_column(sheet, ALIGN_RIGHT, figures[i]);
    FOR_EACH (one, evaluations) {
        const char *engine = field_text(one, "engine");
        bool is_named = engine && !field_is(one, "evaluator", engine);
        sheet_cell(sheet, STYLE_PLAIN, "%" PRId64, field_integer(one, "nodes"));
        sheet_cell(sheet, STYLE_PLAIN, "%s%s%s", field_text(one, "evaluator"), is_named ? ", " : "",
                   is_named ? engine : "");
        sheet_cell(sheet, STYLE_PLAIN, "%s",
                   field_text(one, "against") ? field_text(one, "against") : "-");
        sheet_duration(sheet, field_number(one, "prepare_ns"));
        sheet_duration(sheet, field_number(one, "row_ns"));
        add_rows(sheet, one, "predicted_rows", "predicted_gap");
        add_rows(sheet, one, "observed_rows", "observed_gap");
    }
}

static char *list_distinct(const json_t *rows, const char *key) {
    g_autoptr(json_t) seen = json_object();
    g_autoptr(json_t) texts = json_array();
    FOR_EACH (row, rows) {
        const char *text = field_text(row, key);
        if (text && !json_object_get(seen, text)) {
            json_object_set_new(seen, text, json_true());
            json_array_append_new(texts, json_string(text));
        }
    }
    return values_list(texts, MOST_LISTED);
}

static void add_conditions(GPtrArray *sheets, const json_t *run) {
    Sheet *sheet = sheets_add(sheets, "How run %" PRId64 " was measured", field_integer(run, "id"));
    g_autofree char *processors = list_distinct(json_object_get(run, "hosts"), "processor");
    g_autofree char *compilers = list_distinct(json_object_get(run, "engines"), "compiler");
    const json_t *noise = json_object_get(run, "noise_floor");
    int64_t trials = field_integer(json_object_get(run, "settings"), "trials");
    sheet_note(sheet, "By vmduel %s on %s, on %.10s, with: %s", field_text(run, "version"),
               processors, field_text(run, "started"), field_text(run, "command"));
    if (trials)
        sheet_note(sheet, "Trials of each cell: %" PRId64 ".", trials);
    if (*compilers)
        sheet_note(sheet, "Built with %s.", compilers);
    if (json_is_object(noise))
        sheet_note(sheet,
                   "Noise floor: %s against itself differs by %.1f%%, and at worst by %.1f%%.",
                   field_text(noise, "engine"), 100 * field_number(noise, "typical"),
                   100 * field_number(noise, "worst"));
    if (!field_is(run, "note", ""))
        sheet_note(sheet, "Note: %s", field_text(run, "note"));
    FOR_EACH (doubt, json_object_get(run, "doubts"))
        sheet_note(sheet, "%s", json_string_value(doubt));
}

GPtrArray *sheets_of_run(const json_t *document) {
    const json_t *run = json_object_get(document, "run");
    Results all = {.run = run,
                   .results = json_object_get(document, "results"),
                   .summary = json_object_get(run, "summary"),
                   .baseline = field_text(run, "baseline")};
    GPtrArray *sheets = sheets_new();
    if (json_array_size(all.results)) {
        all.ratios = json_object_get(
            json_object_get(json_object_get(document, "baselines"), all.baseline), "cells");
        add_means(sheets, &all);
        for (size_t i = 0; i < G_N_ELEMENTS(metrics); i++)
            if (is_recorded(&all, &metrics[i]))
                add_metric(sheets, &all, &metrics[i]);
    }
    if (json_array_size(json_object_get(run, "breakeven")))
        add_breakeven(sheets, json_object_get(run, "breakeven"));
    add_conditions(sheets, run);
    return sheets;
}
