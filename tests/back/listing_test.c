// Instructions as text: their bytes, their operands, and what they mean.
#include "tests/support/assembler.h"
#include "tests/support/must.h"

// `expected` has a line for each instruction: its assembly, a bar, and its meaning.
static void expect_listing(const char *machine, const char *program, const char *expected) {
    g_autoptr(Isa) isa = MUST(isa_load, machine);
    g_autoptr(Bytecode) bytecode = assemble_program(isa, program);
    MUST(bytecode_verify, bytecode);
    g_autoptr(GString) found = g_string_new(NULL);
    for (uint32_t i = 0; i < bytecode->instruction_count; i++) {
        g_autofree char *assembly = bytecode_assembly(bytecode, i);
        g_autofree char *meaning = bytecode_meaning(bytecode, i);
        g_string_append_printf(found, "%s | %s\n", assembly, meaning);
    }
    cr_expect_str_eq(found->str, expected, "%s", found->str);
}

Test(listing, r32) {
    expect_listing("r32",
                   "fn main 20 0 0; ADDI 3 0 -32; LI32 1 0xdeadbeef; LOAD32X 2 1 3;"
                   "STORE_FRAME 2 17; BLT 2 3 -6; CALL 4 2; RET0; fn seven 1 0 1; RETI 7",
                   "ADDI r3, r0, -32 | r3 = r0 + -32\n"
                   "LI32 r1, 0xdeadbeef | r1 = 0xdeadbeef\n"
                   "LOAD32X r2, r1, r3 | r2 = load32(r1 + (r3 << 2))\n"
                   "STORE_FRAME r2, s17 | s17 = r2\n"
                   "BLT r2, r3, @1 | if (r2 < r3) goto @1\n"
                   "CALL r4, seven | call(seven, r4)\n"
                   "RET0 | return\n"
                   "RETI 7 | return 7\n");
}

Test(listing, r16) {
    expect_listing("r16", "fn main 9 0 0; LI 7 1; INC 7 5; LOAD_FRAME 0 8; JUMP -3",
                   "LI r7, 1 | r7 = 1\n"
                   "INC r7, 5 | r7 = r7 + 5\n"
                   "LOAD_FRAME r0, s8 | r0 = s8\n"
                   "JUMP @3 | goto @3\n");
}

Test(listing, s16) {
    expect_listing("s16", "fn main 2 0 0; GET 1; ADDI -1; TEE 0; JNZ -4; RET0",
                   "GET s1 | ( -- s1 )\n"
                   "ADDI -1 | ( a -- a + -1 )\n"
                   "TEE s0 | ( a -- a ) s0 = a\n"
                   "JNZ @2 | ( a -- ) if (a != 0) goto @2\n"
                   "RET0 | return\n");
}

Test(listing, s8_resolves_depths_and_popped_fields) {
    expect_listing("s8", "fn main 200 0 0; PICK 2; LIT 1; LIT 2; C2; PUT_FAR; LIT 7; JUMP_BACK",
                   "PICK 2 | ( -- s197 )\n"
                   "LIT 1 | ( -- 1 )\n"
                   "LIT 2 | ( -- 2 )\n"
                   "C2 | ( a b -- a << 7 | b )\n"
                   "PUT_FAR | ( a -- ) s70 = a\n"
                   "LIT 7 | ( -- 7 )\n"
                   "JUMP_BACK | goto @4\n");
}

Test(listing, the_accumulator_and_coroutines) {
    expect_listing("a8", "fn main 2 0 0; LDAR 0; RSUB 1; RET0",
                   "LDAR r0 | acc = r0\nRSUB r1 | acc = r1 - acc\nRET0 | return\n");
    expect_listing("wide", "fn main 1 0 0; INIT_COROUTINE 0 1; YIELD 0; RET0",
                   "INIT_COROUTINE r0, @3 | mark(@3, r0)\nYIELD r0 | swap(r0)\nRET0 | return\n");
}

Test(listing, gives_bytes_in_the_order_of_memory) {
    g_autoptr(Isa) isa = MUST(isa_load, "r32");
    g_autoptr(Bytecode) bytecode = assemble_program(isa, "fn main 2 0 0; LI32 1 0xdeadbeef; RET0");
    MUST(bytecode_verify, bytecode);
    g_autofree char *bytes = bytecode_encoding(bytecode, 0);
    cr_expect(g_pattern_match_simple("01 00 00 ?? ef be ad de", bytes), "%s", bytes);
}
