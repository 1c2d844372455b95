// Lists bytecode beside its source: one engine's in full, or several side by side.
#include "runner/explain/explanation.h"

enum { SOURCE_WIDTH = 60, LOOK_AHEAD = 64 };

// One engine's place in the function being listed.
typedef struct {
    const Explanation *explanation;
    const Bytecode *bytecode;
    GHashTable *functions; // by name
    uint32_t *lines;       // by instruction: the position where its source line starts, or 0
    uint32_t next, end;
} Column;

typedef struct {
    const Sources *sources;
    Column *columns;
    unsigned count;
} Listing;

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
    g_autofree char *text = g_utf8_make_valid(line, MIN(length, 4 * SOURCE_WIDTH + 4));
    if (g_utf8_strlen(text, -1) <= SOURCE_WIDTH)
        return g_steal_pointer(&text);
    *g_utf8_offset_to_pointer(text, SOURCE_WIDTH - 3) = '\0';
    return g_strconcat(text, "...", NULL);
}

static void add_source(Table *table, const Listing *listing, uint32_t line) {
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
    table_column(table, ALIGN_RIGHT, "line");
    table_column(table, ALIGN_LEFT, "source");
    return table;
}

static void add_instruction(Table *table, Column *column, bool is_alone) {
    uint32_t index = column->next++;
    const BytecodeInstruction *instruction = &column->bytecode->instructions[index];
    table_cell(table, instruction->is_target ? STYLE_BOLD : STYLE_DIM, "%s%u",
               instruction->is_target ? "> " : "", instruction->address);
    if (is_alone)
        table_take(table, STYLE_DIM, bytecode_encoding(column->bytecode, index));
    table_take(table, STYLE_PLAIN, bytecode_assembly(column->bytecode, index));
    if (is_alone)
        table_take(table, STYLE_PLAIN, bytecode_meaning(column->bytecode, index));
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

static void add_row(Table *table, const Listing *listing, uint32_t line) {
    for (Column *column = listing->columns; column < listing->columns + listing->count; column++) {
        if (is_at(column, line)) {
            add_instruction(table, column, listing->count == 1);
            continue;
        }
        table_take(table, STYLE_PLAIN, g_strdup(""));
        table_take(table, STYLE_PLAIN, g_strdup(""));
        figures_add_cells(table, column->explanation, NULL, false);
    }
}

static bool any_is_at(const Listing *listing, uint32_t line) {
    for (unsigned i = 0; i < listing->count; i++)
        if (is_at(&listing->columns[i], line))
            return true;
    return false;
}

static void print_function(const Listing *listing, const char *name) {
    for (Column *column = listing->columns; column < listing->columns + listing->count; column++) {
        const BytecodeFunction *function = g_hash_table_lookup(column->functions, name);
        column->next = function ? function->first : 0;
        column->end = function ? function->first + function->count : 0;
        g_hash_table_remove(column->functions, name);
    }
    g_autoptr(Table) table = start_table(listing);
    for (uint32_t line = 0; choose_line(listing, &line);) {
        for (uint32_t shown = line; any_is_at(listing, line); shown = 0) {
            add_row(table, listing, line);
            add_source(table, listing, shown);
        }
    }
    terminal_print(stdout, STYLE_BOLD, "fn %s", name);
    putchar('\n');
    table_print(table);
    putchar('\n');
}

void code_print(const Explanation *const *explanations, unsigned count, const char *only) {
    g_autofree Column *columns = g_new(Column, count);
    Listing listing = {explanations[0]->executable->module->sources, columns, count};
    for (unsigned i = 0; i < count; i++) {
        const Bytecode *bytecode = explanations[i]->executable->bytecode;
        columns[i] = (Column){explanations[i], bytecode, g_hash_table_new(g_str_hash, g_str_equal),
                              .lines = find_lines(listing.sources, bytecode)};
        for (uint32_t j = 0; j < bytecode->function_count; j++)
            g_hash_table_insert(columns[i].functions, bytecode->functions[j].name,
                                &bytecode->functions[j]);
    }
    // Engines at different levels keep different functions.
    for (const Column *column = columns; column < columns + count; column++) {
        for (uint32_t i = 0; i < column->bytecode->function_count; i++) {
            const char *name = column->bytecode->functions[i].name;
            if (g_hash_table_contains(column->functions, name) &&
                (!only || g_str_equal(name, only)))
                print_function(&listing, name);
        }
    }
    for (unsigned i = 0; i < count; i++) {
        g_hash_table_unref(columns[i].functions);
        g_free(columns[i].lines);
    }
}
