// What the passes make of switches, the table, globals, traps, and counters of every type.
#include "compiler/ir/edit.h"
#include "tests/opt/shorthand.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>

TestSuite(wasm, .fini = cli_clean_up);

enum { LACKS_ALL = LACKS_SWITCH | LACKS_CALL_TABLE | LACKS_SELECT };

#define SWITCH(targets, index)                                                                     \
    "(block $end (block $c (block $b (block $a (br_table " targets " " index "))"                  \
    "(i32.store8 100 x) (br $end)) (i32.store8 101 x) (br $end)) (i32.store8 102 x))"

static uint32_t table_size(const char *statements) {
    g_autoptr(Module) module = shorthand_module("", statements);
    g_autoptr(IrProgram) program = shorthand_optimise(module, (OptOptions){.level = OPT_O2});
    IR_EACH_BLOCK (block, program->main)
        if (block->last->kind == IR_SWITCH)
            return block->last->cases->count;
    return 0;
}

Test(wasm, a_switch_keeps_only_the_cases_that_can_be_reached) {
    cr_expect_eq(table_size(SWITCH("$a $b $c $a $b $c", "x")), 5);
    cr_expect_eq(table_size(SWITCH("$a $b $c $a $b $c", "(i32.and x 3)")), 3);
    cr_expect_eq(table_size(SWITCH("$a $b $c $c $c $c", "x")), 2);
    Census constant = shorthand_census(SWITCH("$a $b $c", "1"));
    cr_expect_eq(constant.all.kinds[IR_SWITCH], 0);
    cr_expect_eq(constant.all.ops[OP_I32_STORE8], 1);
    cr_expect_eq(shorthand_census(SWITCH("$a $b $c $b $c", "(i32.or x 1)")).all.ops[OP_I32_STORE8],
                 2);
}

Test(wasm, a_switch_that_one_test_decides_is_a_branch) {
    cr_expect_eq(shorthand_census(SWITCH("$a $a $b $a", "x")).all.ops[OP_I32_EQ], 1);
    cr_expect_eq(shorthand_census(SWITCH("$a $a $b $b", "x")).all.ops[OP_I32_LT_U], 1);
    cr_expect_eq(table_size(SWITCH("$a $b $b $a", "x")), 3);
}

Test(wasm, cases_that_do_nothing_share_an_edge) {
    Census result =
        shorthand_census("(block $c (block $b (block $a (br_table $a $b $c x)) (br $c)))");
    cr_expect_eq(result.all.kinds[IR_SWITCH] + result.all.kinds[IR_BRANCH], 0);
}

Test(wasm, a_case_knows_its_index) {
    cr_expect_eq(shorthand_census("(block $c (block $b (block $a (br_table $b $a $a $c x))"
                                  "(i32.store8 100 (i32.lt_u x 3)) (br $c)) (i32.store8 101 y))")
                     .all.ops[OP_I32_LT_U],
                 0);
}

Test(wasm, a_known_index_goes_past_the_switch) {
    const char *statements =
        SWITCH("$a $b $c $a $b $c $a $b $c",
               "(if (result i32) x (then (i32.store8 103 x) 4) (else (i32.store8 104 y) 2))");
    cr_expect_eq(shorthand_census(statements).all.kinds[IR_SWITCH], 0);
    OptOptions without = {.level = OPT_O2, .skip = "thread"};
    cr_expect_eq(shorthand_census_with("", statements, without).all.kinds[IR_SWITCH], 1);
}

#define TABLE                                                                                      \
    "(type $one (func (param i32) (result i32))) (type $none (func))"                              \
    "(table funcref (elem $a $b $other $c $d))"                                                    \
    "(func $a (type $one) 7) (func $b (type $one) (i32.mul (local.get \\0) 3)) (func $other)"      \
    "(func $c (type $one) (global.set $g (local.get \\0)) 0) (func $d (type $one) (global.get "    \
    "$g))"

Test(wasm, what_the_target_lacks_is_written_out_at_every_level) {
    const char *statements =
        SWITCH("$a $b $a $c $c $b",
               "x") "(i64.store 200 (select X Y x))"
                    "(i32.store 208 (call_indirect (type $one) y (i32.and (i32.add x 1) 7)))";
    for (OptLevel level = OPT_O0; level <= OPT_O2; level++) {
        for (unsigned lacks = 0; lacks <= LACKS_ALL; lacks++) {
            Census result =
                shorthand_census_with(TABLE, statements, (OptOptions){level, .lacks = lacks});
            cr_expect_eq(!result.all.kinds[IR_SWITCH], !!(lacks & LACKS_SWITCH));
            cr_expect_eq(!result.all.ops[OP_SELECT], !!(lacks & LACKS_SELECT));
            cr_expect_eq(!result.all.kinds[IR_CALL_TABLE], !!(lacks & LACKS_CALL_TABLE));
            cr_expect_eq(result.all.ops[OP_TABLE_FIND], !!(lacks & LACKS_CALL_TABLE));
        }
    }
}

// As branches, the selects would make the function too large to inline.
Test(wasm, what_the_target_lacks_does_not_change_what_is_inlined) {
    g_autoptr(GString) picks = g_string_new("(local.get \\0)");
    for (unsigned count = 1; count < 24; count++) {
        g_string_prepend(picks, "(select (local.get \\1) ");
        g_string_append_printf(picks, " (i32.and (local.get \\0) %u))", 1U << count);
        g_autofree char *pick =
            g_strdup_printf("(func $pick (param i32 i32) (result i32) %s)", picks->str);
        const char *calls =
            "(loop (i32.store 100 (call $pick x i)) (i32.store 104 (call $pick y i))"
            "(br_if \\0 (i32.lt_u (local.tee $i (i32.add i 1)) (i32.and x 7))))";
        Census whole = shorthand_census_with(pick, calls, (OptOptions){.level = OPT_O2});
        Census lacking = shorthand_census_with(
            pick, calls, (OptOptions){.level = OPT_O2, .lacks = LACKS_SELECT | LACKS_SWITCH});
        cr_expect_eq(lacking.all.kinds[IR_CALL], whole.all.kinds[IR_CALL], "%u selects", count);
    }
}

static Census with_table(const char *statements) {
    return shorthand_census_with(TABLE, statements, (OptOptions){.level = OPT_O2});
}

Test(wasm, callables_stay_whole_while_the_table_can_be_called) {
    Census called = with_table("(drop (call $a 1)) (drop (call_indirect (type $one) y x))");
    cr_expect_eq(called.functions, 6);
    cr_expect_eq(called.parameters, 4);
    cr_expect_eq(called.results, 4);
    cr_expect_eq(with_table("(if 0 (then (call_indirect (type $none) x)))").functions, 1);
}

Test(wasm, a_constant_element_is_called_directly) {
    cr_expect_eq(with_table("(i32.store 100 (call_indirect (type $one) y 1))").functions, 1);
    cr_expect_eq(with_table("(call_indirect (type $none) 1)").all.kinds[IR_CALL_TABLE], 1);
    cr_expect_eq(with_table("(call_indirect (type $none) 5)").all.kinds[IR_CALL_TABLE], 1);
    cr_expect_eq(with_table("(table.copy 1 0 (i32.and y 1))"
                            "(i32.store 100 (call_indirect (type $one) y 1))")
                     .all.kinds[IR_CALL_TABLE],
                 1);
}

#define COUNT(type, counter, start, step, test, body)                                              \
    "(local.set $" counter " " start ") (loop $again " body " (local.set $" counter " (" type      \
    ".add " counter " " step ")) (br_if $again " test "))"
#define REPEATED(statements)                                                                       \
    "(local.set $y 0) (loop $outer " statements                                                    \
    " (br_if $outer (i32.lt_u (local.tee $y (i32.add y 1)) 100)))"

Test(wasm, heat_passes_through_the_table) {
    g_autoptr(Module) module = shorthand_module(
        TABLE,
        REPEATED(
            "(drop (call_indirect (type $one) y (i32.and y 1)))") "(call_indirect (type $none) x)");
    g_autoptr(IrProgram) program = shorthand_optimise(module, (OptOptions){.level = OPT_O2});
    for (uint32_t i = 1; i < program->callable_count; i++)
        cr_expect_eq(program->callables[i]->is_hot, program->callables[i]->has_result);
}

Test(wasm, counters_of_every_type_unroll) {
    static const char *const loops[] = {
        REPEATED(COUNT("i32", "i", "-2", "1", "(i32.lt_s i 2)", "(i32.store8 offset=9 y i)")),
        REPEATED(COUNT("i32", "i", "-16", "4", "i", "(i32.store8 offset=9 y i)")),
        REPEATED(COUNT("i64", "I", "3L", "-2L", "(i64.gt_s I -4L)", "(i64.store offset=9 y I)")),
        REPEATED(COUNT("i64", "I", "0xfffffffeL", "1L", "(i64.ne I 0x100000002L)",
                       "(i64.store offset=9 y I)"))};
    for (size_t i = 0; i < G_N_ELEMENTS(loops); i++)
        cr_expect_eq(shorthand_census(loops[i]).loops, 1, "%s", loops[i]);
}

Test(wasm, a_counter_has_a_range) {
    Census wide = shorthand_census(
        COUNT("i64", "I", "0L", "1L", "(i64.ne I 1000L)", "(i64.store8 offset=9 x I)"));
    cr_expect_eq(wide.all.ops[OP_I64_ADD] + wide.all.ops[OP_I64_NE], 0);
    Census address = shorthand_census(
        COUNT("i32", "i", "0", "4", "(i32.ne i 1000)", "(i32.store (i32.add i 2000) x)"));
    cr_expect_eq(address.all.ops[OP_I32_ADD], 1);
    Census rising = shorthand_census(COUNT("i32", "i", "0", "1", "(i32.lt_s i (i32.rem_s x 99))",
                                           "(i32.store 100 (i32.div_s i 4))"));
    cr_expect_eq(rising.all.ops[OP_I32_DIV_S], 0);
}

Test(wasm, wide_loops_are_inverted_reduced_and_hoisted_from) {
    Census result = shorthand_census(
        "(local.set $Y (i64.and Y 31L)) (block $end (loop $again (br_if $end (i64.ge_s I Y))"
        "(i64.store 100 (i64.add (i64.mul I X) (select X Y x))) (memory.fill 200 x 1)"
        "(local.set $I (i64.add I 1L)) (br $again)))");
    cr_expect_eq(result.in_loops.ops[OP_SELECT], 0);
    cr_expect_eq(result.in_loops.kinds[IR_JUMP], 0);
    Census reduced = shorthand_census(COUNT("i64", "I", "-9L", "1L", "(i64.lt_s I (i64.and Y 7L))",
                                            "(i64.store x (i64.add (i64.mul I X) Y))"));
    cr_expect_eq(reduced.in_loops.ops[OP_I64_MUL], 0);
}

#define FRAME                                                                                      \
    "(func $leaf (param $n i32) (local $x i32)"                                                    \
    "(global.set $g (local.tee $x (i32.sub (global.get $g) 16)))"                                  \
    "(i32.store x (local.get $n)) (global.set $g (i32.add x 16)))"

Test(wasm, globals_and_wide_statics_stay_in_values) {
    Census frame =
        shorthand_census_with(FRAME, REPEATED("(call $leaf y)"), (OptOptions){.level = OPT_O2});
    cr_expect_eq(frame.in_loops.ops[OP_GLOBAL_GET] + frame.in_loops.ops[OP_GLOBAL_SET], 0);
    Census sum = shorthand_census(REPEATED("(f64.store 96 (f64.add (f64.load 96) F))"));
    cr_expect_eq(sum.in_loops.ops[OP_I64_LOAD] + sum.in_loops.ops[OP_I64_STORE], 0);
    Census through = with_table(REPEATED("(global.set $H (i64.add (global.get $H) X))"
                                         "(drop (call_indirect (type $one) y (i32.and y 1)))"));
    cr_expect_eq(through.in_loops.ops[OP_GLOBAL_GET], 0);
}

Test(wasm, state_that_is_kept_is_stored_before_a_trap) {
    g_autoptr(Module) module = shorthand_module(
        "", REPEATED("(i32.store 96 (i32.add (i32.load 96) 1)) (i32.store8 200 (i32.load8_u x))"
                     "(drop (i32.div_u 1 (i32.sub y 50)))"));
    shorthand_keep_state(module);
    g_autoptr(IrProgram) program = shorthand_optimise(module, (OptOptions){.level = OPT_O2});
    cr_expect_eq(census_of(program).in_loops.ops[OP_I32_STORE], 1);
}

Test(wasm, a_block_that_traps_is_cold_and_leads_nowhere) {
    g_autoptr(Module) module =
        shorthand_module("(func $check (param i32) (if (local.get \\0) (then unreachable)))",
                         "(call $check (i32.eq x 77)) (i32.store8 100 y)");
    g_autoptr(IrProgram) program = shorthand_optimise(module, (OptOptions){.level = OPT_O2});
    cr_assert(program->function_count == 1 && program->main->block_count == 3);
    const IrBlock *last = program->main->blocks[2];
    cr_expect(ir_ends_in_trap(last) && last->frequency < 0.01F);
}

Test(wasm, random_programs_keep_their_memory_and_traps) {
    g_auto(GStrv) passes = opt_pass_names(OPT_O2);
    for (uint32_t seed = 0; seed < 300; seed++) {
        g_autoptr(Module) module = shorthand_random(seed);
        if (seed % 4 == 0)
            shorthand_keep_state(module);
        const OptOptions choices[] = {
            {.level = OPT_O2},
            {.level = seed % 3, .lacks = seed % (LACKS_ALL + 1)},
            {.level = OPT_O2, .skip = passes[seed % g_strv_length(passes)]}};
        for (size_t i = 0; i < G_N_ELEMENTS(choices); i++)
            ir_program_free(shorthand_optimise(module, choices[i]));
    }
}
