// Shapes on which a careless builder takes quadratic time or room, or overflows its stack. They are
// large enough that it would not finish.
#include "tests/support/modules.h"

TestSuite(scale, .fini = cli_clean_up);

enum { SIZE = 50000 };

#define BLOCK "\2\x40"
#define LOOP "\3\x40"
#define IF "\4\x40"
#define END "\x0b"
#define ZERO "\x41\0\x28\2\x10" // loaded from memory
#define ONE ZERO "\x45"

static void put_branch_if(GByteArray *code, uint32_t depth) {
    put_number(PUT(code, "\x0d"), depth);
}

static void put_increment(GByteArray *code, uint32_t local) {
    put_number(PUT(code, "\x20"), local);
    put_number(PUT(code, "\x41\1\x6a\x21"), local);
}

// Adds the local to the first word of memory.
static void put_tally(GByteArray *code, uint32_t local) {
    put_number(PUT(code, "\x41\0\x41\0\x28\2\0\x20"), local);
    PUT(code, "\x6a\x36\2\0");
}

static void expect_tally(GByteArray *code, uint32_t local_count, Value tally) {
    g_autoptr(GBytes) bytes = module_around(local_count, code);
    g_byte_array_unref(code);
    g_autoptr(Module) module = MUST(wasm_parse, "large.wasm", bytes);
    Ending ending = module_run(module);
    cr_expect_eq(ending.trap, TRAP_NONE);
    cr_expect_eq(ending.first, tally);
}

Test(scale, a_switch_whose_cases_fall_through) {
    GByteArray *code = g_byte_array_new();
    for (uint32_t i = 0; i < SIZE; i++)
        PUT(code, BLOCK);
    put_number(PUT(code, "\x41\x15\x0e"), 2 * SIZE - 1);
    for (uint32_t i = 0; i < SIZE; i++) {
        put_number(code, i);
        put_number(code, i);
    }
    for (uint32_t i = 0; i < SIZE; i++)
        put_increment(PUT(code, END), 0);
    put_tally(code, 0);
    expect_tally(code, 1, SIZE - 0x15 / 2);
}

Test(scale, a_ladder_of_exits_to_ever_outer_blocks) {
    GByteArray *code = g_byte_array_new();
    for (uint32_t i = 0; i < SIZE; i++)
        PUT(code, BLOCK);
    for (uint32_t i = 0; i < SIZE; i++) {
        put_increment(code, 0);
        put_branch_if(PUT(code, ZERO), i);
    }
    for (uint32_t i = 0; i < SIZE; i++)
        put_increment(PUT(code, END), 0);
    put_tally(code, 0);
    expect_tally(code, 1, 2 * SIZE);
}

Test(scale, nested_loops) {
    GByteArray *code = g_byte_array_new();
    for (uint32_t i = 0; i < SIZE; i++)
        put_increment(PUT(code, LOOP), 0);
    for (uint32_t i = 0; i < SIZE; i++)
        PUT(code, ZERO "\x0d\0" END);
    put_tally(code, 0);
    expect_tally(code, 1, SIZE);
}

Test(scale, a_local_for_each_of_many_nested_tests) {
    GByteArray *code = g_byte_array_new();
    for (uint32_t i = 0; i < SIZE; i++) {
        put_increment(code, i);
        PUT(code, ONE IF);
    }
    for (uint32_t i = 0; i < SIZE; i++)
        put_tally(code, i);
    for (uint32_t i = 0; i < SIZE; i++)
        PUT(code, END);
    expect_tally(code, SIZE, SIZE);
}

Test(scale, a_local_for_each_of_many_tests_in_a_row) {
    GByteArray *code = g_byte_array_new();
    for (uint32_t i = 0; i < SIZE; i++) {
        put_increment(PUT(code, ONE IF), i);
        PUT(code, END);
    }
    for (uint32_t i = 0; i < SIZE; i++)
        put_tally(code, i);
    expect_tally(code, SIZE, SIZE);
}
