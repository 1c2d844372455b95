#include "tests/opt/census.h"

#include <criterion/criterion.h>

// Runs the statements more than once, so that they count as hot.
#define REPEATED(statements)                                                                       \
    "fn main() { for (let n = read(); n < 256; n = read()) {" statements "} }"

Test(loops, a_loop_ends_in_one_conditional_back_edge) {
    Census result = census("fn main() { let n = read(); for (let i = 0; i < n; i++) write(i); }");
    cr_expect_eq(result.in_loops.kinds[IR_BRANCH], 1);
    cr_expect_eq(result.in_loops.kinds[IR_JUMP], 0);
    cr_expect_eq(result.all.kinds[IR_BRANCH], 2);
}

Test(loops, a_guard_that_always_holds_goes) {
    cr_expect_eq(
        census("fn main() { for (let i = 0; i < 99; i++) write(i); }").all.kinds[IR_BRANCH], 1);
}

Test(loops, a_long_test_is_rotated_without_a_copy) {
    Census result = census("fn main() { while (1) { let x = read() + read() + read() + read();"
                           "if (x > 2000) break; write(x); } }");
    cr_expect_eq(result.all.ops[OP_READ], 4);
    cr_expect_eq(result.in_loops.jumps, 0);
}

Test(loops, invariants_are_hoisted) {
    Census result = census("u32 a[9]; fn main() { let x = read(); let y = read();"
                           "for (let i = 0; i < y; i++) write(a[x] + x * y + i); }");
    cr_expect_eq(result.in_loops.ops[OP_I32_MUL], 0);
    cr_expect_eq(result.in_loops.ops[OP_I32_LOAD], 0);
}

Test(loops, a_trap_is_not_hoisted_past_output_or_a_test) {
    Census result =
        census("fn main() { let x = read(); let y = read(); for (let i = 0; i < 3; i++) {"
               "write(i); write(load8(x << 8)); if (y) write(x / y); } }");
    cr_expect_eq(result.in_loops.ops[OP_I32_LOAD8_U], 1);
    cr_expect_eq(result.in_loops.ops[OP_I32_DIV_U], 1);
}

Test(loops, a_division_is_not_hoisted_past_a_load_that_traps_first) {
    Census result = census(
        "fn main() { let x = read(); for (let i = 5000; i < 6000; i++) write(load8(i) + 9 / x); }");
    cr_expect_eq(result.in_loops.ops[OP_I32_DIV_U], 1);
}

Test(loops, a_row_is_added_to_the_address_once) {
    const char *source = "u32 p; u32 a[600]; fn main() { let row = read(); let n = read();"
                         "for (let j = 0; j < n; j++) write(a[row + j]); }";
    cr_expect_eq(census_without("reduce", source).in_loops.ops[OP_I32_ADD], 3);
    cr_expect_eq(census(source).in_loops.ops[OP_I32_ADD], 2);
}

Test(loops, a_product_with_the_counter_becomes_a_counter) {
    Census result = census("fn main() { let k = read(); let n = read(); for (let i = 1; i < n; i "
                           "+= 2) write(i * n + k); }");
    cr_expect_eq(result.in_loops.ops[OP_I32_MUL], 0);
    cr_expect_eq(result.in_loops.ops[OP_I32_ADD], 2);
}

Test(loops, an_index_is_left_to_the_addressing_mode) {
    Census result = census("u32 p; u32 a[300]; fn main() { let n = read(); for (let i = 0; i < n; "
                           "i++) write(a[i]); }");
    cr_expect_eq(result.in_loops.kinds[IR_PHI], 1);
    cr_expect_eq(result.in_loops.ops[OP_I32_SHL], 1);
}

Test(loops, only_small_hot_loops_are_unrolled) {
    cr_expect_eq(census("fn main() { for (let i = 0; i < 4; i++) write(i); }").loops, 1);
    cr_expect_eq(census(REPEATED("for (let i = 0; i < 4; i++) write(n >> 2 * i);")).loops, 1);
    cr_expect_eq(census(REPEATED("for (let i = 0; i < 1000; i++) write(i);")).all.ops[OP_WRITE], 4);
    cr_expect_eq(census(REPEATED("for (let i = 0; i < 1009; i++) write(i);")).all.ops[OP_WRITE], 1);
}

Test(loops, trips_are_counted_exactly) {
    static const char *const headers[] = {
        "i = 0; i <= 6; i += 2",
        "i = 1; i < 10; i += 4",
        "i = 5; i; i--",
        "i = 9; i > 2; i -= 3",
        "i = 0; i != 12; i += 3",
        "i = -3; i != 2; i++",
        "i = 4; i < 5; i--",
        "i = 7; i == 7; i++",
        "i = -9; i > 5; i += 4",
        "i = 0; i < 400; i += 2",
        "i = 300; i >= 3; i -= 3",
        "i = 1; i < 0xf0000000; i += 0x50000000",
        "i = 0; i != 0x40000000; i += 0xc0000000",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++) {
        g_autofree char *source = g_strdup_printf(
            REPEATED("let s = n; for (let %s) { write(i); s += i; } write(s);"), headers[i]);
        cr_expect_geq(census(source).all.ops[OP_WRITE], 2);
    }
}
