// `vmduel compare`: what changed between two runs, in the set-up and in the results.
#include "runner/cli/format.h"
#include "runner/cli/results_view.h"
#include "runner/cli/store_options.h"
#include "runner/cli/table.h"
#include "runner/commands/commands.h"
#include "runner/results/changes.h"
#include "runner/store/runs.h"

#include <inttypes.h>
#include <math.h>

static char *fail_above;

static const GOptionEntry options[] = {
    {"fail-above", 0, 0, G_OPTION_ARG_FILENAME, (void *)&fail_above,
     "Exit with 1 if a cell's time or steps rose by more, or a cell broke", "PERCENT"},
    {0},
};

static void print_setup(const StoredRun *before, const StoredRun *after) {
    g_autoptr(json_t) changes = changes_in_setup(before, after);
    if (!json_array_size(changes)) {
        puts("The set-up is the same.\n");
        return;
    }
    g_autofree char *earlier = g_strdup_printf("run %" PRId64, before->id);
    g_autofree char *later = g_strdup_printf("run %" PRId64, after->id);
    g_autoptr(Table) table = table_new();
    table_column(table, ALIGN_LEFT, "set-up");
    table_column(table, ALIGN_LEFT, earlier);
    table_column(table, ALIGN_LEFT, later);
    FOR_EACH (change, changes) {
        const char *old = field_text(change, "before");
        const char *new = field_text(change, "after");
        table_cell(table, STYLE_PLAIN, "%s", field_text(change, "what"));
        table_cell(table, STYLE_PLAIN, "%s", old ? old : "-");
        table_cell(table, STYLE_PLAIN, "%s", new ? new : "-");
    }
    table_print(table);
    putchar('\n');
}

// In percent; NaN unless both cells have the figure.
static double growth(const CellPair *pair, const char *column) {
    if (!pair->change)
        return NAN;
    return 100 *
           (field_number(pair->after->row, column) / field_number(pair->before->row, column) - 1);
}

static void add_growth(Table *table, const CellPair *pair, const char *column) {
    double percent = growth(pair, column);
    if (isnan(percent) || percent == 0)
        table_cell(table, STYLE_DIM, "%s", percent == 0 ? "same" : "-");
    else
        table_cell(table, STYLE_PLAIN, "%+.2f%%", percent);
}

static void add_time(Table *table, const StoredCell *cell) {
    table_take(table, STYLE_PLAIN,
               cell->log_times ? format_duration(field_number(cell->row, "time_ns"))
                               : g_strdup("-"));
}

static void add_pair(Table *table, const StoredRun *after, const CellPair *pair) {
    table_take(table, STYLE_PLAIN, stored_run_case_label(after, pair->case_index));
    table_cell(table, STYLE_PLAIN, "%s", stored_run_engine_name(after, pair->engine));
    add_growth(table, pair, "code_bytes");
    add_growth(table, pair, "steps");
    add_time(table, pair->before);
    add_time(table, pair->after);
    table_take(table, STYLE_PLAIN, format_ratio(pair->change));
    if (pair->change)
        table_cell(table, results_view_verdict_style(pair->change), "%s",
                   field_text(pair->change, "verdict"));
    else
        table_cell(table, STYLE_BAD, "%.60s -> %.60s", field_text(pair->before->row, "status"),
                   field_text(pair->after->row, "status"));
}

static void print_cells(const StoredRun *after, const GArray *pairs) {
    static const char *const figures[] = {"code size", "steps", "before", "after"};
    g_autoptr(Table) table = table_new();
    table_column(table, ALIGN_LEFT, "workload");
    table_column(table, ALIGN_LEFT, "engine");
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        table_column(table, ALIGN_RIGHT, figures[i]);
    table_column(table, ALIGN_LEFT, "time [95%, with noise]");
    table_column(table, ALIGN_LEFT, "");
    unsigned faster = 0;
    unsigned slower = 0;
    for (unsigned i = 0; i < pairs->len; i++) {
        const CellPair *pair = &g_array_index(pairs, CellPair, i);
        add_pair(table, after, pair);
        faster += field_is(pair->change, "verdict", "faster");
        slower += field_is(pair->change, "verdict", "slower");
    }
    table_print(table);
    printf("\n%u of %u cells moved beyond noise: %u down, %u up.\n", faster + slower, pairs->len,
           faster, slower);
}

// A time counts if it is above the limit and noise cannot explain it away.
static bool has_regressed(const CellPair *pair, double limit) {
    if (!pair->change)
        return pair->before->log_times != NULL;
    return growth(pair, "steps") > limit ||
           (100 * (field_number(pair->change, "value") - 1) > limit &&
            !field_is(pair->change, "verdict", "no clear difference"));
}

static ExitStatus check_limit(const StoredRun *after, const GArray *pairs, double limit) {
    ExitStatus status = STATUS_DONE;
    for (unsigned i = 0; i < pairs->len; i++) {
        const CellPair *pair = &g_array_index(pairs, CellPair, i);
        if (!has_regressed(pair, limit))
            continue;
        g_autofree char *label = stored_run_case_label(after, pair->case_index);
        const char *engine = stored_run_engine_name(after, pair->engine);
        if (pair->change)
            terminal_error("%s on %s rose by more than %g%%", label, engine, limit);
        else
            terminal_error("%s on %s is no longer ok", label, engine);
        status = STATUS_FAILED;
    }
    return status;
}

static ExitStatus run(char **operands, GError **error) {
    double limit = 0;
    if (!parse_decimal("--fail-above", fail_above, 0, 1e6, &limit, error))
        return STATUS_USAGE;
    g_autoptr(Store) store = store_open(store_options_path(), STORE_EXISTING, error);
    if (!store)
        return STATUS_FAILED;
    store_begin(store, STORE_READ);
    g_autoptr(StoredRun) before = stored_run_load(store, runs_find(store, operands[0]), LOAD_TIMES);
    g_autoptr(StoredRun) after = stored_run_load(store, runs_find(store, operands[1]), LOAD_TIMES);
    if (!store_end(store, error))
        return STATUS_FAILED;

    print_setup(before, after);
    g_autoptr(GArray) pairs = changes_pair_cells(before, after);
    if (pairs->len == 0) {
        terminal_warning("the runs have no case on the same engine in common");
        return fail_above ? STATUS_FAILED : STATUS_DONE;
    }
    print_cells(after, pairs);
    return fail_above ? check_limit(after, pairs, limit) : STATUS_DONE;
}

const Command compare_command = {
    .name = "compare",
    .operands = "RUN RUN",
    .summary = "Show what changed from one run to another.",
    .examples = "  vmduel compare 3 4\n"
                "  vmduel compare 1 latest --fail-above 5\n",
    .options = options,
    .shared = SHARED_STORE,
    .fewest_operands = 2,
    .most_operands = 2,
    .run = run,
};
