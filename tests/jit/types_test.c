#include "compiler/ir/edit.h"
#include "compiler/opt/optimise.h"
#include "tests/support/modules.h"
#include "vms/native/types.h"

TestSuite(types, .fini = cli_clean_up);

static char letter(ValueType type) {
    return "-iIfF"[type];
}

// The function $f's types, by the letters of an import's: those of its parameters, its result, and
// then its phis, selects and loads. `start` is the program, and has a float $x and an integer $n.
static void expect_types(const char *fields, const char *start, const char *wanted) {
    g_autofree char *text =
        g_strdup_printf("(memory 1) %s (func (export \"_start\") (local $x f64) (local $n i32)"
                        "(local.set $n (i32.clz (i32.load (i32.const 0))))"
                        "(local.set $x (f64.convert_i32_u (local.get $n))) %s)",
                        fields, start);
    g_autoptr(Module) module = module_of(text);
    g_autoptr(IrProgram) program = MUST(ir_compile, module, &(OptOptions){.level = OPT_O0});
    g_autoptr(Types) types = types_infer(program);
    g_autoptr(GString) found = g_string_new(NULL);
    IR_EACH_FUNCTION (function, program) {
        if (!g_str_equal(function->name, "f"))
            continue;
        const Prototype *prototype = &types->functions[function->id];
        for (uint32_t i = 0; i < prototype->parameter_count; i++)
            g_string_append_c(found, letter(prototype->parameters[i]));
        g_string_append_printf(found, ":%c:", letter(prototype->result));
        IR_EACH_VALUE_OF (value, function)
            if (value->kind == IR_PHI || ir_is_op(value, OP_SELECT) ||
                ir_has_flags(value, OP_LOADS))
                g_string_append_c(found, letter(types->values[function->id][value->id]));
    }
    cr_expect_str_eq(found->str, wanted, "%s, not %s, for %s", found->str, wanted, fields);
}

Test(types, a_sum_of_floats_keeps_its_types) {
    expect_types("(func $f (param $sum f64) (param $at i32) (result f64)"
                 "  (loop (local.set $sum (f64.add (local.get $sum) (f64.load (local.get $at))))"
                 "    (br_if 0 (local.tee $at (i32.sub (local.get $at) (i32.const 8)))))"
                 "  (f64.add (local.get $sum) (f64.promote_f32 (f32.load (i32.const 0)))))",
                 "(f64.store (i32.const 0) (call $f (local.get $x) (local.get $n)))", "Fi:F:iFFf");
}

Test(types, a_float_that_is_only_passed_on_stays_one) {
    expect_types("(func $root (param f64) (f64.store (i32.const 0) (f64.sqrt (local.get 0))))"
                 "(func $f (param f64) (call $root (select (local.get 0) (f64.load (i32.const 8))"
                 "  (i32.load (i32.const 0)))))",
                 "(call $f (f64.load (i32.const 16)))", "F:-:FiF");
}

Test(types, a_reinterpretation_changes_nothing_far_away) {
    expect_types("(func $f (param $x f64) (result i64) (local $bits i64)"
                 "  (local.set $bits (i64.reinterpret_f64 (local.get $x)))"
                 "  (loop (br_if 0 (i64.eqz (local.tee $bits (i64.ctz (local.get $bits))))))"
                 "  (local.get $bits))",
                 "(i64.store (i32.const 0) (call $f (local.get $x)))", "F:I:I");
}

Test(types, a_use_in_a_loop_outweighs_those_outside) {
    expect_types("(func $f (param $x f64)"
                 "  (loop (br_if 0 (i64.eqz (i64.reinterpret_f64 (local.get $x)))))"
                 "  (f64.store (i32.const 0) (f64.mul (local.get $x) (local.get $x))))",
                 "(call $f (local.get $x))", "I:-:");
}

Test(types, a_word_stays_narrow_though_it_flows_into_a_wide_value) {
    expect_types("(func $f (param i32) (result i64) (select (i64.extend_i32_u (local.get 0))"
                 "  (i64.const -1) (local.get 0)))",
                 "(i64.store (i32.const 0) (call $f (local.get $n)))", "i:I:I");
}

Test(types, a_global_is_narrow_where_only_its_low_half_is_read) {
    expect_types("(global $top (mut i32) (i32.const 8))"
                 "(func $f (param i32) (i32.store (local.get 0) (local.get 0)))",
                 "(global.set $top (local.get $n)) (call $f (global.get $top))", "i:-:");
}

Test(types, the_callables_of_a_signature_agree) {
    expect_types("(table funcref (elem $f $root))"
                 "(func $f (param f64) (result f64) (f64.const 0))"
                 "(func $root (param f64) (result f64) (f64.sqrt (local.get 0)))",
                 "(f64.store (i32.const 0) (call_indirect (param f64) (result f64)"
                 "  (local.get $x) (local.get $n)))",
                 "F:F:");
}
