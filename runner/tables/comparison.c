#include "runner/tables/comparison.h"

#include "runner/cli/format.h"
#include "runner/results/findings.h"
#include "runner/tables/results_view.h"

#include <inttypes.h>

static void add_run_columns(Sheet *sheet, const json_t *changes, Alignment alignment) {
    g_autofree char *before = g_strdup_printf("run %" PRId64, field_integer(changes, "before"));
    g_autofree char *after = g_strdup_printf("run %" PRId64, field_integer(changes, "after"));
    sheet_column(sheet, alignment, before);
    sheet_column(sheet, alignment, after);
}

static void add_text(Sheet *sheet, const json_t *object, const char *key) {
    sheet_cell(sheet, STYLE_PLAIN, "%s", field_text(object, key) ? field_text(object, key) : "-");
}

static void add_setup(GPtrArray *sheets, const json_t *changes) {
    const json_t *setup = json_object_get(changes, "setup");
    if (!json_array_size(setup))
        return;
    Sheet *sheet = sheets_add(sheets, "What differs in the set-up");
    sheet_column(sheet, ALIGN_LEFT, "set-up");
    add_run_columns(sheet, changes, ALIGN_LEFT);
    FOR_EACH (change, setup) {
        add_text(sheet, change, "what");
        add_text(sheet, change, "before");
        add_text(sheet, change, "after");
    }
}

static void add_isa_line(Sheet *sheet, const json_t *line, const char *change, const char *side) {
    sheet_cell(sheet, STYLE_PLAIN, "%s", change);
    add_text(sheet, line, "sort");
    add_text(sheet, line, "name");
    add_text(sheet, line, side);
}

static void add_isa_edit(GPtrArray *sheets, const json_t *edit) {
    static const char *const headings[] = {"change", "of a", "name", "definition"};
    if (!json_array_size(json_object_get(edit, "lines")))
        return;
    g_autofree char *engines = values_list(json_object_get(edit, "engines"), SIZE_MAX);
    Sheet *sheet = sheets_add(sheets, "The ISA of %s: %s", engines, field_text(edit, "summary"));
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        sheet_column(sheet, ALIGN_LEFT, headings[i]);
    FOR_EACH (line, json_object_get(edit, "lines")) {
        if (field_is(line, "change", "changed")) {
            add_isa_line(sheet, line, "changed from", "before");
            add_isa_line(sheet, line, "changed to", "after");
        } else {
            add_isa_line(sheet, line, field_text(line, "change"),
                         field_text(line, "after") ? "after" : "before");
        }
    }
}

static bool is_time(const json_t *metric) {
    return g_str_equal(json_string_value(metric), "time");
}

// An exact figure reads best as a percentage, and a time as a ratio with its interval and verdict.
static void add_ratio_columns(Sheet *sheet, const json_t *metric) {
    if (!is_time(metric)) {
        sheet_column(sheet, ALIGN_RIGHT, findings_metric_noun(json_string_value(metric)));
        return;
    }
    sheet_column(sheet, ALIGN_LEFT, "time [95%, with noise]");
    sheet_column(sheet, ALIGN_LEFT, "");
}

static void add_ratio(Sheet *sheet, const json_t *metric, const json_t *ratio, const char *gap) {
    const char *verdict = field_text(ratio, "verdict");
    const char *coverage = field_text(ratio, "coverage");
    if (is_time(metric)) {
        sheet_take(sheet, STYLE_PLAIN, format_ratio(ratio));
        sheet_cell(sheet, verdict ? results_view_verdict_style(ratio) : STYLE_BAD, "%s",
                   verdict ? verdict : gap);
    } else if (verdict) {
        bool is_same = field_number(ratio, "value") == 1;
        g_autofree char *change = is_same ? g_strdup("same") : findings_percent(ratio);
        sheet_cell(sheet, is_same ? STYLE_DIM : STYLE_PLAIN, "%s%s%s%s", change,
                   coverage ? " (" : "", coverage ? coverage : "", coverage ? ")" : "");
    } else {
        sheet_cell(sheet, STYLE_DIM, "-");
    }
}

static void add_cells(GPtrArray *sheets, const json_t *changes) {
    const json_t *metrics = json_object_get(changes, "metrics");
    Sheet *sheet = sheets_add(sheets, "Run %" PRId64 " against run %" PRId64 ", cell by cell",
                              field_integer(changes, "after"), field_integer(changes, "before"));
    sheet_column(sheet, ALIGN_LEFT, "workload");
    sheet_column(sheet, ALIGN_LEFT, "engine");
    FOR_EACH (metric, metrics) {
        if (is_time(metric))
            add_run_columns(sheet, changes, ALIGN_RIGHT);
        add_ratio_columns(sheet, metric);
    }
    FOR_EACH (cell, json_object_get(changes, "cells")) {
        sheet_cell(sheet, STYLE_PLAIN, "%s/%s", field_text(cell, "workload"),
                   field_text(cell, "case"));
        add_text(sheet, cell, "engine");
        FOR_EACH (metric, metrics) {
            const json_t *figures = json_object_get(cell, json_string_value(metric));
            if (is_time(metric)) {
                sheet_duration(sheet, field_number(figures, "before"));
                sheet_duration(sheet, field_number(figures, "after"));
            }
            add_ratio(sheet, metric, json_object_get(figures, "ratio"), field_text(figures, "gap"));
        }
    }
    FOR_EACH (gap, json_object_get(changes, "gaps"))
        sheet_note(sheet, "%s", json_string_value(gap));
}

static void add_means(GPtrArray *sheets, const json_t *changes) {
    const json_t *metrics = json_object_get(changes, "metrics");
    Sheet *sheet = sheets_add(
        sheets, "Run %" PRId64 " against run %" PRId64 ", in geometric means over the workloads",
        field_integer(changes, "after"), field_integer(changes, "before"));
    sheet_column(sheet, ALIGN_LEFT, "engine");
    FOR_EACH (metric, metrics)
        add_ratio_columns(sheet, metric);
    FOR_EACH (means, json_object_get(changes, "means")) {
        add_text(sheet, means, "engine");
        FOR_EACH (metric, metrics)
            add_ratio(sheet, metric, json_object_get(means, json_string_value(metric)),
                      "not compared");
    }
    sheet_note(sheet, "A mean covers every case of both runs, unless it says how many.");
}

GPtrArray *sheets_of_comparison(const json_t *changes) {
    GPtrArray *sheets = sheets_new();
    add_setup(sheets, changes);
    FOR_EACH (edit, json_object_get(changes, "isas"))
        add_isa_edit(sheets, edit);
    if (json_array_size(json_object_get(changes, "cells"))) {
        add_cells(sheets, changes);
        add_means(sheets, changes);
    }
    Sheet *findings = sheets_add(sheets, "What moved");
    if (!json_array_size(json_object_get(changes, "setup")))
        sheet_note(findings, "The set-up is the same.");
    FOR_EACH (finding, json_object_get(changes, "findings"))
        sheet_note(findings, "%s", json_string_value(finding));
    return sheets;
}
