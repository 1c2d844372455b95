// What modules do, as the unoptimised IR has it. `make spec` is far more thorough, but needs the
// specification's tests.
#include "tests/support/modules.h"

TestSuite(meaning, .fini = cli_clean_up);

// Runs `code`, which gives an i64, in a module with a page of memory and these other fields.
static Ending run(const char *fields, const char *code) {
    g_autofree char *text =
        g_strdup_printf("%s (memory 1) (func (export \"_start\") (local $x i32) (local $y i64)"
                        "(i64.store (i32.const 0) (block (result i64) %s)))",
                        fields, code);
    g_autoptr(Module) module = module_of(text);
    return module_run(module);
}

static void expect_value(const char *fields, const char *code, Value value) {
    Ending ending = run(fields, code);
    cr_expect(!ending.trap && ending.first == value, "%s gives 0x%llx, and trap %d", code,
              (unsigned long long)ending.first, ending.trap);
}

static void expect_trap(const char *fields, const char *code, Trap trap) {
    g_autofree char *whole = g_strconcat(code, " (return) ", NULL);
    cr_expect_eq(run(fields, whole).trap, trap, "%s", code);
}

Test(meaning, a_pushed_local_survives_a_later_set) {
    expect_value("",
                 "(local.set $y (i64.const 5)) local.get $y (local.set $y (i64.const 3))"
                 "local.get $y i64.sub",
                 2);
    expect_value("",
                 "local.get $y (loop (local.set $y (i64.add (local.get $y) (i64.const 1)))"
                 "(br_if 0 (i64.lt_u (local.get $y) (i64.const 9)))) local.get $y i64.sub",
                 -9);
}

Test(meaning, a_local_is_zero_on_the_path_that_does_not_set_it) {
    expect_value("",
                 "(if (i32.load (i32.const 8)) (then (local.set $y (i64.const 7))))"
                 "(i64.add (local.get $y) (i64.const 1))",
                 1);
}

Test(meaning, dead_code_takes_any_types_and_builds_nothing) {
    expect_value("",
                 "(br 0 (i64.const 4)) f32.add drop select (block (loop (br_table 0 1 0"
                 "(i32.const 0)))) (if (then (unreachable)) (else (nop))) i64.eqz drop",
                 4);
}

Test(meaning, an_address_and_an_offset_do_not_wrap) {
    expect_trap("", "(i32.load offset=8 (i32.const -4))", TRAP_MEMORY);
    expect_trap("", "(i32.load offset=0xffffffff (i32.const 1))", TRAP_MEMORY);
    expect_value("(data (i32.const 4) \"\\2a\")",
                 "(i64.load8_u (i32.add (i32.const -4) (i32.const 8)))", 42);
}

Test(meaning, division_traps_where_the_remainder_does_not) {
    expect_trap("", "(i32.div_s (i32.const 0x80000000) (i32.const -1))", TRAP_OVERFLOW);
    expect_value("", "(i64.rem_s (i64.const 0x8000000000000000) (i64.const -1))", 0);
}

Test(meaning, a_swapped_comparison_is_still_false_for_a_nan) {
    expect_value("", "(i64.extend_i32_u (f64.ge (f64.const nan) (f64.const 1)))", 0);
    expect_value("", "(i64.extend_i32_u (f32.gt (f32.const 2) (f32.const 1)))", 1);
}

Test(meaning, a_negative_i32_has_zeros_above_it) {
    expect_value("", "(i64.extend_i32_u (i32.const -1))", UINT32_MAX);
    expect_value("", "(i64.extend_i32_s (i32.const -1))", UINT64_MAX);
}

Test(meaning, blocks_and_calls_pass_several_values) {
    expect_value("(func $turn (param i64 i64 i64) (result i64 i64 i64)"
                 "  local.get 1 local.get 2 local.get 0)",
                 "(call $turn (i64.const 1) (i64.const 20) (i64.const 300))"
                 "(loop (param i64 i64 i64) (result i64 i64 i64) (call $turn)"
                 "  (br_if 0 (i32.lt_u (local.tee $x (i32.add (local.get $x) (i32.const 1)))"
                 "                     (i32.const 4))))"
                 "(if (param i64 i64) (result i64 i64) (i32.const 0) (then (unreachable)))"
                 "i64.sub i64.mul",
                 300 * (1 - 20));
}

Test(meaning, a_table_of_branches_may_repeat_its_targets) {
    static const Value results[] = {11, 1, 11, 1, 1, 11};
    for (unsigned i = 0; i < G_N_ELEMENTS(results); i++) {
        g_autofree char *code = g_strdup_printf(
            "(block (result i64) (br_table 0 1 0 1 1 0 (i64.const 1) (i32.const %d)))"
            "(i64.add (i64.const 10))",
            i < 5 ? (int)i : -1);
        expect_value("", code, results[i]);
    }
}

#define TABLE                                                                                      \
    "(type $a (func (result i64))) (type $b (func (result i64))) (table 4 funcref)"                \
    "(func $one (type $a) (i64.const 1)) (func $two (type $a) (i64.const 2)) (func $other)"        \
    "(elem (i32.const 0) $one $two $other) (elem $spare func $two $one)"

Test(meaning, a_table_call_compares_types_by_their_structure) {
    expect_value(TABLE, "(call_indirect (type $b) (i32.const 1))", 2);
    expect_trap(TABLE, "(call_indirect (type $b) (i32.const 2))", TRAP_SIGNATURE);
    expect_trap(TABLE, "(call_indirect (result f32) (i32.const 0))", TRAP_SIGNATURE);
    expect_trap(TABLE, "(call_indirect (type $b) (i32.const 3))", TRAP_NULL_ELEMENT);
    expect_trap(TABLE, "(call_indirect (type $b) (i32.const 4))", TRAP_UNDEFINED_ELEMENT);
}

Test(meaning, a_table_index_may_take_five_bytes) {
    g_autoptr(GBytes) bytes = BYTES(HEADER "\1\4\1\x60\0\0"
                                           "\3\2\1\0"
                                           "\4\4\1\x70\0\1"
                                           "\7\12\1\6_start\0\0"
                                           "\12\15\1\13\0\x41\0\x11\0\x80\x80\x80\x80\0\x0b");
    g_autoptr(Module) module = MUST(wasm_parse, "long.wasm", bytes);
    cr_expect_eq(module_run(module).trap, TRAP_NULL_ELEMENT);
}

Test(meaning, elements_are_copied_as_if_through_a_buffer) {
    expect_value(TABLE,
                 "(table.copy (i32.const 1) (i32.const 0) (i32.const 3))"
                 "(call_indirect (type $a) (i32.const 2))",
                 2);
    expect_value(TABLE,
                 "(table.copy (i32.const 0) (i32.const 1) (i32.const 3))"
                 "(call_indirect (type $a) (i32.const 0))",
                 2);
    expect_value(TABLE,
                 "(table.init $spare (i32.const 3) (i32.const 1) (i32.const 1))"
                 "(call_indirect (type $a) (i32.const 3))",
                 1);
    expect_trap(TABLE, "(table.copy (i32.const 2) (i32.const 0) (i32.const -1))", TRAP_TABLE);
    expect_trap(TABLE,
                "(elem.drop $spare)"
                "(table.init $spare (i32.const 0) (i32.const 0) (i32.const 1))",
                TRAP_TABLE);
}

Test(meaning, passive_data_is_bounded_by_its_own_segment) {
    const char *data = "(data $a \"abc\") (data $b \"def\") (data $c (i32.const 64) \"g\")";
    expect_value(data,
                 "(memory.init $b (i32.const 8) (i32.const 1) (i32.const 2))"
                 "(i64.load (i32.const 8))",
                 'f' << 8 | 'e');
    expect_trap(data, "(memory.init $a (i32.const 8) (i32.const 2) (i32.const 2))", TRAP_MEMORY);
    expect_trap(data, "(memory.init $c (i32.const 8) (i32.const 0) (i32.const 1))", TRAP_MEMORY);
    expect_trap(data, "(data.drop $a) (memory.init $a (i32.const 8) (i32.const 0) (i32.const 1))",
                TRAP_MEMORY);
}

Test(meaning, a_segment_out_of_bounds_traps_at_the_start) {
    expect_trap("(data (i32.const 65535) \"ab\")", "", TRAP_MEMORY);
    expect_trap("(data (i32.const -1) \"\")", "", TRAP_MEMORY);
    expect_trap("(table 1 funcref) (elem (i32.const 1) 0)", "", TRAP_TABLE);
}

Test(meaning, a_segment_far_out_stays_out_of_the_image_and_keeps_its_turn) {
    g_autoptr(Module) module =
        module_of("(memory 1000) (data (i32.const 0) \"aaaa\") (data (i32.const 60000000) \"z\")"
                  "(data (i32.const 1) \"b\") (func (export \"_start\")"
                  "  (i32.store8 (i32.const 2) (i32.load8_u (i32.const 60000000))))");
    cr_expect_eq(module->image_size, 4);
    cr_expect_eq(module_run(module).first, UNALIGNED(uint32_t, const, "abza"));
}

Test(meaning, the_start_function_runs_first) {
    expect_value("(global $g (mut i64) (i64.const 3)) (global $k i64 (i64.const 5)) (start $first)"
                 "(func $first (global.set $g (i64.mul (global.get $g) (global.get $k))))",
                 "(global.get $g)", 15);
}

Test(meaning, an_import_is_a_call_of_the_host) {
    expect_trap("(import \"env\" \"odd\" (func $odd (param i64) (result f32 f64)))",
                "(call $odd (i64.const 1))", TRAP_IMPORT);
    g_autoptr(Module) module = module_of("(import \"a\" \"fd_read\" (func (param i32 i64) (result "
                                         "f64))) (func (export \"_start\"))");
    cr_assert_eq(module->environment.import_count, 1);
    cr_expect_str_eq(module->environment.imports[0].type, "iI:F");
    cr_expect(module->reads_input);
}

Test(meaning, only_what_main_or_the_table_can_reach_is_built) {
    g_autoptr(Module) module = module_of(
        "(table funcref (elem $held)) (func $held (call $called)) (func $called) (func $unused)"
        "(func $in_dead_code) (func (export \"_start\") (return) (call $in_dead_code))");
    g_autoptr(IrProgram) program = module_ir(module);
    g_autoptr(GString) names = g_string_new(NULL);
    IR_EACH_FUNCTION (function, program)
        g_string_append_printf(names, "%s ", function->name);
    cr_expect_str_eq(names->str, "module.start _start held called ");
}
