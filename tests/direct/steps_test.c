// Each step of analysis, on micros that are written by hand.
#include "tests/direct/micros.h"

typedef void Step(MicroCode *code);

// The step comes between two sweeps, as it does in the loader.
static void expect_step(Step *step, const char *before, const char *after) {
    g_auto(MicroCode) code = micros_of(before);
    micro_find_liveness(&code);
    micro_sweep(&code);
    step(&code);
    micro_sweep(&code);
    g_autofree char *text = micros_text(&code);
    cr_expect_str_eq(text, after, "it became\n%s", text);
}

static void expect_unchanged(Step *step, const char *micros) {
    expect_step(step, micros, micros);
}

Test(steps, a_constant_that_is_built_in_slots_is_folded) {
    expect_step(micro_propagate_constants,
                "L\nmove:sk 1 1\ni64.shl:ssk 99 1 32\ni64.or:ssk 2 99 5\nreturn:-s 2",
                "L\nreturn:-k 4294967301");
}

// Slot 1 starts as 7, and its first reader is reached only by a chain of backward branches from a
// micro that changes it. So each pass of an analysis learns of one more label.
Test(steps, facts_that_do_not_settle_are_not_used) {
    g_autoptr(GString) text = g_string_new("L\nmove:sk 1 7\nL\n?eq:-sk 1 0 @2\n");
    unsigned label = 2;
    for (; label < 6 * MOST_PASSES; label += 2)
        g_string_append_printf(text, "L\n?eq:-sk 0 0 @%u\n", label);
    g_string_append_printf(text, "move:sk 1 8\njump: @%u", label);
    g_auto(MicroCode) code = micros_of(text->str);
    micro_propagate_constants(&code);
    micro_find_liveness(&code);
    micro_sweep(&code);
    g_autofree char *after = micros_text(&code);
    cr_expect(strstr(after, "?eq:-sk 1 0"), "the slot is taken for 7");
    cr_expect(strstr(after, "move:sk 1 8"), "the 8 is taken for dead");
}

Test(steps, a_move_that_only_a_branch_needs_stays) {
    expect_step(micro_sweep, "L\nmove:ss 1 0\nmove:ss 2 0\n?eq:-sk 0 0 @5\nreturn:\nL\nreturn:-s 1",
                "L\nmove:ss 1 0\n?eq:-sk 0 0\nreturn:\nL\nreturn:-s 1");
}

Test(steps, a_spill_and_its_reload_become_one_write) {
    expect_step(micro_coalesce, "L\nmul:sss 1 0 0\nmove:ss 9 1\nstore8:-ss 1 0\nL\nreturn:-s 9",
                "L\nmul:sss 9 0 0\nstore8:-ss 9 0\nL\nreturn:-s 9");
}

Test(steps, a_result_does_not_overwrite_a_slot_that_is_still_read) {
    expect_unchanged(micro_coalesce,
                     "L\nadd:ssk 10 1 4\nstore8:-ss 1 0\nmove:ss 1 10\nL\nreturn:-s 1");
}

Test(steps, a_result_goes_to_its_variable_and_not_to_the_copy_that_is_pushed) {
    expect_step(micro_coalesce,
                "L\nmul:sss 95 0 0\nmove:ss 1 95\nmove:ss 10 95\nwrite:-s 10\nL\nreturn:-s 1",
                "L\nmul:sss 1 0 0\nwrite:-s 1\nL\nreturn:-s 1");
}

Test(steps, an_access_takes_a_sum_that_wraps_and_one_that_does_not) {
    expect_step(micro_join_addresses,
                "L\nadd:ssk 10 0 3\ni32.add_sat_u:sks 10 8 10\nload8:ss 1 10\nreturn:-s 1",
                "L\nload8:ss-kk 1 0 8 3\nreturn:-s 1");
}

Test(steps, a_sum_stays_if_it_is_needed_again_or_its_base_changes) {
    expect_unchanged(micro_join_addresses, "L\nadd:ssk 1 0 3\nstore8:-ss 1 0\nreturn:-s 1");
    expect_unchanged(micro_join_addresses, "L\nadd:ssk 1 0 3\nstore8:-ss 1 1\nreturn:");
    expect_unchanged(micro_join_addresses, "L\nadd:ssk 1 0 3\nwrite:-s 1\nstore8:-ss 1 0\nreturn:");
    expect_unchanged(micro_join_addresses, "L\nadd:ssk 1 0 3\nread:s 0\nstore8:-ss 1 0\nreturn:");
}

// The second operand is computed in two steps, and the first still waits in its register.
Test(steps, a_tree_of_operations_never_touches_the_frame) {
    expect_step(micro_place_operands,
                "L\nload8:ss 2 0\nshl:ssk 3 1 2\nload8:ss 3 3\nsub:sss 2 2 3\nreturn:-s 2",
                "L\nload8:-s 0\nshl:-sk 1 2\nload8:-a\nsub:-ba\nreturn:-a");
}

Test(steps, a_float_waits_while_integers_are_computed) {
    expect_step(micro_place_operands,
                "L\nf64.neg:ss 2 0\nread:s 3\nread:s 4\nread:s 5\ni64.store:-ss 5 2\nreturn:",
                "L\nf64.neg:-s 0\nread:\nread:\nread:\ni64.store:-af\nreturn:");
}

#define SUM_OF_SQUARES "f64.mul:sss 10 0 0\nf64.add:sss 1 1 10\n?ne:-sk 2 0 "

Test(steps, a_sum_stays_in_its_register_round_a_loop) {
    expect_step(
        micro_place_operands, "L\nread:s 2\nL\n" SUM_OF_SQUARES "@2\nreturn:-s 1",
        "L\nread:s 2\nmove:fs 1\nL\nf64.mul:-ss 0 0\nf64.add:sgf 1\n?ne:-sk 2 0\nreturn:-s 1");
}

Test(steps, but_not_if_the_loop_has_another_entry) {
    expect_step(micro_place_operands, "L\n?eq:-sk 0 0 @2\nL\n" SUM_OF_SQUARES "@2\nreturn:-s 1",
                "L\n?eq:-sk 0 0\nL\nf64.mul:-ss 0 0\nf64.add:ssf 1 1\n?ne:-sk 2 0\nreturn:-s 1");
}
