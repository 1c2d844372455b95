// Branches, layout and calls.
#include "tests/opt/census.h"

#include <criterion/criterion.h>

static Census at_o1(const char *source) {
    return census_with(source, (OptOptions){.level = OPT_O1});
}

Test(flow, constants_propagate_through_branches) {
    Census result = at_o1("fn main() { let x = 2; let y = 0; if (x > 1) y = 5; else y = read();"
                          "let z = y; write(z * x); }");
    cr_expect_eq(result.all.kinds[IR_BRANCH], 0);
    cr_expect_eq(result.all.kinds[IR_OPERATION], 1);
}

Test(flow, a_choice_is_not_folded_across_its_join) {
    cr_expect_eq(
        census("fn main() { let v = read(); write((v ? v : 24) * 2); }").all.kinds[IR_BRANCH], 1);
}

Test(flow, unused_values_go_unless_they_may_trap) {
    Census result =
        at_o1("u32 a[4]; fn main() { let x = read(); let p = x * 3; let q = a[1] + a[x & 3];"
              "let r = x / 7; write(1); let s = a[x << 4]; let t = 7 / x; }");
    cr_expect_eq(result.all.ops[OP_I32_MUL], 0);
    cr_expect_eq(result.all.ops[OP_I32_LOAD], 1);
    cr_expect_eq(result.all.ops[OP_I32_DIV_U], 1);
}

Test(flow, equal_values_are_shared) {
    const char *source =
        "fn main() { let x = read(); let y = read(); write(x * y); if (x) write(y * x + 1); }";
    cr_expect_eq(at_o1(source).all.ops[OP_I32_MUL], 2);
    cr_expect_eq(census(source).all.ops[OP_I32_MUL], 1);
}

Test(flow, a_condition_settles_those_below_it) {
    Census result = census("fn main() { let x = read(); let y = read();"
                           "if (x < y) { write(1); if (x != y) write(2); if (y <= x) write(3); }"
                           "write(4); if (y < 10) { write(5); if (y > 20) write(6); } }");
    cr_expect_eq(result.all.kinds[IR_BRANCH], 2);
    cr_expect_eq(result.all.ops[OP_WRITE], 4);
}

Test(flow, an_inlined_predicate_leaves_no_flag) {
    const char *source = "fn is_digit(c) { return c >= '0' && c <= '9'; }"
                         "fn main() { if (is_digit(read())) write(1); else write(2); }";
    cr_expect_eq(census_without("thread", source).all.kinds[IR_PHI], 1);
    cr_expect_eq(census(source).all.kinds[IR_BRANCH], 2);
    cr_expect_eq(census(source).all.kinds[IR_PHI], 0);
}

Test(flow, a_long_chain_of_cases_becomes_a_search) {
    Census result = census_with(
        "fn main() { for (let c = read(); c < 256; c = read()) { let y = 9; c &= 15;"
        "if (c == 7) y = 1; else if (c == 0) write(2); else if (c == 3) write(3); else if "
        "(c == 7) write(4);"
        "else if (c == 1) write(5); else if (c == 9) y = 6; else if (c == 4) write(7); else "
        "if (c == 2) write(8); write(y); } }",
        (OptOptions){.level = OPT_O2, .lacks = LACKS_SWITCH});
    cr_expect_geq(result.in_loops.ops[OP_I32_LT_U], 3);
    cr_expect_leq(result.in_loops.ops[OP_I32_EQ], 6);
}

// An interpreter's loop, whose opcodes start at `first` and are `step` apart.
static Census with_cases(const char *opcode, unsigned first, unsigned step, unsigned lacks) {
    g_autoptr(GString) source = g_string_new(NULL);
    g_string_printf(source, "fn main() { for (let c = read(); c < 256; c = read()) { let k = %s;",
                    opcode);
    for (unsigned i = 0; i < 7; i++)
        g_string_append_printf(source, "if (k == %u) write(c * %u); else ", first + i * step,
                               i + 9);
    g_string_append(source, "write(0); } }");
    return census_with(source->str, (OptOptions){.level = OPT_O2, .lacks = lacks});
}

Test(flow, a_dense_chain_of_cases_becomes_a_switch) {
    cr_expect_eq(with_cases("c", 1, 1, 0).all.kinds[IR_SWITCH], 1);
    cr_expect_eq(with_cases("c", 1, 1, 0).all.ops[OP_I32_ADD], 0);
    cr_expect_eq(with_cases("c", 5, 1, 0).all.ops[OP_I32_ADD], 1);
    cr_expect_eq(with_cases("c & 0xfc", 0, 4, 0).all.kinds[IR_SWITCH], 1);
    cr_expect_eq(with_cases("c", 0, 4, 0).all.kinds[IR_SWITCH], 0);
    cr_expect_eq(with_cases("c", 1, 1, LACKS_SWITCH).all.kinds[IR_SWITCH], 0);
    cr_expect_gt(with_cases("c", 1, 1, LACKS_SWITCH).all.ops[OP_I32_LT_U], 2);
}

// Each test is half as likely to be reached as the one before it.
static unsigned count_copies_of_tail(unsigned count) {
    g_autoptr(GString) source =
        g_string_new("fn main() { for (let c = read(); c < 256; c = read()) {");
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(source, "if (c * c < %u) write(%u); else ", 9 * i + 9, i);
    return census(g_string_append(source, "write(0); } }")->str).all.ops[OP_READ];
}

Test(flow, a_large_function_copies_no_tail_on_its_rare_ways) {
    cr_expect_gt(count_copies_of_tail(20), 15);
    cr_expect_lt(count_copies_of_tail(60), 10);
}

Test(flow, a_choice_of_zero_or_one_is_a_comparison) {
    Census result = census("fn main() { let x = read(); write(x < 5 ? 0 : 1); write(x ? 1 : 0); "
                           "write(x & 2 ? 0 : 1); }");
    cr_expect_eq(result.all.kinds[IR_BRANCH], 0);
}

Test(flow, a_return_is_copied_rather_than_jumped_to) {
    Census result = census("fn main() { if (read()) write(1); else write(2); }");
    cr_expect_eq(result.all.jumps, 0);
    cr_expect_eq(result.all.kinds[IR_RETURN], 2);
}

#define LONG_BODY                                                                                  \
    "write(x * 3); write(x * 5); write(x * 7); write(x * 9); write(x * 11); write(x * 13); "       \
    "write(x * 15);"

Test(calls, inlining_follows_size_and_heat) {
    const char *cold = "fn f(x) {" LONG_BODY "} fn main() { f(read()); f(read()); }";
    const char *hot =
        "fn f(x) {" LONG_BODY "} fn main() { f(read()); while (read() < 9) f(read()); }";
    const char *sole = "fn f(x) {" LONG_BODY "} fn main() { f(read()); }";
    cr_expect_eq(at_o1("fn f(x) { return x + 1; } fn main() { write(f(f(read()))); }").functions,
                 1);
    cr_expect_eq(census(cold).all.kinds[IR_CALL], 2);
    cr_expect_eq(at_o1(hot).in_loops.kinds[IR_CALL], 1);
    cr_expect_eq(census(hot).in_loops.kinds[IR_CALL], 0);
    cr_expect_eq(census(sole).functions, 1);
}

Test(calls, unused_results_and_parameters_go) {
    Census result =
        at_o1("fn f(x, unused, same) { if (x) return f(x / same, x, same);" LONG_BODY "return x; }"
              "fn never() { return 1; }"
              "fn main() { let off = 0; if (off) never(); f(read(), 1, 3); f(read(), 2, 3); }");
    cr_expect_eq(result.functions, 2);
    cr_expect_eq(result.results, 0);
    cr_expect_eq(result.parameters, 1);
}

Test(calls, a_result_that_is_passed_up_and_used_stays) {
    Census result =
        at_o1("fn g(x) { return x ? g(x - 1) : 7; } fn f(x) {" LONG_BODY "return g(x); }"
              "fn main() { f(read()); write(f(read())); }");
    cr_expect_eq(result.results, 2);
}

Test(calls, no_call_becomes_a_loop) {
    Census result =
        census("fn f(x) { return g(x + 1); } fn g(x) { return f(x); } fn main() { f(0); }");
    cr_expect_eq(result.loops, 0);
    cr_expect_geq(result.all.kinds[IR_CALL], 2);
}

Test(calls, branching_recursion_is_inlined_into_itself_once) {
    Census result = census("fn fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
                           "fn main() { write(fib(read() % 12)); }");
    cr_expect_eq(result.all.kinds[IR_CALL], 5);
}

Test(generators, yields_share_one_body_and_one_resume) {
    const char *source =
        "gen g(n) { if (n & 1) yield 0; for (let i = 0; i < 4; i++) yield i + n; }"
        "fn main() { for (let x in g(read())) { if (x == 3) continue; write(x); } }";
    for (OptLevel level = OPT_O0; level <= OPT_O2; level++) {
        Census result = census_with(source, (OptOptions){.level = level});
        cr_expect_eq(result.all.kinds[IR_START], 1);
        cr_expect_eq(result.all.kinds[IR_SUSPEND], 2);
        cr_expect_eq(result.all.kinds[IR_RESUME], 1);
        cr_expect_eq(result.all.ops[OP_WRITE], 1);
    }
}

Test(generators, inlining_renumbers_coroutines) {
    g_autoptr(IrProgram) program =
        optimise_source("gen g(n) { yield n; yield n + 1; } fn sum(n) { let s = 0; for (let x in "
                        "g(n)) s += x; return s; }"
                        "fn main() { for (let x in g(read())) write(sum(x) * sum(x + 3)); }",
                        (OptOptions){.level = OPT_O2});
    cr_expect_eq(program->function_count, 1);
    cr_expect_eq(program->main->coroutine_count, 3);
}
