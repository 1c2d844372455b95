// The instructions that the compiler chooses. Each program's result is checked too.
#include "compiler/isa/catalog.h"
#include "tests/support/cli.h"
#include "tests/support/observe.h"

#include <criterion/criterion.h>

TestSuite(selection, .fini = cli_clean_up);

#define INPUT "// input: \"\\x05\\x03\\x07\\x02\\x0b\\x0d\\x01\\x09\"\n"

static void expect_chosen(const char *engine, const char *program, const char *rows,
                          unsigned runs) {
    g_autoptr(Observation) seen = observe(engine, program);
    expect_runs(seen, rows, runs);
}

Test(selection, indexed_loads) {
    static const char element[] =
        INPUT "u32 first; u32 t[] = {9, 8, 7, 6, 5, 4}; fn main() { write(t[read()]); }";
    expect_chosen("r32:nofuse", element, "LOAD32XI r*, r*, 4", 1);
    expect_chosen("r16:nofuse", element, "LOAD32XI r*, r*, 4", 1);
    expect_chosen("s16:nofuse", element, "LOAD32XI 0, 4", 1);
    expect_chosen("a8:nofuse", element, "LOAD32XI 4", 1);
    static const char pointer[] =
        INPUT "fn main() { let p = read(); write(load16(p + read() * 2)); }";
    expect_chosen("r32:nofuse", pointer, "LOAD16X *", 1);
    expect_chosen("s16:nofuse", INPUT "fn main() { write(load8(read() + read())); }", "LOAD8X", 1);
    expect_chosen("r32:nofuse", INPUT "u32 t[9]; fn main() { t[read()] = 1; write(t[read()]); }",
                  "STORE32XI *, 0|LOAD32XI *, 0", 2);
}

Test(selection, compare_and_branch) {
    static const char two[] = INPUT "fn main() { if (read() < read()) write(1); }";
    static const char one[] = INPUT "fn main() { if (read() <= 9) write(1); }";
    for (const char *const *engine =
             (const char *[]){"r32:nofuse", "r16:nofuse", "s16:nofuse", "a8:nofuse", NULL};
         *engine; engine++) {
        g_autoptr(Observation) seen = observe(*engine, two);
        expect_runs(seen, "BL? *|BG? *", 1);
        expect_runs(seen, "LT*|LE*|GT*|GE*", 0);
        expect_chosen(*engine, one, "BGT? *9, @*|BLT? *10, @*", 1);
    }
}

Test(selection, a_comparison_or_an_address_is_copied_only_where_a_row_absorbs_it) {
    static const char program[] =
        INPUT "u32 p; u32 a[300]; fn main() { let i = read(); let j = read(); a[i * j] += j;"
              "if (j < i) write(1); for (let k = j; k; k--) write(k); if (j < i) write(a[7]); }";
    expect_chosen("r32:nofuse", program, "LT *|SHLI *", 0);
    expect_chosen("s16:nofuse", program, "LT|GT|SHLI *", 0);
    expect_chosen("s8:nofuse", program, "SHL", 1);
}

// The optimiser must not leave the address as a variable that the loop carries round.
Test(selection, an_address_in_a_loops_test_is_absorbed_after_inversion) {
    expect_chosen("r32:nofuse",
                  INPUT "u32 p; u32 a[300]; fn main() { let i = read(); a[read()] = 9;"
                        "while (a[i] < 5) { a[i] = read(); i = read() & 7; } write(i); }",
                  "SHLI *", 0);
}

Test(selection, immediates) {
    static const char program[] = INPUT "fn main() { write(rotr(read() * 8 - 3, 7) >> 24); }";
    g_autoptr(Observation) seen = observe("r32:nofuse", program);
    expect_runs(seen, "SHLI *, 3|ADDI *, -3|ROTLI *, 25|SHRI *, 24", 4);
    expect_runs(seen, "LI*|MOV *", 0);
}

// Writes all four of its bytes.
static void append_use(GString *program, uint32_t constant) {
    g_string_append_printf(
        program, "store32(0, %u); for (let i = 0; i < n; i++) write(load8(i));\n", constant);
}

Test(selection, constants_of_every_size_on_every_isa) {
    g_autoptr(GString) program = g_string_new("// input: \"\\x04\"\nfn main() { let n = read();\n");
    for (unsigned bits = 0; bits < 32; bits++) {
        uint32_t edges[] = {(1U << bits) - 1, 1U << bits, -(1U << bits), ~(1U << bits),
                            0x9e3779b9U >> bits};
        for (size_t i = 0; i < G_N_ELEMENTS(edges); i++)
            append_use(program, edges[i]);
    }
    g_string_append(program, "}");
    g_auto(GStrv) names = catalog_names();
    for (char **name = names; *name; name++) {
        g_autofree char *engine = g_strconcat(*name, ":nofuse:O0", NULL);
        g_autoptr(Observation) seen = observe(engine, program->str);
        cr_expect_eq(seen->test->output->len, 32 * 5 * 4);
    }
}

Test(selection, a_constant_takes_the_fewest_steps_and_then_the_fewest_units) {
    static const struct {
        const char *engine;
        uint32_t constant;
        const char *rows;
        unsigned steps;
    } cases[] = {
        {"s8:nofuse", 127, "LIT 127", 1},
        {"s8:nofuse", 128, "LIT 1|LIT 0|C2", 3},
        {"s8:nofuse", 0xffffffff, "LIT 0|NOT", 2},
        {"s8:nofuse", 0x9e3779b9, "LIT *|C5", 6},
        {"s16:nofuse", 255, "LIT 255", 1},
        {"s16:nofuse", 0xffffff00, "LITN 255", 1},
        {"s16:nofuse", 0x123456, "LIT24 18, 13398", 1},
        {"s16:nofuse", 0x12345678, "LIT24 18, 13398|APPEND8 120", 2},
        {"r16:nofuse", -64U, "LI r?, -64", 1},
        {"r16:nofuse", 64, "LI16 r?, 64", 1},
        {"r16:nofuse", 0x10000, "LI32 r?, 0x10000", 1},
        {"r32:nofuse", 0x7ffff, "LI r*, 0x7ffff", 1},
        {"r32:nofuse", 0x80000, "LI32 r*, 0x80000", 1},
        {"r24:nofuse", 0x12345678, "LI24 r*, 0x123456|APPEND8 r*, 120", 2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *program = g_strdup_printf("fn main() { write(%u); }", cases[i].constant);
        g_autoptr(Observation) seen = observe(cases[i].engine, program);
        expect_runs(seen, cases[i].rows, cases[i].steps);
        expect_runs(seen, "*", cases[i].steps + 2);
    }
}

static const char tree[] = INPUT "fn main() { let a = read() + read(); let b = read() * read();"
                                 "let c = a ^ b; write(c - read()); }";

Test(selection, values_stay_on_the_stack) {
    expect_chosen("s16:nofuse", tree, "GET*|SET*|TEE*|SWAP|DUP|OVER", 0);
    expect_chosen("s8:nofuse", tree, "PICK*|PUT*|SWAP|DUP*|OVER|NIP", 0);
    static const char twice[] = INPUT "fn main() { let a = read(); write(a * a); }";
    expect_chosen("s16:nofuse", twice, "SET*|TEE*", 0);
    expect_chosen("s16:nofuse", twice, "*", 5);
}

Test(selection, operands_commute_to_spare_a_shuffle) {
    static const char program[] =
        INPUT "fn main() { let a = read(); let b = read(); write(b < a); }";
    expect_chosen("s8:nofuse", program, "READ|GT|WRITE|RET0", 5);
    expect_chosen("s8:nofuse", program, "*", 5);
}

Test(selection, a_chain_stays_in_the_accumulator) {
    static const char program[] = INPUT "fn main() { write((read() * 3 + 1 ^ 5) >> 1); }";
    expect_chosen("a8:nofuse", program, "LDA*|STAR*|MOV *|LI*", 0);
    expect_chosen("a8:nofuse", INPUT "fn main() { let a = read(); write(a - read()); }", "RSUB r*",
                  1);
}

Test(selection, a_tied_operand_is_copied_only_if_it_lives_on) {
    expect_chosen("r16-two:nofuse", tree, "MOV *", 0);
    expect_chosen("r16-two:nofuse",
                  INPUT "fn main() { let a = read(); let b = read(); write(a * b); write(a); }",
                  "MOV *", 0);
    expect_chosen("r16-two:nofuse",
                  INPUT "fn main() { let a = read(); let b = read();"
                        "write(a * b); write(a); write(b); }",
                  "MOV *", 1);
}

Test(selection, rewrites_stand_in_for_missing_operations) {
    g_autoptr(Observation) seen =
        observe("isa t from r32\nremove REM REMI ROTL ROTR ROTLI NE NEI LE OP OPI\n",
                INPUT "fn main() { let a = read(); let b = read();"
                      "write(a % b); write(rotr(a, b) >> 25); write(a != b); write(a <= b); }");
    expect_runs(seen, "DIV *|MUL *", 2);
    expect_runs(seen, "SHL *|SHR *|OR *", 3);
    expect_runs(seen, "EQ *|LT *|XORI *, 1", 4);
}

Test(selection, a_generator_yields_in_one_instruction_where_there_is_one) {
    static const char program[] =
        INPUT "gen both(n) { for (let i = 0; i < n; i++) { yield i; yield read(); } }\n"
              "fn main() { for (let x in both(read())) write(x); }";
    g_autoptr(Observation) seen = observe("wide:nofuse", program);
    expect_runs(seen, "INIT_COROUTINE *", 1);
    cr_expect_geq(observed_runs(seen, "YIELD *"), 2 * 10, "%s", seen->listing);
    expect_runs(seen, "CALL *", 0);
    expect_chosen("r32:nofuse", program, "CALL*", 0);
}
