// Which copies become moves and loans. Each refusal here is a box that would be used after it is
// freed, and stands beside a program that differs just enough to be safe.
#include "compiler/ownership/ownership.h"
#include "tests/support/assembler.h"
#include "tests/support/must.h"

static const char stack[] = "isa t from s16\n"
                            "fused 2 GET2 a:slot4 b:slot4  ( -- a b )\n"
                            "fused 3 STEP a:slot8          ( -- a ) a = a + 1\n"
                            "fused 2 INC_GET a:slot8  ( z -- z + 1, a )\n";
static const char registers[] = "isa t from r32\n"
                                "MARK  c:reg j:rel16  mark(j, c)\n"
                                "YIELD c:reg          swap(c)\n";
static const char accumulator[] = "isa t from a8\n";

// A word for each choice in the program, and then each function's unwritten slots if it has any.
static char *decide(const char *description, const char *program, OwnershipRules rules) {
    static const char *const words[] = {"copy ", "move ", "borrow ", "lend "};
    g_autoptr(Isa) isa = MUST(isa_parse, "t.isa", description, strlen(description));
    g_autoptr(Bytecode) bytecode = assemble_program(isa, program);
    MUST(bytecode_verify, bytecode);
    g_autofree Plan *plans = plan_rows(isa);
    g_autoptr(Ownership) ownership = ownership_new(bytecode, plans, rules);
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < bytecode->instruction_count; i++)
        PLAN_EACH_ACTION (action, &plans[bytecode->instructions[i].row->index])
            if (action->is_choice)
                g_string_append(text, words[action_sharing(action, rules, ownership->variants[i])]);
    for (uint32_t i = 0; i < bytecode->function_count; i++)
        if (ownership->unwritten[i])
            g_string_append_printf(text, "%s:%u ", bytecode->functions[i].name,
                                   ownership->unwritten[i]);
    return g_strchomp(g_string_free(text, false));
}

// The code is that of a function with four parameters, which comes after main and a function of
// one.
static void expect(const char *description, const char *code, const char *counted,
                   const char *borrowed) {
    g_autofree char *program =
        g_strconcat("fn main 0 0 0; RET0; fn g 1 1 0; RET0; fn f 4 4 0; ", code, "; RET0", NULL);
    g_autofree char *moves = decide(description, program, OWNERSHIP_MOVES);
    g_autofree char *loans = decide(description, program, OWNERSHIP_LOANS);
    cr_expect_str_eq(moves, counted, "counted gives '%s' for %s", moves, code);
    cr_expect_str_eq(loans, borrowed, "borrowed gives '%s' for %s", loans, code);
}

Test(sharing, the_last_use_is_a_move) {
    expect(stack, "GET 0; WRITE; GET 0; WRITE", "copy move", "borrow borrow");
    expect(registers, "MOV 1 0; WRITE 1; MOV 2 0; WRITE 2", "copy move", "borrow borrow");
}

Test(sharing, a_use_before_a_write_is_a_last_use) {
    expect(stack, "GET 0; WRITE; READ; SET 0; GET 0; WRITE", "move move", "borrow borrow");
    expect(registers, "MOV 1 0; READ 0; WRITE 1; WRITE 0", "move", "move");
}

Test(sharing, a_use_on_any_later_path_prevents_a_move) {
    expect(stack, "GET 0; JZ 1; RET0; GET 0; WRITE", "copy move", "borrow borrow");
    expect(stack, "GET 0; JZ -2", "copy", "borrow");
    expect(registers, "MOV 1 0; BZ 1 -2", "copy", "borrow");
    expect(registers, "MOV 1 0; BZ 1 -1", "move", "move");
}

Test(sharing, a_loan_ends_before_its_lender_is_overwritten) {
    expect(stack, "GET 0; WRITE; READ; SET 0", "move", "borrow");
    expect(stack, "GET 0; READ; SET 0; WRITE", "move", "move");
    expect(registers, "MOV 1 0; WRITE 1; READ 0", "move", "borrow");
    expect(registers, "MOV 1 0; READ 0; WRITE 1", "move", "move");
}

Test(sharing, a_loan_does_not_leave_its_block) {
    expect(stack, "GET 0; SET 1; JUMP 0; GET 0; GET 1; BEQ 0", "copy move move",
           "copy borrow borrow");
    expect(registers, "MOV 1 0; JUMP 0; BEQ 0 1 0", "copy", "copy");
}

Test(sharing, a_loan_lasts_for_all_that_borrow_from_it) {
    expect(registers, "MOV 1 0; MOV 2 1; WRITE 2; READ 0", "move move", "borrow borrow");
    expect(registers, "MOV 1 0; MOV 2 1; READ 0; WRITE 2", "move move", "move borrow");
    expect(stack, "GET 0; READ; SWAP; SET 1; SET 0; GET 1; WRITE", "move move", "move borrow");
}

Test(sharing, a_lender_may_move_while_its_reference_lives) {
    expect(registers, "MOV 1 0; MOV 2 0; READ 0; WRITE 1; WRITE 2", "copy move", "borrow move");
    expect(registers, "MOV 1 0; MOV 2 0; READ 0; WRITE 2; READ 2; WRITE 1", "copy move",
           "lend move");
}

Test(sharing, the_holder_that_lasts_longer_keeps_the_reference) {
    expect(stack, "READ; TEE 0; WRITE; JUMP 0; GET 0; WRITE", "copy move", "lend borrow");
    expect(stack, "READ; DUP; SET 0; WRITE; JUMP 0; GET 0; WRITE", "copy move", "lend borrow");
    expect(registers, "MOV 1 0; WRITE 0; JUMP 0; WRITE 1", "copy", "lend");
    expect(accumulator, "READ; STAR 0; WRITE; JUMP 0; LDAR 0; WRITE", "copy move", "lend borrow");
}

Test(sharing, an_argument_borrows_only_from_below_the_callee) {
    expect(stack, "GET 0; CALL -5", "move", "borrow");
    expect(stack, "GET 0; CALL -5; READ; JUMP 0; WRITE", "move", "borrow");
    expect(registers, "MOV 2 1; CALL 2 -4", "move", "borrow");
    expect(registers, "MOV 2 3; CALL 2 -4", "move", "move");
}

Test(sharing, a_result_is_not_the_argument_whose_slot_it_takes) {
    g_autofree char *found = decide(registers,
                                    "fn main 0 0 0; RET0; fn g 1 1 1; RET 0;"
                                    "fn f 2 1 0; MOV 1 0; CALL 1 -4; JUMP 0; WRITE 1; RET0",
                                    OWNERSHIP_LOANS);
    cr_expect_str_eq(found, "borrow");
}

Test(sharing, a_popped_field_is_a_use) {
    expect("isa t from s8\n", "LIT 0; DUP; NIP; JUMP", "move", "move");
}

// The row names the topmost local twice, and drops it without a test for an empty slot.
Test(sharing, a_value_that_is_still_to_be_dropped_does_not_move) {
    expect(stack, "INC_GET 3; WRITE", "copy", "lend");
}

Test(sharing, a_call_ends_the_accumulators_reference) {
    expect(accumulator, "READ; STAR 0; CALL 0 -12", "move", "move");
}

Test(sharing, a_fused_row_has_a_choice_for_each_copy) {
    expect(stack, "GET2 0 1; BEQ 0; GET 0; WRITE", "copy move move", "borrow borrow borrow");
    expect(stack, "GET2 0 0; BEQ 0", "copy move", "borrow borrow");
    expect(stack, "STEP 0; WRITE; JUMP 0; GET 0; WRITE", "copy move", "borrow borrow");
}

Test(sharing, a_value_that_a_generator_resumes_with_is_live) {
    expect(registers, "MARK 3 2; YIELD 3; RET0; MOV 1 0; WRITE 1; YIELD 3; JUMP -4", "copy",
           "borrow");
    expect(registers, "MARK 3 3; YIELD 3; WRITE 0; RET0; READ 0; MOV 1 0; WRITE 1; YIELD 3", "copy",
           "borrow");
}

Test(sharing, a_result_is_no_loan) {
    g_autofree char *found =
        decide(stack, "fn main 0 0 0; RET0; fn f 1 1 1; GET 0; RET", OWNERSHIP_LOANS);
    cr_expect_str_eq(found, "move");
}

Test(sharing, slots_that_are_used_before_they_are_written_are_noted) {
    g_autofree char *found = decide(registers,
                                    "fn main 4 0 0; READ 3; WRITE 3; RET0;"
                                    "fn f 4 1 1; BZ 0 1; READ 2; RET 2",
                                    OWNERSHIP_LOANS);
    cr_expect_str_eq(found, "f:3");
}
