// What an incomplete ISA is told that it lacks, and the unusual ways of being complete.
#include "compiler/back/target.h"
#include "tests/support/cli.h"
#include "tests/support/must.h"

TestSuite(core, .fini = cli_clean_up);

// The message must list `lacks` and nothing else.
static void expect_lacks(const char *parent, const char *edits, const char *lacks) {
    g_autofree char *text = g_strdup_printf("isa t from %s\n%s", parent, edits);
    g_autoptr(Isa) isa = MUST(isa_parse, "t.isa", text, strlen(text));
    g_autoptr(GString) expected = g_string_new("the ISA t is not complete; it has\n  no way to ");
    g_string_replace(g_string_append(expected, lacks), " and no way to ", "\n  no way to ", 0);
    g_autoptr(GError) error = NULL;
    g_autoptr(Target) target = target_new(isa, &error);
    const char *found = target ? "it is complete" : error->message;
    cr_expect_str_eq(found, expected->str, "%s: %s", text, found);
}

Test(core, constants) {
    expect_lacks("r32", "remove LI LI32", "load a constant");
    expect_lacks("r32", "remove LI32 SHLI", "build a constant above 524287");
}

Test(core, slots) {
    expect_lacks("r16", "remove LOAD_FAR",
                 "read a frame's slots beyond the first 256 (it may have 65535)");
    expect_lacks("r32", "remove STORE_FRAME",
                 "write a frame's slots beyond the first 16 (it may have 65535)");
    expect_lacks("s16", "remove GET_FAR",
                 "read a frame's slots beyond the first 256 (it may have 65535)");
    expect_lacks("s16", "remove SET_FAR",
                 "write a frame's slots beyond the first 256 (it may have 65535)");
    expect_lacks("s8", "remove PICK_FAR",
                 "read a frame's slots beyond the first 8 (it may have 65535)");
}

Test(core, shuffles_and_the_accumulator) {
    expect_lacks("s16", "remove DROP", "drop a value: ( a -- )");
    expect_lacks("s16", "remove SWAP", "exchange two values: ( a b -- b a )");
    expect_lacks("r32", "accumulator",
                 "move a value between the accumulator and any register, both ways");
}

Test(core, operations) {
    expect_lacks("r32", "remove MUL OP OPI", "compute a * b");
    expect_lacks("r32", "remove OP OPI\nreplace fused 2 MUL d:reg a:reg b:reg  d = a * b",
                 "compute a * b");
    expect_lacks("s8", "remove SUB XOR OP", "compute a - b and no way to compute a ^ b");
    expect_lacks("s8", "remove EQ OP", "compute either a == b or a != b");
    expect_lacks("r32", "remove LT LE OP OPI", "compute either a < b or a <= b");
    expect_lacks("s8", "remove LOAD16 OP1", "do load16(a)");
    expect_lacks("s8", "remove STORE8 OP_STORE", "do store8(a, b)");
    expect_lacks("r32", "remove READ", "do read()");
}

Test(core, jumps_and_branches) {
    expect_lacks("s16", "remove JUMP_FAR",
                 "branch further than 127 units: `goto j` must reach 8388607");
    expect_lacks("r32", "remove JUMP", "branch: there is no `goto j`");
    expect_lacks("s8", "remove JUMP_BACK", "branch back: there is no `goto j`");
    expect_lacks("s8", "remove JUMP", "branch ahead: there is no `goto j`");
    expect_lacks("s8", "remove JZ", "branch at least 12 units ahead if a value is zero");
    expect_lacks("r32", "remove BNZ BNE BNEI BGTI BLT OP_BRANCH OP_BRANCHI OP_IBRANCH",
                 "branch at least 2 units ahead if a value is not zero");
}

Test(core, calls_and_returns) {
    expect_lacks("r32", "remove CALL CALL_FAR", "call: there is no `call(j, base)`");
    expect_lacks("s8", "remove CALL_BACK", "call back: there is no `call(j)`");
    expect_lacks("s16", "remove CALL_FAR",
                 "call further than 32767 units: `call(j)` must reach 8388607");
    expect_lacks("r32", "replace CALL_FAR b:slot8 + j:rel32  call(j, b)",
                 "call far with the callee's frame at any slot up to 65534");
    expect_lacks("r32", "remove RET", "return a value: `return a`");
    expect_lacks("s16", "remove RET0", "return without a value: `return`");
}

// The core is a list of abilities, and each of these descriptions has them in another way.
static void expect_complete(const char *parent, const char *edits) {
    g_autofree char *text = g_strdup_printf("isa t from %s\n%s\n", parent, edits);
    cli_write("t.isa", text);
    cli_expect(0, cli_run("isa", "check", "./t.isa:nofuse"));
}

Test(core, constants_may_come_through_the_accumulator) {
    expect_complete("a8", "remove LI8 LI32");
}

Test(core, slots_may_be_reached_through_the_accumulator) {
    expect_complete("a8", "remove LOAD_FRAME STORE_FRAME\n"
                          "GET_FAR + s:slot16  acc = s\nSET_FAR + s:slot16  s = acc");
}

Test(core, constants_may_be_built_from_an_upper_immediate) {
    expect_complete("r32", "remove LI32 SHLI\nLUI d:reg k:u20  d = k << 12");
}

Test(core, an_access_may_always_have_an_offset) {
    expect_complete("r32", "remove LOAD8 STORE32");
}

Test(core, a_branch_may_always_compare_two_values) {
    expect_complete("s16", "remove JZ JNZ JZ_FAR JNZ_FAR BEQI BNEI BLTI BGTI");
}
