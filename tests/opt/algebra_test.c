// Expressions and what they must become. x and y are any words, and b is a byte.
#include "compiler/ir/edit.h"
#include "compiler/opt/range.h"
#include "tests/opt/census.h"

#include <criterion/criterion.h>

static void describe(GString *text, const IrValue *value) {
    if (ir_is_constant(value)) {
        g_string_append_printf(text, "%d", (int32_t)value->number);
    } else if (ir_has_flags(value, OP_LOADS) && ir_is_constant(value->operands[0])) {
        g_string_append_c(text, "xyb"[value->operands[0]->number / 4]);
    } else {
        g_string_append_printf(text, "%s(", op_name(value->op));
        for (uint32_t i = 0; i < value->operand_count; i++) {
            g_string_append(text, i ? ", " : "");
            describe(text, value->operands[i]);
        }
        g_string_append_c(text, ')');
    }
}

static void expect_form(const char *expression, const char *wanted) {
    g_autofree char *source =
        g_strdup_printf("u32 a[16]; fn main() { for (let i = 0; i < 12; i++) store8(i, read());"
                        "let x = load32(0); let y = load32(4); let b = load8(8); store32(1000, %s);"
                        "for (let i = 0; i < 4; i++) write(load8(1000 + i)); }",
                        expression);
    g_autoptr(IrProgram) program = optimise_source(source, (OptOptions){.level = OPT_O1});
    g_autoptr(GString) text = g_string_new(NULL);
    IR_EACH_BLOCK (block, program->main)
        IR_EACH_VALUE (value, block)
            if (ir_is_op(value, OP_I32_STORE))
                describe(text, value->operands[1]);
    cr_expect_str_eq(text->str, wanted, "%s became %s, not %s", expression, text->str, wanted);
}

Test(algebra, canonical_forms) {
    expect_form("3 * x", "mul(x, 3)");
    expect_form("x - 5", "add(x, -5)");
    expect_form("x * 8", "shl(x, 3)");
    expect_form("x / 16", "shr(x, 4)");
    expect_form("x % 16", "and(x, 15)");
    expect_form("rotr(x, 7)", "rotl(x, 25)");
    expect_form("x << 33", "shl(x, 1)");
    expect_form("x <= 9", "lt(x, 10)");
    expect_form("x >= 9", "lt(8, x)");
    expect_form("!(x < y)", "le(y, x)");
    expect_form("load32(8 + 4 * (b + 1))", "load32(add(shl(b, 2), 12))");
}

Test(algebra, constants_move_outward) {
    expect_form("x + 1 + y + 2", "add(add(x, y), 3)");
    expect_form("(x + 7) - (y + 2)", "add(sub(x, y), 5)");
    expect_form("10 - (x + 3)", "sub(7, x)");
    expect_form("x * 3 * 5", "mul(x, 15)");
    expect_form("x + 4 == 9", "eq(x, 5)");
    expect_form("x + 4 < 9", "lt(add(x, 4), 9)");
}

Test(algebra, identities) {
    expect_form("(x + 0) * 1 | 0", "x");
    expect_form("x - x + (y ^ y) + x * 0", "0");
    expect_form("x + y - x", "y");
    expect_form("~~x", "x");
    expect_form("x - -y", "add(x, y)");
    expect_form("(x ^ y) == 0", "eq(x, y)");
    expect_form("!!(x < y)", "lt(x, y)");
    expect_form("x <= 0xffffffff", "1");
}

Test(algebra, known_bits) {
    expect_form("b & 255", "b");
    expect_form("b >> 8", "0");
    expect_form("b < 256", "1");
    expect_form("b % 1000", "b");
    expect_form("x * 2 & 1", "0");
    expect_form("(x & 8) == 8", "ne(and(x, 8), 0)");
    expect_form("x << (y & 31)", "shl(x, y)");
    expect_form("x << (y & 15)", "shl(x, and(y, 15))");
    expect_form("((x & 255) + y) & 255", "and(add(x, y), 255)");
    expect_form("x << 20 << 20", "0");
    expect_form("x << 24 >> 24", "and(x, 255)");
}

Test(algebra, rotations) {
    expect_form("x << 5 | x >> 27", "rotl(x, 5)");
    expect_form("x >> 5 ^ x << 27", "rotl(x, 27)");
    expect_form("x << y | x >> (32 - y)", "rotl(x, y)");
    expect_form("x >> y | x << -y", "rotr(x, y)");
    expect_form("x << y ^ x >> (32 - y)", "xor(shl(x, y), shr(x, sub(32, y)))");
    expect_form("x << 5 | x >> 26", "or(shl(x, 5), shr(x, 26))");
}

Test(algebra, a_division_that_may_trap_stays) {
    expect_form("0 / x", "div(0, x)");
    expect_form("1 / 0", "div(1, 0)");
    expect_form("0 / (x | 1)", "0");
}

// Numbers crowd around 0 and around the sign bit.
static Value draw(GRand *random, ValueType type) {
    Value number = (Value)g_rand_int(random) << 32 | g_rand_int(random);
    number >>= g_rand_int_range(random, 0, 64);
    number = g_rand_boolean(random) ? number : -number;
    return (g_rand_int_range(random, 0, 4) ? number : number + range_signed_limit(type)) &
           type_mask(type);
}

static IrRange range_around(GRand *random, Value number, ValueType type) {
    Value other = g_rand_boolean(random) ? draw(random, type)
                                         : number + (Value)g_rand_int_range(random, -2, 3);
    return ir_range_union(range_of_number(number), range_of_number(other & type_mask(type)));
}

Test(algebra, a_range_holds_every_result) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned i = 0; i < 2000000; i++) {
        Op op = i % OP_COUNT;
        if (!op_is(op, OP_ARITHMETIC))
            continue;
        bool is_unary = op_table[op].arity == 1;
        Value a = draw(random, op_type(op)), b = is_unary ? a : draw(random, op_type(op));
        IrRange around_a = range_around(random, a, op_type(op));
        IrRange around_b = is_unary ? around_a : range_around(random, b, op_type(op));
        if (op_trap(op, a, b)) {
            if (!range_may_trap(op, around_a, around_b))
                cr_assert_fail("%s of %#lx and %#lx is taken not to trap", op_name(op), a, b);
            continue;
        }
        IrRange range = range_of_operation(op, around_a, around_b);
        Value result = op_evaluate(op, a, b);
        if (result < range.low || result > range.high || result & ~range.bits)
            cr_assert_fail("%s of %#lx and %#lx is outside its range", op_name(op), a, b);
    }
}
