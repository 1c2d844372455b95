// Each kind of bad bytecode, beside the nearest that is good.
#include "tests/support/assembler.h"
#include "tests/support/must.h"

static void expect_verdict(Bytecode *bytecode, const char *program, const char *fault) {
    g_autoptr(GError) error = NULL;
    const char *found = bytecode_verify(bytecode, &error) ? "valid" : error->message;
    cr_expect(g_str_has_suffix(found, fault), "%s: %s", program, found);
}

static void expect_fault(const char *machine, const char *program, const char *fault) {
    g_autoptr(Isa) isa = MUST(isa_load, machine);
    g_autoptr(Bytecode) bytecode = assemble_program(isa, program);
    expect_verdict(bytecode, program, fault);
}

static void expect_valid(const char *machine, const char *program) {
    expect_fault(machine, program, "valid");
}

Test(verifier, instructions_are_whole) {
    static const char fault[] = "there is no whole instruction";
    expect_fault("r32", "fn main 1 0 0; bytes 0 0 0 255; RET0",
                 "the bytecode is not valid: at 1, there is no whole instruction");
    // A MOV, whose 4-bit registers are read as whole bytes.
    expect_valid("r32", "fn main 2 0 0; bytes 1 0 0 0; RET0");
    expect_fault("r32", "fn main 2 0 0; bytes 0x11 0 0 0; RET0", fault);
    expect_fault("r32", "fn main 1 0 0; RET0; bytes 0",
                 "the code is too large, or not whole units");

    g_autoptr(Isa) isa = MUST(isa_load, "r32");
    g_autoptr(Bytecode) cut = assemble_program(isa, "fn main 1 0 0; RET0; LI32 0 5");
    cut->size -= 4;
    expect_verdict(cut, "an LI32 without its second unit", fault);
}

Test(verifier, headers_are_possible) {
    expect_fault("r32", "fn main 1 0 0; RET0; fn f 1 2 0; RET0", "header is impossible");
    expect_fault("r32", "fn main 1 0 2; RET0", "header is impossible");
    expect_fault("r32", "fn main 1 1 0; RET0", "there is no main function without parameters");
    expect_fault("r32", "fn main 1 0 0; fn f 1 0 0; RET0", "a function is out of order");
    expect_fault("r32", "fn main 1 0 0; RET0; fn f 1 0 0", "a function is out of order");
}

Test(verifier, slots_lie_in_the_frame) {
    static const char fault[] = "a slot lies outside the frame";
    expect_valid("r32", "fn main 2 0 0; MOV 1 0; RET0");
    expect_fault("r32", "fn main 2 0 0; MOV 2 0; RET0", fault);
    expect_fault("r32", "fn main 2 0 0; MOV 0 2; RET0", fault);
    expect_fault("r16", "fn main 300 0 0; STORE_FAR 0 300; RET0", fault);
    expect_valid("s16", "fn main 2 0 0; GET 1; SET 0; RET0");
    expect_fault("s16", "fn main 2 0 0; GET 2; SET 0; RET0", fault);
    expect_valid("s8", "fn main 3 0 0; PICK 2; RET0");
    expect_fault("s8", "fn main 2 0 0; PICK 2; RET0", fault);
    expect_fault("s8", "fn main 2 0 0; LIT 0; LIT 3; PUT_FAR; RET0", fault);
    expect_fault("s8", "fn main 0 0 0; DUP; RET0", fault);
}

Test(verifier, the_operand_stack_stays_in_its_frame) {
    static const char fault[] = "the operand stack leaves its frame";
    expect_fault("s16", "fn main 2 0 0; DROP; RET0", fault);
    expect_fault("s16", "fn main 0 0 1; RET", fault);
    expect_valid("s16", "fn main 65533 0 0; LIT 0; RET0");
    expect_fault("s16", "fn main 65534 0 0; LIT 0; RET0", fault);
}

Test(verifier, jumps_land_on_instructions_of_their_function) {
    static const char fault[] = "a jump leads to no instruction of its function";
    expect_valid("r32", "fn main 1 0 0; JUMP 2; LI32 0 0; RET0");
    expect_fault("r32", "fn main 1 0 0; JUMP 1; LI32 0 0; RET0", fault);
    expect_fault("r32", "fn main 1 0 0; JUMP -2", fault);
    expect_fault("r32", "fn main 1 0 0; BZ 0 1; RET0", fault);
    expect_fault("r32", "fn main 1 0 0; JUMP 1; fn f 1 0 0; RET0", fault);
    expect_fault("r32", "fn main 1 0 0; BZ 0 -1", "control runs off a function's end");
}

Test(verifier, all_paths_bring_the_same_depth) {
    static const char fault[] = "two paths bring different depths of the operand stack";
    expect_valid("s16", "fn main 0 0 0; LIT 1; JZ 0; RET0");
    expect_valid("s16", "fn main 0 0 0; LIT 1; DUP; JZ 0; WRITE; RET0");
    expect_valid("s16", "fn main 0 0 0; READ; JZ 2; LIT 1; JUMP 1; LIT 2; WRITE; RET0");
    expect_fault("s16", "fn main 0 0 0; READ; JZ 1; LIT 1; RET0", fault);
    expect_fault("s16", "fn main 0 0 0; LIT 1; JUMP -2", fault);
    expect_fault("s16", "fn main 0 0 0; JUMP 1; LIT 1; WRITE; RET0",
                 "the operand stack leaves its frame");
}

Test(verifier, a_slot_field_does_not_reach_the_operand_stack) {
    expect_valid("s16", "fn main 1 0 0; LIT 1; GET 0; RET0");
    expect_fault("s16", "fn main 1 0 0; LIT 1; GET 1; RET0", "a slot lies outside the frame");
}

Test(verifier, popped_fields_are_literals_with_one_way_in) {
    static const char fault[] = "a popped field is no literal";
    expect_valid("s8", "fn main 1 0 0; LIT 0; LIT 0; C2; JUMP; RET0");
    expect_fault("s8", "fn main 1 0 0; READ; JUMP; RET0", fault);
    expect_fault("s8", "fn main 1 0 0; DUP; JUMP; RET0", fault);
    expect_fault("s8", "fn main 1 0 0; JUMP; RET0", fault);
    expect_fault("s8", "fn main 1 0 0; READ; LIT 0; C2; JUMP; RET0", fault);
    expect_fault("s8", "fn main 1 0 0; LIT 0; READ; NIP; JUMP; RET0", fault);
    expect_fault("s8", "fn main 1 0 0; LIT 0; NOT; JUMP; RET0", "a popped field is out of range");
    // The branch lands between the literal and the jump that pops it, and brings a byte of input.
    expect_fault("s8", "fn main 1 0 0; READ; READ; LIT 2; JZ; DROP; LIT 0; JUMP; RET0", fault);
}

// On the first path the local holds 0. The jump brings a byte of input.
Test(verifier, a_local_is_never_a_literal) {
    expect_fault("s8", "fn main 1 0 0; LIT 0; NIP; DUP; JUMP; READ; NIP; LIT 6; JUMP_BACK",
                 "a popped field is no literal");
}

Test(verifier, calls_and_returns_match_their_headers) {
    expect_valid("r32", "fn main 3 0 0; CALL 1 2; RET0; fn f 2 2 0; RET0");
    expect_fault("r32", "fn main 3 0 0; CALL 1 3; RET0; fn f 2 2 0; RET0; RET0",
                 "a call does not lead to a function");
    expect_fault("r32", "fn main 3 0 0; CALL 2 2; RET0; fn f 2 2 0; RET0",
                 "a call's arguments lie outside the frame");
    expect_valid("s16", "fn main 1 0 0; LIT 1; CALL 4; DROP; RET0; fn f 1 1 1; RETI 0");
    expect_fault("s16", "fn main 1 0 0; CALL 4; DROP; RET0; fn f 1 1 1; RETI 0",
                 "a call's arguments lie outside the frame");
    expect_fault("r32", "fn main 1 0 0; RET 0", "a return does not match its function's header");
    expect_fault("s16", "fn main 1 0 1; RET0", "a return does not match its function's header");
}

Test(verifier, a_resume_point_cannot_be_forged) {
    static const char overwritten[] = "a coroutine's slot is overwritten";
    expect_valid("wide", "fn main 2 0 0; INIT_COROUTINE 0 2; LI 1 64; YIELD 0; RET0");
    expect_fault("wide", "fn main 2 0 0; INIT_COROUTINE 0 2; LI 0 64; YIELD 0; RET0", overwritten);
    expect_fault("wide", "fn main 2 0 0; INIT_COROUTINE 0 2; ADDI 0 0 1; YIELD 0; RET0",
                 overwritten);
    expect_valid("wide",
                 "fn main 2 0 0; INIT_COROUTINE 0 2; CALL 1 3; YIELD 0; RET0; fn f 1 0 1; RETI 9");
    expect_fault("wide",
                 "fn main 2 0 0; INIT_COROUTINE 0 2; CALL 0 3; YIELD 0; RET0; fn f 1 0 1; RETI 9",
                 overwritten);
    expect_fault("wide", "fn main 1 0 0; INIT_COROUTINE 0 3; YIELD 0; RET0; fn f 1 0 0; RET0",
                 "a jump leads to no instruction of its function");
    expect_fault("wide", "fn main 1 0 0; INIT_COROUTINE 0 0; YIELD 0",
                 "control runs off a function's end");
}

Test(verifier, a_coroutine_is_marked_on_every_path_to_it) {
    static const char fault[] = "a coroutine is resumed before it is marked";
    expect_fault("wide", "fn main 1 0 0; YIELD 0; RET0", fault);
    expect_fault("wide", "fn main 2 0 0; INIT_COROUTINE 1 1; YIELD 0; RET0", fault);
    expect_fault("wide", "fn main 2 0 0; BZ 1 1; INIT_COROUTINE 0 1; YIELD 0; RET0", fault);
    expect_fault("wide",
                 "fn main 2 0 0; INIT_COROUTINE 1 2; YIELD 1; INIT_COROUTINE 0 1; YIELD 0; RET0",
                 fault);
    expect_fault("wide", "fn main 1 0 0; RET0; fn f 1 1 0; YIELD 0; RET0", fault);
}

Test(verifier, a_selector_names_a_member) {
    expect_valid("s8", "fn main 0 0 0; LIT 1; LIT 2; LIT 0; OP; RET0");
    expect_fault("s8", "fn main 0 0 0; LIT 1; LIT 2; LIT 127; OP; RET0",
                 "a popped field is out of range");
    expect_fault("s8", "fn main 0 0 0; LIT 1; LIT 2; READ; OP; RET0",
                 "a popped field is no literal");
    expect_fault("r16", "fn main 1 0 0; OP 0 0 0 511; RET0", "there is no whole instruction");
}

// The opcode is OP's, and the last of its members takes three operands.
Test(verifier, a_popped_selector_decides_what_the_instruction_pops) {
    g_autoptr(Isa) isa = MUST(isa_load, "s8");
    g_autofree char *program = g_strdup_printf("fn main 0 0 0; LIT 1; LIT 2; LIT %u; OP; RET0",
                                               isa_find_row(isa, "OP_BULK")->selection);
    expect_fault("s8", program, "the operand stack leaves its frame");
}

Test(verifier, a_popped_field_has_32_bits) {
    expect_fault("s8", "fn main 0 0 0; LIT 1; LIT 0; C64; JUMP; RET0",
                 "a popped field is out of range");
}

Test(verifier, a_switchs_table_is_whole_and_leads_to_instructions) {
    expect_valid("r32", "fn main 1 0 0; SWITCH 0; bytes 1 0 0 0 3 0 0 0 255 255 255 255; RET0");
    expect_fault("r32", "fn main 1 0 0; SWITCH 0; bytes 1 0 0 0 3 0 0 0 2 0 0 0; RET0",
                 "a jump leads to no instruction of its function");
    static const char fault[] = "a switch's table runs off its function's end";
    expect_fault("r32", "fn main 1 0 0; SWITCH 0; bytes 3 0 0 0 3 0 0 0 3 0 0 0; RET0", fault);
    expect_fault("r32", "fn main 1 0 0; SWITCH 0; bytes 255 255 255 255", fault);
    expect_fault("r32", "fn main 1 0 0; SWITCH 0", fault);
    expect_fault("s16", "fn main 0 0 0; LIT 0; LIT 0; SWITCH; bytes 0 0 0 0 253 255 255 255",
                 "two paths bring different depths of the operand stack");
}

// The table holds the second function, under a signature with two parameters and a result.
static void expect_table_fault(const char *machine, const char *program, const char *fault) {
    g_autoptr(Isa) isa = MUST(isa_load, machine);
    g_autoptr(Bytecode) bytecode = assemble_program(isa, program);
    bytecode->callable_count = 2;
    bytecode->callables =
        g_memdup2((BytecodeCallable[]){{0}, {1, 0}}, 2 * sizeof(BytecodeCallable));
    bytecode->signature_count = 1;
    bytecode->signatures = g_memdup2(&(BytecodeSignature){2, 1}, sizeof(BytecodeSignature));
    expect_verdict(bytecode, program, fault);
}

Test(verifier, a_call_through_the_table_agrees_with_every_callee) {
    expect_table_fault("r32", "fn main 3 0 0; CALL_TABLE 1 0 0; RET0; fn f 2 2 1; RET 0", "valid");
    expect_table_fault("r32", "fn main 3 0 0; CALL_TABLE 2 0 0; RET0; fn f 2 2 1; RET 0",
                       "a call's arguments lie outside the frame");
    expect_table_fault("r32", "fn main 3 0 0; CALL_TABLE 1 0 1; RET0; fn f 2 2 1; RET 0",
                       "a call does not lead to a function");
    expect_table_fault("r32", "fn main 3 0 0; CALL_TABLE 1 0 0; RET0; fn f 2 1 1; RET 0",
                       "a function does not have its signature");
    expect_table_fault("r32", "fn main 3 0 0; RET0", "the table holds what is no function");
    expect_table_fault("s16", "fn main 0 0 0; LIT 0; LIT 0; CALL_TABLE 0; RET0; fn f 2 2 1; RETI 0",
                       "a call's arguments lie outside the frame");
}
