// Expressions on 64 bits, with signs and with floats, and what they must become.
#include "compiler/ir/edit.h"
#include "tests/opt/shorthand.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>

TestSuite(types, .fini = cli_clean_up);

static void describe(GString *text, const IrValue *value) {
    if (ir_is_constant(value)) {
        g_string_append_printf(text, "%" G_GINT64_FORMAT, (int64_t)value->number);
    } else if (ir_has_flags(value, OP_LOADS) && ir_is_constant(value->operands[0]) &&
               value->operands[0]->number <= 32) {
        g_string_append_c(text, "X.Y.xyF.G"[value->operands[0]->number / 4]);
    } else {
        g_string_append_printf(text, "%s(", op_name(value->op));
        for (uint32_t i = 0; i < value->operand_count; i++) {
            g_string_append(text, i ? ", " : "");
            describe(text, value->operands[i]);
        }
        g_string_append_printf(text, ir_is_access(value) && value->offset ? " + %u)" : ")",
                               value->offset);
    }
}

// The statements store at 1000 the value that is to have this form.
static void expect_stored(const char *statements, OptLevel level, const char *wanted) {
    g_autoptr(Module) module = shorthand_module("", statements);
    g_autoptr(IrProgram) program = shorthand_optimise(module, (OptOptions){.level = level});
    g_autoptr(GString) text = g_string_new(NULL);
    IR_EACH_VALUE_OF (value, program->main)
        if (ir_has_flags(value, OP_STORES) && ir_is_number(value->operands[0], 1000))
            describe(text, value->operands[1]);
    cr_expect_str_eq(text->str, wanted, "%s became %s, not %s", statements, text->str, wanted);
}

static void expect_form(const char *type, const char *expression, const char *wanted) {
    g_autofree char *statement = g_strdup_printf("(%s.store 1000 %s)", type, expression);
    expect_stored(statement, OPT_O1, wanted);
}

Test(types, the_rules_serve_for_64_bits) {
    expect_form("i64", "(i64.mul 0x200000000L X)", "i64.shl(X, 33)");
    expect_form("i64", "(i64.sub (i64.add X 3L) 5L)", "i64.add(X, -2)");
    expect_form("i64", "(i64.rem_u X 0x10000000000L)", "i64.and(X, 1099511627775)");
    expect_form("i64", "(i64.or (i64.shl X 5L) (i64.shr_u X 59L))", "i64.rotl(X, 5)");
    expect_form("i64", "(i64.shl X (i64.and Y 63L))", "i64.shl(X, Y)");
    expect_form("i64", "(i64.shl X (i64.and Y 31L))", "i64.shl(X, i64.and(Y, 31))");
    expect_form("i64", "(i64.sub (i64.add X Y) X)", "Y");
    expect_form("i32", "(i64.eqz (i64.xor X Y))", "i64.eq(X, Y)");
    expect_form("i32", "(i64.le_u X 9L)", "i64.lt_u(X, 10)");
}

Test(types, no_rule_mixes_the_widths) {
    expect_form("i64", "(i64.add (i64.extend_i32_u (i32.add x 1)) 2L)", "i64.add(add(x, 1), 2)");
    expect_form("i64", "(i64.sub (i64.extend_i32_u (i32.add x y)) (i64.extend_i32_u y))",
                "i64.sub(add(x, y), y)");
}

Test(types, a_sign_goes_where_nothing_is_negative) {
    expect_form("i32", "(i32.div_s (i32.shr_u x 1) 3)", "div(shr(x, 1), 3)");
    expect_form("i32", "(i32.rem_s (i32.and x 255) 8)", "and(x, 7)");
    expect_form("i32", "(i32.shr_s (i32.and x 255) y)", "shr(and(x, 255), y)");
    expect_form("i32", "(i32.lt_s (i32.and x 255) 9)", "lt(and(x, 255), 9)");
    expect_form("i64", "(i64.div_s (i64.shr_u X 1L) 4L)", "i64.shr_u(X, 3)");
    expect_form("i32", "(i32.div_s x 4)", "i32.div_s(x, 4)");
    expect_form("i32", "(i32.lt_s (i32.or x 0x80000000) (i32.and y 7))", "1");
    expect_form("i32", "(i32.le_s x 9)", "i32.lt_s(x, 10)");
    expect_form("i32", "(i32.le_s x 0x7fffffff)", "1");
    expect_stored("(if (i32.gt_s x 0) (then (i32.store 1000 (i32.div_s x 2))))", OPT_O2,
                  "shr(x, 1)");
    expect_stored("(if (i64.lt_s X Y) (then (i32.store 1000 (i64.ne Y X))))", OPT_O2, "1");
}

Test(types, what_fits_in_32_bits_is_done_in_32) {
    expect_form("i64", "(i64.add (i64.shr_u X 40L) 7L)", "add(i64.shr_u(X, 40), 7)");
    expect_form("i32", "(i64.lt_s (i64.extend_i32_u x) 9L)", "lt(x, 9)");
    expect_form("i64", "(i64.add (i64.extend_i32_u x) 7L)", "i64.add(x, 7)");
    expect_form("i32", "(i32.clz (i32.wrap_i64 (i64.shr_u X 32L)))", "i32.clz(i64.shr_u(X, 32))");
    expect_form("i32", "(i32.clz (i32.wrap_i64 (i64.mul (i64.extend_i32_s (i32.xor x y)) -3L)))",
                "i32.clz(mul(xor(x, y), 4294967293))");
    expect_form("i64", "(i64.and X 0xffffffffL)", "i32.wrap_i64(X)");
    expect_form("i32", "(i32.wrap_i64 X)", "X");
}

Test(types, needless_extensions_go) {
    expect_form("i32", "(i32.shr_s (i32.shl x 24) 24)", "i32.extend8_s(x)");
    expect_form("i64", "(i64.shr_s (i64.shl X 32L) 32L)", "i64.extend32_s(X)");
    expect_form("i32", "(i32.extend16_s (i32.extend8_s x))", "i32.extend8_s(x)");
    expect_form("i32", "(i32.extend8_s (i32.and x 127))", "and(x, 127)");
    expect_form("i32", "(i32.extend8_s (i32.and x 255))", "i32.extend8_s(x)");
    expect_form("i32", "(i32.extend8_s (i32.shr_s x 24))", "i32.shr_s(x, 24)");
    expect_form("i32", "(i32.and (i32.extend8_s x) 255)", "and(x, 255)");
    expect_form("i64", "(i64.extend_i32_s (i32.extend8_s x))", "i64.extend8_s(x)");
    expect_form("i64", "(i64.extend_i32_s (i32.wrap_i64 X))", "i64.extend32_s(X)");
}

Test(types, a_load_takes_in_its_extension) {
    expect_form("i32", "(i32.extend8_s (i32.load8_u offset=3 x))", "i32.load8_s(x + 3)");
    expect_form("i64", "(i64.extend_i32_s (i32.load x))", "i64.load32_s(x)");
    expect_form("i64", "(i64.extend_i32_s (i32.load16_s x))", "i64.load16_s(x)");
    expect_form("i32", "(i32.extend8_s (i32.load16_u x))", "i32.extend8_s(load16(x))");
}

Test(types, a_constant_joins_an_offset_only_if_the_sum_cannot_wrap) {
    expect_form("i32", "(i32.load (i32.add x 8))", "load32(add(x, 8))");
    expect_form("i32", "(i32.load offset=4 (i32.add (i32.and x 255) 8))",
                "load32(and(x, 255) + 12)");
    expect_form("i32", "(i32.load (i32.or (i32.shl x 3) 4))", "load32(shl(x, 3) + 4)");
    expect_form("i32", "(i32.load offset=12 (i32.add (i32.or x 8) -8))", "load32(or(x, 8) + 4)");
    expect_form("i32", "(i32.load offset=12 (i32.add (i32.and x 8) -8))",
                "load32(add(and(x, 8), 4294967288) + 12)");
    expect_form("i32", "(i32.load offset=60 40)", "load32(100)");
    expect_form("i32", "(i32.load offset=104 -4)", "load32(4294967292 + 104)");
}

Test(types, selects) {
    expect_form("i64", "(select X Y (i32.or x 1))", "X");
    expect_form("i64", "(select X Y (i32.eqz x))", "select(Y, X, x)");
    expect_form("i64", "(select X X x)", "X");
    expect_form("i32", "(select 0 1 (i32.lt_s x y))", "i32.le_s(y, x)");
    expect_form("i64", "(select 1L 0L x)", "ne(x, 0)");
    expect_form("i32", "(i32.lt_u (select x 9 (i32.lt_u x 9)) 10)", "1");
    expect_stored("(i64.store 1000 (i64.sub (select X Y x) (select X Y x)))", OPT_O2, "0");
    expect_stored("(i64.store 1000 (i64.sub (select X Y x) (select X 1L x)))", OPT_O2,
                  "i64.sub(select(X, Y, x), select(X, 1, x))");
}

Test(types, floats_keep_their_nans_and_zeros) {
    expect_form("f64", "(f64.sub F F)", "f64.sub(F, F)");
    expect_form("f64", "(f64.mul F (f64.const \\0))", "f64.mul(F, 0)");
    expect_form("f64", "(f64.add F (f64.const \\0))", "f64.add(F, 0)");
    expect_form("i32", "(f64.eq F F)", "f64.eq(F, F)");
    expect_form("i32", "(i32.eqz (f64.lt F G))", "f64.le_or_nan(G, F)");
    expect_form("i32", "(i32.trunc_f64_s (f64.sqrt (f64.const \\10)))", "3");
    expect_form("i32", "(i32.and (i32.trunc_f64_s (f64.const nan)) 0)", "0");
}

Test(types, stores_reach_loads_of_other_types) {
    expect_stored("(i64.store32 x X) (i32.store 1000 (i32.clz (i32.load x)))", OPT_O2,
                  "i32.clz(i32.wrap_i64(X))");
    expect_stored("(i64.store8 x X) (i64.store 1000 (i64.load8_s x))", OPT_O2, "i64.extend8_s(X)");
    expect_stored("(i64.store offset=8 x X) (i64.store x Y) (i64.store 1000 (i64.load offset=8 x))",
                  OPT_O2, "X");
    expect_stored("(i64.store offset=4 x X) (i64.store x Y) (i64.store 1000 (i64.load offset=4 x))",
                  OPT_O2, "i64.load(x + 4)");
    expect_stored("(i64.store x X) (memory.fill y 0 1) (i64.store 1000 (i64.load x))", OPT_O2,
                  "i64.load(x)");
}
