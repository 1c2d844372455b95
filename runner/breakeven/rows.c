#include "runner/breakeven/rows.h"

// The count of rows comes first, and the columns start on the next cache line.
enum { HEADER_SIZE = 64 };

static void find_memory(void *rows, Guest *guest) {
    ((Rows *)rows)->memory = guest->memory;
}

Rows *rows_new(uint32_t count, uint32_t seed, GError **error) {
    g_autoptr(Rows) rows = g_new0(Rows, 1);
    rows->count = count;
    rows->capacity = (count + ROWS_PADDING - 1) / ROWS_PADDING * ROWS_PADDING;
    rows->memory_size = HEADER_SIZE + (uint64_t)rows->capacity * FORMULA_COLUMNS * sizeof(uint32_t);
    g_autoptr(GBytes) no_input = g_bytes_new(NULL, 0);
    rows->sandbox = sandbox_new(&(SandboxOptions){.memory_size = rows->memory_size,
                                                  .input = no_input,
                                                  .output_limit = sizeof(uint32_t)},
                                error);
    if (!rows->sandbox)
        return NULL;
    sandbox_run(rows->sandbox, find_memory, rows);

    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    uint32_t *values = (uint32_t *)(rows->memory + HEADER_SIZE);
    for (unsigned column = 0; column < FORMULA_COLUMNS; column++)
        rows->columns[column] = values + column * rows->capacity;
    for (uint32_t row = 0; row < count; row++)
        for (unsigned column = 0; column < FORMULA_COLUMNS; column++)
            values[column * rows->capacity + row] =
                g_rand_int(random) >> (32 - FORMULA_COLUMN_BITS);
    return g_steal_pointer(&rows);
}

void rows_free(Rows *rows) {
    sandbox_free(rows->sandbox);
    g_free(rows);
}

// The count is a static: `auto` can see it, but no compiler can build it into the loop.
char *rows_program(const Rows *rows, const Formula *formula, uint32_t count) {
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "u32 count = %u;\nu8 spare[%d];\n", count, HEADER_SIZE - 4);
    bool is_used[FORMULA_COLUMNS] = {false};
    for (unsigned i = 0; i < formula->terms->len; i++) {
        const Term *term = &g_array_index(formula->terms, Term, i);
        if (term->kind == TERM_COLUMN)
            is_used[term->number] = true;
    }
    for (int column = 0; column < FORMULA_COLUMNS; column++)
        g_string_append_printf(text, "u32 column_%c[%u];\n", 'a' + column, rows->capacity);
    g_string_append(text, "fn main() {\n"
                          "    let sum = 0;\n"
                          "    let rows = count;\n"
                          "    for (let row = 0; row < rows; row++) {\n");
    for (int column = 0; column < FORMULA_COLUMNS; column++)
        if (is_used[column])
            g_string_append_printf(text, "        let %c = column_%c[row];\n", 'a' + column,
                                   'a' + column);
    g_string_append_printf(text, "        sum += %s\n        ;\n    }\n", formula->text);
    g_string_append(text,
                    "    write(sum); write(sum >> 8); write(sum >> 16); write(sum >> 24);\n}\n");
    return g_string_free(text, false);
}

void rows_ready(const Rows *rows, const Module *module) {
    memset(rows->memory, 0, HEADER_SIZE);
    if (module->image_size > 0)
        memcpy(rows->memory, module->image, MIN(module->image_size, HEADER_SIZE));
    sandbox_rewind(rows->sandbox);
}

uint32_t rows_answer(const Rows *rows) {
    size_t size;
    const uint8_t *output = sandbox_output(rows->sandbox, &size);
    uint32_t answer = 0;
    memcpy(&answer, output, size);
    return answer;
}
