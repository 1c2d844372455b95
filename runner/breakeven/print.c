// Prints what was measured on one expression.
#include "runner/breakeven/curves.h"
#include "runner/cli/format.h"
#include "runner/cli/table.h"
#include "runner/results/analysis.h"

#include <math.h>

static void add_breakeven(Table *table, Breakeven breakeven) {
    table_take(table, STYLE_PLAIN,
               isnan(breakeven.rows) ? g_strdup(breakeven.gap ? breakeven.gap : "")
                                     : format_count((uint64_t)breakeven.rows));
}

static void add_row(Table *table, const Curve *curve) {
    if (breakeven_adapts(curve->evaluator->name))
        return;
    const char *name = curve->evaluator->name;
    const char *engine = curve->evaluator->engine;
    if (engine && !g_str_equal(engine, name))
        table_cell(table, STYLE_PLAIN, "%s (%s)", name, engine);
    else
        table_cell(table, STYLE_PLAIN, "%s", name);
    table_cell(table, STYLE_PLAIN, "%.2f", 1e3 / curve->row_ns);
    table_take(table, STYLE_PLAIN, format_duration(curve->prepare_ns));
    if (isnan(curve->steps_per_row))
        table_cell(table, STYLE_DIM, "-");
    else
        table_cell(table, STYLE_PLAIN, "%.*f", curve->steps_per_row < 1 ? 3 : 1,
                   curve->steps_per_row);
    table_take(table, STYLE_DIM, format_count(curve->points[curve->point_count - 1].rows));
    table_cell(table, STYLE_PLAIN, "%s", curve->against ? curve->against->name : "");
    add_breakeven(table, breakeven_predicted(curve->against, curve->predicted_rows));
    add_breakeven(table, breakeven_observed(curve->against, curve->observed_rows));
}

void curves_print(const Curve curves[EVALUATOR_COUNT], const Formula *formula) {
    terminal_print(stdout, STYLE_BOLD, "%u node%s", formula->nodes, formula->nodes == 1 ? "" : "s");
    g_autoptr(Table) table = table_new();
    table_column(table, ALIGN_LEFT, "evaluator");
    table_columns(table, ALIGN_RIGHT, "M rows/s", "prepare", "steps/row", "rows up to");
    table_column(table, ALIGN_LEFT, "overtakes");
    table_columns(table, ALIGN_RIGHT, "predicted at", "observed at");
    for (EvaluatorKind kind = 0; kind < EVALUATOR_COUNT; kind++)
        if (curves[kind].evaluator)
            add_row(table, &curves[kind]);
    printf("\n");
    table_print(table);

    printf("Register bytecode runs %.1f times as fast as SQLite.\n",
           curves[EVALUATOR_SQLITE].row_ns / curves[EVALUATOR_REGISTER].row_ns);
    uint32_t rows = 0;
    double regret = curves_auto_regret(curves, &rows);
    g_autofree char *count = format_count(rows);
    if (!isnan(regret))
        printf("At worst, auto takes %.2f times as long as the better of register and jit "
               "(rows: %s).\n",
               regret, count);
    printf("\n");
    (void)fflush(stdout);
}
