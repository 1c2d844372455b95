// What analysis makes of WebAssembly on each machine. No handler is built for these tests.
#include "compiler/back/backend.h"
#include "compiler/opt/optimise.h"
#include "compiler/wasm/wasm.h"
#include "tests/direct/micros.h"
#include "tests/direct/text_module.h"
#include "vms/direct/generic.h"

TestSuite(analyse, .fini = cli_clean_up);

static const char *const machines[] = {"s8", "s16", "r16", "r32"};

static char *list_micros(const char *machine, const Module *module) {
    g_autoptr(Isa) plain = MUST(isa_load, machine);
    g_autoptr(Isa) isa = isa_with_offsets(plain);
    g_autoptr(Target) target = MUST(target_new, isa);
    g_autoptr(IrProgram) ir = MUST(ir_compile, module, &(OptOptions){.level = OPT_O1});
    g_autoptr(Bytecode) bytecode = MUST(bytecode_compile, ir, target, NULL);
    GString *out = g_string_new("\n");
    for (uint32_t i = 0; i < bytecode->function_count; i++) {
        g_auto(MicroCode) code = micro_analyse(bytecode, &bytecode->functions[i], true);
        g_autofree char *text = micros_text(&code);
        g_string_append_printf(out, "%s\n", text);
    }
    return g_string_free(out, false);
}

// The micros must hold the pattern `wanted`, and not the text `unwanted`.
static void expect_micros(const char *fields, const char *wanted, const char *unwanted) {
    g_autoptr(Module) module = MUST(wasm_load, text_module(fields));
    g_autofree char *pattern = g_strdup_printf("*\n%s\n*", wanted);
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        g_autofree char *listing = list_micros(machines[i], module);
        cr_expect(g_pattern_match_simple(pattern, listing) && !strstr(listing, unwanted),
                  "%s has:%s", machines[i], listing);
    }
}

Test(analyse, an_access_takes_its_offset_as_an_operand) {
    expect_micros("(func $main (i64.store offset=70000 (i32.load (i32.const 0))\n"
                  "    (i64.load offset=24 (i32.load (i32.const 4)))))",
                  "i64.load:-a-k 24\nload32:-k 0\ni64.store:-abk 70000", "add_sat");
}

Test(analyse, a_constant_of_64_bits_is_an_operand) {
    expect_micros("(func $main (i64.store (i32.const 0)\n"
                  "    (i64.mul (i64.load (i32.const 8)) (i64.const 6364136223846793005))))",
                  "i64.mul:-aw 6364136223846793005", "i64.or");
}

Test(analyse, a_member_of_an_escape_row_is_one_micro) {
    expect_micros(
        "(func $main (local $x f64) (local.set $x (f64.load (i32.const 8)))\n"
        "    (f64.store (i32.const 0) (f64.sqrt (f64.mul (local.get $x) (local.get $x)))))",
        "f64.mul:-aa\nf64.sqrt:-f\ni64.store:-kf 0", "move");
}

Test(analyse, a_switch_is_one_micro) {
    expect_micros("(func $main (block (block (block (block (block (block\n"
                  "    (br_table 0 1 2 3 4 0 1 2 5 (i32.load (i32.const 0))))\n"
                  "    (call $exit (i32.const 1))) (call $exit (i32.const 2)))\n"
                  "    (call $exit (i32.const 3))) (call $exit (i32.const 4)))\n"
                  "    (call $exit (i32.const 5))))",
                  "switch:-ak 8", "?");
}

Test(analyse, a_call_searches_the_table_itself) {
    expect_micros("(table funcref (elem $a $b)) (func $a) (func $b)\n"
                  "(func $main (call_indirect (i32.load (i32.const 0))))",
                  "call_table:-ak *", "table.find");
}

Test(analyse, a_constant_is_subtracted_by_adding) {
    expect_micros("(func $main (call $exit (i32.sub (i32.load (i32.const 0)) (i32.const 3))))",
                  "add:?ak*4294967293", "sub");
}

Test(analyse, all_operations_together_need_few_generic_handlers) {
    g_autoptr(GArray) forms = generic_forms();
    cr_expect_lt(forms->len, 4000, "there are %u", forms->len);
}
