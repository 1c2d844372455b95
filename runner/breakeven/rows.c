// Fills the table with random values.
#include "runner/breakeven/evaluator.h"

static void find_memory(void *rows, Guest *guest) {
    ((Rows *)rows)->memory = guest->memory;
}

bool rows_make(Rows *rows, uint32_t count, uint32_t seed, GError **error) {
    rows->count = count;
    rows->capacity = (count + ROWS_PADDING - 1) / ROWS_PADDING * ROWS_PADDING;
    rows->memory_size = ROWS_HEADER + (uint64_t)rows->capacity * FORMULA_COLUMNS * sizeof(uint32_t);
    g_autoptr(GBytes) no_input = g_bytes_new(NULL, 0);
    rows->sandbox = sandbox_new(&(SandboxOptions){.memory_size = rows->memory_size,
                                                  .input = no_input,
                                                  .output_limit = sizeof(uint32_t)},
                                error);
    if (!rows->sandbox)
        return false;
    sandbox_run(rows->sandbox, find_memory, rows);

    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    uint32_t *values = (uint32_t *)(rows->memory + ROWS_HEADER);
    for (unsigned column = 0; column < FORMULA_COLUMNS; column++)
        rows->columns[column] = values + column * rows->capacity;
    for (uint32_t row = 0; row < count; row++)
        for (unsigned column = 0; column < FORMULA_COLUMNS; column++)
            values[column * rows->capacity + row] =
                g_rand_int(random) >> (32 - FORMULA_COLUMN_BITS);
    return true;
}
