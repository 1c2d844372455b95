// The tables that follow a listing.
#include "runner/explain/explanation.h"

#include "runner/cli/format.h"

typedef struct {
    const char *name;
    uint32_t instructions;
    ProfileEntry sum;
} Total;

static void add(Total *total, const char *name, const ProfileEntry *entry) {
    total->name = name;
    total->instructions++;
    total->sum.executions += entry->executions;
    total->sum.dispatches += entry->dispatches;
    total->sum.samples += entry->samples;
    for (Model model = 0; model < MODEL_COUNT; model++)
        total->sum.misses[model] += entry->misses[model];
}

static int by_executions(const void *left, const void *right) {
    const Total *a = left, *b = right;
    if (a->sum.executions != b->sum.executions)
        return a->sum.executions < b->sum.executions ? 1 : -1;
    return g_strcmp0(a->name, b->name);
}

static void print_totals(const Explanation *explanation, const char *kind, Total *totals,
                         uint32_t count) {
    qsort(totals, count, sizeof *totals, by_executions);
    g_autoptr(Table) table = table_new();
    table_column(table, ALIGN_LEFT, kind);
    table_column(table, ALIGN_RIGHT, "instructions");
    figures_add_columns(table, explanation, true);
    for (const Total *total = totals; total < totals + count; total++) {
        if (!total->instructions)
            continue;
        table_cell(table, STYLE_PLAIN, "%s", total->name);
        table_take(table, STYLE_PLAIN, format_count(total->instructions));
        figures_add_cells(table, explanation, &total->sum, true);
    }
    terminal_print(stdout, STYLE_BOLD, "%s by %s", explanation->label, kind);
    putchar('\n');
    table_print(table);
    putchar('\n');
}

void totals_print_profile(const Explanation *explanation) {
    const Bytecode *bytecode = explanation->executable->bytecode;
    g_autofree Total *rows = g_new0(Total, bytecode->isa->row_count);
    g_autofree Total *functions = g_new0(Total, bytecode->function_count);
    for (uint32_t i = 0; i < bytecode->instruction_count; i++) {
        const Row *row = bytecode->instructions[i].row;
        uint32_t function = bytecode->instructions[i].function;
        const ProfileEntry *entry = &explanation->profile->entries[i];
        add(&rows[row->index], row->name, entry);
        add(&functions[function], bytecode->functions[function].name, entry);
    }
    print_totals(explanation, "opcode", rows, bytecode->isa->row_count);
    print_totals(explanation, "function", functions, bytecode->function_count);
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
    put(grid, "code bytes", format_count(executable->bytecode->size));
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
