// Lists bytecode beside its source: one engine's in full, or several side by side.
#include "runner/explain/explanation.h"

#include "runner/cli/format.h"
#include "runner/measure/excerpt.h"
#include "support/text.h"

enum { LOOK_AHEAD = 64 };

// The size of an excerpt.
enum { MOST_FUNCTIONS = 10, MOST_INSTRUCTIONS = 2000 };

// One engine's place in the function being listed.
typedef struct {
    const Explanation *explanation;
    const Bytecode *bytecode;
    Excerpt excerpt;
    uint32_t *lines; // by instruction: the position where its source line starts, or 0
    uint32_t next, end;
    uint32_t skipped; // since the last that was listed
} Column;

typedef struct {
    const Sources *sources;
    Column *columns;
    unsigned count;
    bool is_excerpt, omits;
    bool has_lines; // in the function being listed
} Listing;

// A function, as each engine has it. Engines at different levels keep different functions.
typedef struct {
    const char *name;
    double share; // the greatest that it has of any engine's steps
    bool is_in_excerpt;
    const BytecodeFunction *code[]; // by column; NULL where there is none
} Function;

// An instruction without a position stays with the line before it.
static uint32_t *find_lines(const Sources *sources, const Bytecode *bytecode) {
    uint32_t *lines = g_new0(uint32_t, bytecode->instruction_count);
    for (uint32_t i = 0; i < bytecode->instruction_count; i++) {
        const BytecodeInstruction *instruction = &bytecode->instructions[i];
        Location location = sources_locate(sources, instruction->position);
        if (location.source)
            lines[i] = location.source->base +
                       g_array_index(location.source->line_starts, uint32_t, location.line - 1);
        else if (i > bytecode->functions[instruction->function].first)
            lines[i] = lines[i - 1];
    }
    return lines;
}

// "12", or "print.vmc:12" outside the main file.
static char *describe_line(Location location) {
    if (location.source->index == 0)
        return g_strdup_printf("%u", location.line);
    g_autofree char *name = g_path_get_basename(location.source->name);
    return g_strdup_printf("%s:%u", name, location.line);
}

static char *quote_line(Location location) {
    uint32_t length = 0;
    const char *line = source_line(location.source, location.line, &length);
    for (; length && g_ascii_isspace(*line); length--)
        line++;
    g_autofree char *text = g_utf8_make_valid(line, MIN(length, 4 * NAME_WIDTH + 4));
    return text_clip(text, NAME_WIDTH);
}

static void add_source(Table *table, const Listing *listing, uint32_t line) {
    if (!listing->has_lines)
        return;
    Location location = sources_locate(listing->sources, line);
    table_take(table, STYLE_DIM, location.source ? describe_line(location) : g_strdup(""));
    table_take(table, STYLE_DIM, location.source ? quote_line(location) : g_strdup(""));
}

static Table *start_table(const Listing *listing) {
    Table *table = table_new();
    bool is_alone = listing->count == 1;
    for (const Column *column = listing->columns; column < listing->columns + listing->count;
         column++) {
        table_column(table, ALIGN_RIGHT, "address");
        if (is_alone)
            table_column(table, ALIGN_LEFT, "encoding");
        table_column(table, ALIGN_LEFT, is_alone ? "instruction" : column->explanation->label);
        if (is_alone)
            table_column(table, ALIGN_LEFT, "meaning");
        figures_add_columns(table, column->explanation, is_alone);
    }
    if (listing->has_lines) {
        table_column(table, ALIGN_RIGHT, "line");
        table_column(table, ALIGN_LEFT, "source");
    }
    return table;
}

// A callee's name or a switch's table may be of any length, and would widen the whole column.
static void add_clipped(Table *table, char *text, unsigned width) {
    table_take(table, STYLE_PLAIN, text_clip(text, width));
    g_free(text);
}

static void add_instruction(Table *table, Column *column, bool is_alone) {
    uint32_t index = column->next++;
    const BytecodeInstruction *instruction = &column->bytecode->instructions[index];
    table_cell(table, instruction->is_target ? STYLE_BOLD : STYLE_DIM, "%s%u",
               instruction->is_target ? "> " : "", instruction->address);
    if (is_alone)
        table_take(table, STYLE_DIM, bytecode_encoding(column->bytecode, index));
    add_clipped(table, bytecode_assembly(column->bytecode, index), NAME_WIDTH);
    if (is_alone)
        add_clipped(table, bytecode_meaning(column->bytecode, index), 2 * NAME_WIDTH);
    const Profile *profile = column->explanation->profile;
    figures_add_cells(table, column->explanation, profile ? &profile->entries[index] : NULL,
                      is_alone);
}

static bool is_at(const Column *column, uint32_t line) {
    return column->next < column->end && column->lines[column->next] == line;
}

// How many lines away the nearest column is that comes to this line soon, but is not there yet.
static unsigned nearest_latecomer(const Listing *listing, uint32_t line) {
    unsigned nearest = LOOK_AHEAD;
    for (const Column *column = listing->columns; column < listing->columns + listing->count;
         column++) {
        uint32_t index = column->next, end = MIN(column->end, index + LOOK_AHEAD), distance = 0;
        for (; index < end && column->lines[index] != line; index++)
            distance += index == column->next || column->lines[index] != column->lines[index - 1];
        if (distance && index < end)
            nearest = MIN(nearest, distance);
    }
    return nearest;
}

// Each column keeps its own order. A line waits for the columns that are about to reach it.
static bool choose_line(const Listing *listing, uint32_t *line) {
    unsigned furthest = 0;
    for (const Column *column = listing->columns; column < listing->columns + listing->count;
         column++) {
        if (column->next == column->end)
            continue;
        unsigned distance = nearest_latecomer(listing, column->lines[column->next]);
        if (distance > furthest) {
            furthest = distance;
            *line = column->lines[column->next];
        }
    }
    return furthest > 0;
}

// A column's cells in a row where it has no instruction.
static void add_blank(Table *table, const Listing *listing, const Column *column,
                      const char *remark) {
    bool is_alone = listing->count == 1;
    table_text(table, "");
    if (is_alone)
        table_text(table, "");
    table_cell(table, STYLE_DIM, "%s", remark);
    if (is_alone)
        table_text(table, "");
    figures_add_cells(table, column->explanation, NULL, is_alone);
}

// Says how much was skipped, if anything was.
static void add_gap(Table *table, Listing *listing) {
    Column *end = listing->columns + listing->count;
    uint32_t skipped = 0;
    for (const Column *column = listing->columns; column < end; column++)
        skipped += column->skipped;
    if (skipped == 0)
        return;
    listing->omits = true;
    for (Column *column = listing->columns; column < end; column++) {
        g_autofree char *number = format_count(column->skipped);
        g_autofree char *remark = g_strdup_printf("(%s more)", number);
        add_blank(table, listing, column, column->skipped ? remark : "");
        column->skipped = 0;
    }
    add_source(table, listing, 0);
}

// Takes the next instruction of each column that is at this line. Gives whether it lists them.
static bool take_row(Table *table, Listing *listing, uint32_t line) {
    Column *end = listing->columns + listing->count;
    bool is_listed = !listing->is_excerpt;
    for (const Column *column = listing->columns; column < end; column++)
        is_listed |= is_at(column, line) && column->excerpt.is_listed[column->next];
    if (is_listed)
        add_gap(table, listing);
    for (Column *column = listing->columns; column < end; column++) {
        if (is_listed && is_at(column, line)) {
            add_instruction(table, column, listing->count == 1);
        } else if (is_listed) {
            add_blank(table, listing, column, "");
        } else if (is_at(column, line)) {
            column->next++;
            column->skipped++;
        }
    }
    return is_listed;
}

static bool any_is_at(const Listing *listing, uint32_t line) {
    for (unsigned i = 0; i < listing->count; i++)
        if (is_at(&listing->columns[i], line))
            return true;
    return false;
}

static void print_function(Listing *listing, const Function *function) {
    listing->has_lines = false;
    for (unsigned i = 0; i < listing->count; i++) {
        const BytecodeFunction *code = function->code[i];
        Column *column = &listing->columns[i];
        column->next = code ? code->first : 0;
        column->end = code ? code->first + code->count : 0;
        listing->has_lines |= code && column->lines[column->end - 1];
    }
    g_autofree char *caption = g_strconcat("fn ", function->name, NULL);
    g_autoptr(Table) table = table_set_caption(start_table(listing), caption);
    for (uint32_t line = 0; choose_line(listing, &line);) {
        for (uint32_t shown = line; any_is_at(listing, line);) {
            if (take_row(table, listing, line)) {
                add_source(table, listing, shown);
                shown = 0;
            }
        }
    }
    add_gap(table, listing);
    table_print(table);
    putchar('\n');
}

static int hottest_first(const void *a, const void *b) {
    const Function *left = *(Function *const *)a, *right = *(Function *const *)b;
    return (left->share < right->share) - (left->share > right->share);
}

static GPtrArray *match_functions(const Listing *listing) {
    GPtrArray *functions = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned c = 0; c < listing->count; c++) {
        const Column *column = &listing->columns[c];
        const Profile *profile = column->explanation->profile;
        for (uint32_t rank = 0; rank < column->bytecode->function_count; rank++) {
            const ExcerptFunction *ranked = &column->excerpt.functions[rank];
            const BytecodeFunction *code = &column->bytecode->functions[ranked->index];
            Function *function = g_hash_table_lookup(by_name, code->name);
            if (!function || function->code[c]) {
                function = g_malloc0(sizeof(Function) + listing->count * sizeof code);
                function->name = code->name;
                g_hash_table_insert(by_name, code->name, function);
                g_ptr_array_add(functions, function);
            }
            function->code[c] = code;
            function->is_in_excerpt |= ranked->listed > 0;
            if (profile)
                function->share =
                    MAX(function->share, (double)ranked->steps / (double)profile->counts.steps);
        }
    }
    g_ptr_array_sort(functions, hottest_first);
    return functions;
}

bool code_print(const Explanation *const *explanations, unsigned count, Wanted wanted) {
    g_autofree Column *columns = g_new(Column, count);
    Listing listing = {explanations[0]->executable->module->sources, columns, count,
                       .is_excerpt = !wanted.all && !wanted.pattern};
    for (unsigned i = 0; i < count; i++) {
        const Executable *executable = explanations[i]->executable;
        columns[i] = (Column){
            explanations[i], executable->bytecode,
            excerpt_choose(executable, explanations[i]->profile, MOST_FUNCTIONS, MOST_INSTRUCTIONS),
            .lines = find_lines(listing.sources, executable->bytecode)};
    }
    g_autoptr(GPtrArray) functions = match_functions(&listing);
    for (guint i = 0; i < functions->len; i++) {
        const Function *function = functions->pdata[i];
        if (wanted.pattern ? wanted_by_name(wanted, function->name)
                           : wanted.all || function->is_in_excerpt)
            print_function(&listing, function);
        else
            listing.omits = listing.is_excerpt;
    }
    for (unsigned i = 0; i < count; i++) {
        excerpt_clear(&columns[i].excerpt);
        g_free(columns[i].lines);
    }
    return listing.omits;
}
