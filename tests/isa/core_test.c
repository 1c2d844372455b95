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

Test(core, data) {
    expect_lacks("s16", "remove DROP", "drop a value: ( a -- )");
    expect_lacks("r32", "accumulator",
                 "move a value between the accumulator and any register, both ways");
}

Test(core, operations) {
    expect_lacks("r32", "remove MUL OP OPI", "compute a * b");
    expect_lacks("r32", "remove OP OPI\nreplace fused 2 MUL d:reg a:reg b:reg  d = a * b",
                 "compute a * b");
    expect_lacks("s8", "remove SUB XOR OP", "compute a - b and no way to compute a ^ b");
    expect_lacks("s8", "remove LT GT OP", "compute or branch on either a < b or a <= b");
    expect_lacks("s8", "remove LOAD16 OP1", "do load16(a)");
    expect_lacks("s8", "remove STORE8 OP_STORE", "do store8(a, b)");
    expect_lacks("r32", "remove READ", "do read()");
}

Test(core, jumps_and_branches) {
    expect_lacks("r32", "remove JUMP", "branch: there is no `goto j`");
    expect_lacks("s8", "remove JUMP_BACK", "branch back: there is no `goto j`");
    expect_lacks("s8", "remove JUMP", "branch ahead: there is no `goto j`");
    expect_lacks("s8", "remove JZ JNZ",
                 "branch on whether a value is zero, 12 units ahead or just past a jump");
}

Test(core, calls_and_returns) {
    expect_lacks("r32", "remove CALL CALL_FAR", "call: there is no `call(j, base)`");
    expect_lacks("s8", "remove CALL_BACK", "call back: there is no `call(j)`");
    expect_lacks("r32", "remove RET", "return a value: `return a`");
}

// The core is a list of abilities, and each of these descriptions has them in another way.
static const char *expect_complete(const char *parent, const char *edits) {
    g_autofree char *text = g_strdup_printf("isa t from %s\n%s\n", parent, edits);
    cli_write("t.isa", text);
    return cli_expect(0, cli_run("isa", "check", "./t.isa:nofuse")).out;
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

Test(core, a_stack_machine_needs_no_exchange_and_no_bare_return) {
    expect_complete("s16", "remove SWAP RET0");
}

Test(core, one_sense_of_branch_and_no_equality_will_do) {
    expect_complete("s8", "remove JZ EQ OP");
}

Test(core, a_short_reach_is_a_limit_and_no_lack) {
    cli_expect_text(expect_complete("r16", "remove LOAD_FAR"), "frames of 256 slots");
    cli_expect_text(expect_complete("s16", "remove JUMP_FAR CALL_FAR"),
                    "jumps of 127 units, calls of 32767 units\n");
}
