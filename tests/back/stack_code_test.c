// What a good stack compiler does, one ability to a test. Each program's result is checked too.
#include "tests/support/cli.h"
#include "tests/support/observe.h"

#include <criterion/criterion.h>

TestSuite(stack_code, .fini = cli_clean_up);

#define INPUT "// input: \"\\x05\\x03\\x07\\x02\\x0b\\x0d\\x01\\x09\"\n"

static void expect_chosen(const char *engine, const char *program, const char *rows,
                          unsigned runs) {
    g_autoptr(Observation) seen = observe(engine, program);
    expect_runs(seen, rows, runs);
}

// `access` runs six times, with both `p` and `i` in locals.
static void expect_in_loop(const char *engine, const char *access, const char *row) {
    g_autofree char *program = g_strdup_printf(
        INPUT "u32 pad[10]; u32 t[999]; fn main() { let p = read(); let i = read();"
              "while (read() < 256) { %s; i += p; p ^= i; } write(t[read() & 7]); }",
        access);
    expect_chosen(engine, program, row, 6);
}

Test(stack_code, indexed_rows_are_chosen) {
    for (const char *const *engine = (const char *[]){"s16:nofuse", "s8-var:nofuse", NULL}; *engine;
         engine++) {
        expect_in_loop(*engine, "write(load32(p + i * 4))", "LOAD32X");
        expect_in_loop(*engine, "write(load16(i * 2 + p))", "LOAD16X");
        expect_in_loop(*engine, "store32(p + i * 4, i)", "STORE32X");
        expect_in_loop(*engine, "store16(i * 2 + p, 7)", "STORE16X");
    }
}

Test(stack_code, a_row_is_chosen_in_whatever_order_it_takes_its_operands) {
    for (const char *const *picture =
             (const char *[]){"a i v", "a v i", "i a v", "i v a", "v a i", "v i a", NULL};
         *picture; picture++) {
        g_autofree char *isa = g_strdup_printf(
            "isa t from s16\nreplace STORE32X ( %s -- ) store32(a + (i << 2), v)\n", *picture);
        expect_in_loop(isa, "store32(p + i * 4, p * i)", "STORE32X");
    }
    expect_in_loop("isa t from s16\nreplace STORE32I k:u8 ( a v -- ) store32(a + k, v)\n",
                   "store32(p + 40, i * 3)", "STORE32I 40");
}

Test(stack_code, a_slot_field_names_no_value_on_the_operand_stack) {
    static const char increments[] =
        "isa t from s16\nremove ADDI\nIINC s:slot8 + k:s16  s = s + k\n";
    expect_chosen(increments, INPUT "fn main() { write(read() + 40); }", "IINC *", 0);
    expect_chosen(increments,
                  INPUT
                  "fn main() { let a = 0; let b = 1; while (read() < 256) { a += 40; b *= 3; }"
                  "write(a); write(b); }",
                  "IINC *, 40", 8);
}

Test(stack_code, a_value_that_is_stored_and_needed_stays_on_the_stack) {
    expect_in_loop("s16:nofuse", "write(p)", "TEE *");
}

Test(stack_code, the_topmost_local_is_updated_where_it_lies) {
    static const char program[] = INPUT "fn main() { let n = read(); if (read()) write(0);"
                                        "if (read()) { n = n * 3 + 1; if (read()) write(1); }"
                                        "if (read()) write(2); write(n); }";
    expect_chosen("s8:nofuse", program, "NIP|PUT *", 1);
}

Test(stack_code, a_value_crosses_a_branch_on_the_stack) {
    static const char choice[] =
        INPUT "fn main() { write(read() & 1 ? read() * 3 : read() - read()); }";
    expect_chosen("s16:nofuse", choice, "GET *|SET *|TEE *", 0);
    expect_chosen("s8:nofuse", choice, "PICK *|PUT *|NIP|DUP|OVER", 0);
}

Test(stack_code, a_loop_keeps_a_long_constant_in_a_local) {
    expect_chosen("s8:nofuse",
                  INPUT "fn main() { while (read() < 99) write(read() * 0x9e3779b9); }", "C5", 1);
}

Test(stack_code, a_fetch_waits_for_the_fused_row_that_pops_it) {
    static const char isa[] = "isa t from s16\n"
                              "replace STORE8 ( a v -- ) store8(a, v)\n"
                              "fused 2 STORE8_AT s:slot8 ( v -- ) store8(s, v)\n";
    static const char format[] =
        INPUT "fn main() { let p = read(); let i = read(); while (read() < 256) { %s } write(p); }";
    g_autofree char *parted = g_strdup_printf(format, "store8(p, read() * 3); write(i);");
    expect_chosen(isa, parted, "STORE8_AT *", 3);
    g_autofree char *changed =
        g_strdup_printf(format, "let q = p; p = p * 3 & 63; store8(q, p + i);"
                                "write(load8(15)); i *= i;");
    expect_chosen(isa, changed, "STORE8_AT *", 0);
}
