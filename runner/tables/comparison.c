// A comparison of two runs as tables.
#include "runner/tables/figures.h"

#include <inttypes.h>

static const char *run_name(const Comparison *comparison, Side side) {
    return record_format("run %" PRId64, comparison->side[side]->record->id);
}

static void add_setup(GPtrArray *tables, const Comparison *comparison) {
    Table *table = tables_add(tables, "What differs in the set-up");
    table_columns(table, ALIGN_LEFT, "set-up", run_name(comparison, BEFORE),
                  run_name(comparison, AFTER));
    EACH (SetupChange, change, comparison->setup) {
        table_text(table, change->what);
        table_text(table, change->side[BEFORE]);
        table_text(table, change->side[AFTER]);
    }
}

// A changed line takes a row for each of its definitions.
static void add_isa_edit(GPtrArray *tables, const IsaEdit *edit) {
    Table *table = tables_add(tables, "The ISA of %s: %s", prose_list(edit->engines, SIZE_MAX),
                              isa_diff_summary(edit->lines));
    table_columns(table, ALIGN_LEFT, "change", "of a", "name", "definition");
    EACH (IsaLine, line, edit->lines)
        for (Side side = 0; side < SIDES; side++) {
            if (!line->side[side])
                continue;
            table_cell(table, STYLE_PLAIN, "%s%s", line->change,
                       !IN_BOTH(line)   ? ""
                       : side == BEFORE ? " from"
                                        : " to");
            table_text(table, line->sort);
            table_text(table, line->name);
            table_text(table, line->side[side]);
        }
}

// An exact figure reads best as a percentage, and a time as a ratio with its interval and verdict.
static void add_change_columns(Table *table, Metric metric) {
    if (metric_table[metric].is_timed)
        table_columns(table, ALIGN_LEFT, "time [95%, with noise]", "");
    else
        table_column(table, ALIGN_RIGHT, metric_table[metric].noun);
}

static void add_change(Table *table, Metric metric, Ratio ratio) {
    if (metric_table[metric].is_timed) {
        add_ratio(table, STYLE_PLAIN, ratio);
        table_cell(table, ratio.gap ? STYLE_BAD : verdict_style(ratio.verdict), "%s",
                   ratio.gap ? ratio.gap : verdict_name(ratio.verdict));
    } else if (ratio.gap) {
        table_cell(table, STYLE_DIM, "-");
    } else {
        bool is_same = ratio.interval.value == 1;
        table_cell(table, is_same ? STYLE_DIM : STYLE_PLAIN, "%s%s",
                   is_same ? "same" : summary_percent(&ratio),
                   ratio.coverage ? record_format(" (%s)", ratio.coverage) : "");
    }
}

static Table *add_table(GPtrArray *tables, const Comparison *comparison, const char *manner) {
    return tables_add(tables, "Run %" PRId64 " against %s, %s", comparison->side[AFTER]->record->id,
                      run_name(comparison, BEFORE), manner);
}

static void add_cells(GPtrArray *tables, const Comparison *comparison) {
    Table *table = add_table(tables, comparison, "cell by cell");
    table_columns(table, ALIGN_LEFT, "workload", "engine");
    EACH_METRIC (metric, comparison->metrics) {
        if (metric_table[metric].is_timed)
            table_columns(table, ALIGN_RIGHT, run_name(comparison, BEFORE),
                          run_name(comparison, AFTER));
        add_change_columns(table, metric);
    }
    EACH (CellChange, cell, comparison->cells) {
        add_names(table, cell->name);
        EACH_METRIC (metric, comparison->metrics) {
            for (Side side = 0; side < SIDES && metric_table[metric].is_timed; side++)
                add_duration(table, metric_figure(metric, cell->side[side]));
            add_change(table, metric, cell->ratios[metric]);
        }
    }
    add_notes(table, summary_gaps(comparison));
}

static void add_means(GPtrArray *tables, const Comparison *comparison) {
    Table *table = add_table(tables, comparison, "in geometric means over the workloads");
    table_column(table, ALIGN_LEFT, "engine");
    EACH_METRIC (metric, comparison->metrics)
        add_change_columns(table, metric);
    EACH (EngineChange, change, comparison->engines) {
        table_text(table, change->engine);
        EACH_METRIC (metric, comparison->metrics)
            add_change(table, metric, change->means[metric]);
    }
    table_note(table, "A mean covers every case of both runs, unless it says how many.");
}

GPtrArray *tables_of_comparison(const Comparison *comparison) {
    GPtrArray *tables = KEPT_LIST(comparison->side[AFTER], (GDestroyNotify)table_free);
    if (comparison->setup->len)
        add_setup(tables, comparison);
    EACH (IsaEdit, edit, comparison->isas)
        if (edit->lines->len)
            add_isa_edit(tables, edit);
    if (comparison->cells->len) {
        add_cells(tables, comparison);
        add_means(tables, comparison);
    }
    Table *findings = tables_add(tables, "What moved");
    if (!comparison->setup->len)
        table_note(findings, "The set-up is the same.");
    add_notes(findings, summary_findings(comparison));
    return tables;
}
