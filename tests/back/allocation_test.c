// Which values get the registers and the short encodings.
#include "tests/support/observe.h"

#include <criterion/criterion.h>

enum { TURNS = 200, COLD_VALUES = 12 };

#define SPILLS "LOAD_FRAME *|STORE_FRAME *|LOAD_FAR *|STORE_FAR *"

// Cold values are read first and written last, so all of them live through `middle`.
static Observation *observe_amid_cold_values(const char *engine, const char *middle) {
    g_autoptr(GString) program = g_string_new("// input: \"abcdefghijkl\\xc8mnop\"\nfn main() {\n");
    for (unsigned i = 0; i < COLD_VALUES; i++)
        g_string_append_printf(program, "let cold%u = read();\n", i);
    g_string_append(program, middle);
    for (unsigned i = 0; i < COLD_VALUES; i++)
        g_string_append_printf(program, "write(cold%u);\n", i);
    return observe(engine, g_string_append(program, "}")->str);
}

static void expect_cold(const Observation *seen, const char *patterns) {
    uint64_t runs = observed_runs(seen, patterns);
    cr_expect(runs > 0 && runs < TURNS / 4, "%s ran %u times on %s", patterns, (unsigned)runs,
              seen->listing);
}

static const char hot_loop[] =
    "let n = read(); let a = 1; let b = 2; let c = 3;\n"
    "for (let i = 0; i < n; i++) { a += b ^ i; b += c * a; c ^= a - b; }\n"
    "write(a); write(b); write(c);\n";

Test(allocation, a_loop_that_fits_eight_registers_spills_only_cold_values) {
    g_autoptr(Observation) seen = observe_amid_cold_values("r16:nofuse", hot_loop);
    cr_expect_gt(seen->profile->counts.steps, 6 * TURNS);
    expect_cold(seen, SPILLS "|MOV *");
}

Test(allocation, enough_registers_spill_nothing) {
    g_autoptr(Observation) seen = observe_amid_cold_values("r24:nofuse", hot_loop);
    expect_runs(seen, SPILLS "|MOV *", 0);
}

Test(allocation, hot_locals_get_the_short_encodings) {
    g_autoptr(Observation) by_depth = observe_amid_cold_values("s8:nofuse", hot_loop);
    expect_cold(by_depth, "PICK_FAR|PUT_FAR");
    g_autoptr(Observation) by_slot = observe_amid_cold_values(
        "s8-var:nofuse",
        "let n = read(); let a = 1; for (let i = 0; i < n; i++) a += a ^ i; write(a);");
    expect_cold(by_slot, "GET s*|SET s*");
}

Test(allocation, a_constant_is_set_once_before_its_loop) {
    g_autoptr(Observation) seen =
        observe("r32:nofuse", "// input: \"\\xc8\"\nfn main() { let h = 1;"
                              "for (let n = read(); n; n--) h = (h ^ n) * 0x01000193; write(h); }");
    expect_runs(seen, "LI32 *, 0x1000193", 1);
}

Test(allocation, a_constant_without_a_register_is_made_again_and_never_stored) {
    g_autoptr(GString) program = g_string_new(
        "// input: \"\\xc8\"\nfn main() { let h = 1; for (let n = read(); n; n--) {\n");
    for (unsigned i = 0; i < 12; i++)
        g_string_append_printf(program, "h = rotl(h, n) ^ %u;\n", 0x9e3779b9U * (i + 1));
    g_autoptr(Observation) seen =
        observe("r16:nofuse", g_string_append(program, "} write(h); }")->str);
    expect_runs(seen, SPILLS, 0);
    uint64_t made = observed_runs(seen, "LI32 *");
    cr_expect(made >= 6 * TURNS && made < 12 * TURNS, "%u on %s", (unsigned)made, seen->listing);
}

Test(allocation, a_sum_that_is_needed_much_later_does_not_keep_both_its_operands_alive) {
    g_autoptr(GString) program = g_string_new("fn main() {\n");
    for (unsigned i = 0; i < 6; i++)
        g_string_append_printf(program, "let sum%u = read() + read();\n", i);
    for (unsigned i = 0; i < 6; i++)
        g_string_append_printf(program, "write(sum%u);\n", i);
    g_autoptr(Observation) seen = observe("r16:nofuse", g_string_append(program, "}")->str);
    expect_runs(seen, SPILLS, 0);
}

Test(allocation, arguments_are_computed_where_the_callee_finds_them) {
    g_autoptr(Observation) seen =
        observe("r32:nofuse:O0", "// input: \"ab\"\nfn less(a, b) { return a - b; }\n"
                                 "fn main() { write(less(read() + 1, read() * 3)); }");
    expect_runs(seen, "CALL *, less", 1);
    expect_runs(seen, "MOV *", 0);
}
