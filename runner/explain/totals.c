// The tables that follow a listing.
#include "runner/explain/explanation.h"

#include "runner/cli/format.h"
#include "support/text.h"

enum { LEADING_ROWS = 20 };

typedef struct {
    const char *name;
    uint32_t instructions;
    ProfileEntry sum;
} Total;

static int greatest_first(const void *left, const void *right) {
    const Total *a = left, *b = right;
    if (a->sum.dispatches != b->sum.dispatches)
        return a->sum.dispatches < b->sum.dispatches ? 1 : -1;
    if (a->sum.executions != b->sum.executions)
        return a->sum.executions < b->sum.executions ? 1 : -1;
    if (a->instructions != b->instructions)
        return a->instructions < b->instructions ? 1 : -1;
    return g_strcmp0(a->name, b->name);
}

static void add_total(Table *table, const Explanation *explanation, Style style,
                      const Total *total) {
    table_take(table, style, text_clip(total->name, NAME_WIDTH));
    table_take(table, STYLE_PLAIN, format_count(total->instructions));
    figures_add_cells(table, explanation, &total->sum, true);
}

// Those that neither lead nor are wanted share one last row.
static void print_totals(const Explanation *explanation, const char *kind, Total *totals,
                         uint32_t count, uint32_t leading, Wanted wanted) {
    qsort(totals, count, sizeof *totals, greatest_first);
    g_autofree char *caption = g_strdup_printf("%s by %s", explanation->label, kind);
    g_autoptr(Table) table = table_set_caption(table_new(), caption);
    table_column(table, ALIGN_LEFT, kind);
    table_column(table, ALIGN_RIGHT, "instructions");
    figures_add_columns(table, explanation, true);
    Total rest = {0};
    uint32_t others = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (wanted.all || i < leading || wanted_by_name(wanted, totals[i].name)) {
            add_total(table, explanation, STYLE_PLAIN, &totals[i]);
        } else {
            others++;
            rest.instructions += totals[i].instructions;
            profile_entry_add(&rest.sum, &totals[i].sum);
        }
    }
    g_autofree char *number = format_count(others);
    g_autofree char *name = g_strdup_printf("(%s more)", number);
    rest.name = name;
    if (others)
        add_total(table, explanation, STYLE_DIM, &rest);
    table_print(table);
    putchar('\n');
}

void totals_print_opcodes(const Explanation *explanation, Wanted wanted) {
    const GPtrArray *rows = explanation->profile->rows;
    g_autofree Total *totals = g_new(Total, rows->len);
    uint32_t ran = 0;
    for (guint i = 0; i < rows->len; i++) {
        const RowProfile *row = rows->pdata[i];
        totals[i] = (Total){row->name, row->instructions, row->sum};
        ran += row->sum.executions > 0;
    }
    print_totals(explanation, "opcode", totals, rows->len, MAX(ran, LEADING_ROWS),
                 (Wanted){.all = wanted.all});
}

void totals_print_functions(const Explanation *explanation, Wanted wanted) {
    const Bytecode *bytecode = explanation->executable->bytecode;
    g_autofree Total *totals = g_new(Total, bytecode->function_count);
    for (uint32_t i = 0; i < bytecode->function_count; i++)
        totals[i] =
            (Total){bytecode->functions[i].name, .instructions = bytecode->functions[i].count};
    for (uint32_t i = 0; explanation->profile && i < bytecode->instruction_count; i++)
        profile_entry_add(&totals[bytecode->instructions[i].function].sum,
                          &explanation->profile->entries[i]);
    print_totals(explanation, "function", totals, bytecode->function_count, LEADING_ROWS, wanted);
}

// Rows of named figures, in order of first mention, with a cell for each engine.
typedef struct {
    GPtrArray *names;
    GPtrArray *cells; // row by row; NULL where an engine lacks the figure
    unsigned engine, engine_count;
} Grid;

static void put(Grid *grid, const char *name, char *text) {
    unsigned row = grid->names->len;
    if (!g_ptr_array_find_with_equal_func(grid->names, name, g_str_equal, &row)) {
        g_ptr_array_add(grid->names, (char *)name);
        g_ptr_array_set_size(grid->cells, (int)(grid->names->len * grid->engine_count));
    }
    grid->cells->pdata[row * grid->engine_count + grid->engine] = text;
}

// Each filler's rows stand together.
typedef void Filler(Grid *grid, const Explanation *explanation);

static void print_grid(const char *heading, const Explanation *const *explanations, unsigned count,
                       Filler *const *fillers) {
    g_autoptr(GPtrArray) names = g_ptr_array_new(), cells = g_ptr_array_new();
    Grid grid = {names, cells, 0, count};
    for (; *fillers; fillers++)
        for (grid.engine = 0; grid.engine < count; grid.engine++)
            (*fillers)(&grid, explanations[grid.engine]);
    if (!names->len)
        return;
    g_autoptr(Table) table = table_new();
    table_column(table, ALIGN_LEFT, heading);
    for (unsigned i = 0; i < count; i++)
        table_column(table, ALIGN_RIGHT, explanations[i]->label);
    for (unsigned row = 0; row < names->len; row++) {
        table_cell(table, STYLE_PLAIN, "%s", (char *)names->pdata[row]);
        for (unsigned i = 0; i < count; i++)
            table_take(table, STYLE_PLAIN, cells->pdata[row * count + i] ?: g_strdup("-"));
    }
    table_print(table);
}

static void put_phases(Grid *grid, const Explanation *explanation) {
    const Phases *phases = &explanation->executable->phases;
    for (unsigned i = 0; i < phases->count; i++)
        put(grid, phases->items[i].name, format_duration((double)phases->items[i].nanoseconds));
}

static void put_phase_total(Grid *grid, const Explanation *explanation) {
    put(grid, "total", format_duration((double)phases_total(&explanation->executable->phases)));
}

void totals_print_phases(const Explanation *const *explanations, unsigned count) {
    print_grid("compiler phase", explanations, count,
               (Filler *const[]){put_phases, put_phase_total, NULL});
    putchar('\n');
}

static void put_sizes(Grid *grid, const Explanation *explanation) {
    const Executable *executable = explanation->executable;
    if (!executable->bytecode)
        return;
    put(grid, "functions", format_count(executable->bytecode->function_count));
    put(grid, "instructions", format_count(executable->bytecode->instruction_count));
    put(grid, "code bytes", format_count(bytecode_total_size(executable->bytecode)));
    if (executable->loaded_bytes)
        put(grid, "loaded bytes", format_count(executable->loaded_bytes));
}

static void put_counts(Grid *grid, const Explanation *explanation) {
    const Profile *profile = explanation->profile;
    if (!profile)
        return;
    put(grid, "steps", format_count(profile->counts.steps));
    put(grid, "  work", format_count(profile->counts.work_steps));
    put(grid, "  data movement", format_count(profile->counts.movement_steps));
    put(grid, "  control", format_count(profile->counts.control_steps));
    put(grid, "calls", format_count(profile->counts.calls));
    put(grid, "loads", format_count(profile->counts.loads));
    put(grid, "stores", format_count(profile->counts.stores));
    put(grid, "guest branches", format_count(profile->counts.branches));
    put(grid, "dispatch misses, ittage model", format_count(profile->counts.ittage_misses));
    put(grid, "dispatch misses, btb model", format_count(profile->counts.btb_misses));
    put(grid, "branch misses, ittage model", format_count(profile->counts.ittage_branch_misses));
    put(grid, "branch misses, btb model", format_count(profile->counts.btb_branch_misses));
    put(grid, "time samples", format_count(explanation->samples));
}

static void put_time(Grid *grid, const Explanation *explanation) {
    if (explanation->has_run)
        put(grid, "time of one run", format_duration((double)explanation->run_nanoseconds));
}

void totals_print_summary(const Explanation *const *explanations, unsigned count) {
    print_grid("summary", explanations, count,
               (Filler *const[]){put_sizes, put_counts, put_time, NULL});
}
