// Holds each row's C to known answers and to the oracle, and its facts and recipes to its C.
#include "compiler/ops/spelling.h"
#include "tests/ops/oracle.h"

#include <criterion/criterion.h>
#include <glib.h>
#include <math.h>

static const struct {
    const char *name;
    Value a, b, result;
} answers[] = {
    {"i32.add", 0xfffffffe, 5, 3},
    {"i32.sub", 3, 5, 0xfffffffe},
    {"i32.mul", 0x10001, 0x10001, 0x20001},
    {"i32.div_u", 0xfffffffe, 2, 0x7fffffff},
    {"i32.rem_u", 0xffffffff, 10, 5},
    {"i32.and", 0xff00ff00, 0xf0f0f0f0, 0xf000f000},
    {"i32.or", 0xff00ff00, 0xf0f0f0f0, 0xfff0fff0},
    {"i32.xor", 0xff00ff00, 0xf0f0f0f0, 0x0ff00ff0},
    {"i32.shl", 0x87654321, 36, 0x76543210},
    {"i32.shr_u", 0x87654321, 36, 0x08765432},
    {"i32.shr_s", 0x87654321, 36, 0xf8765432},
    {"i32.shr_s", 0x76543210, 4, 0x07654321},
    {"i32.rotl", 0x87654321, 36, 0x76543218},
    {"i32.rotr", 0x87654321, 36, 0x18765432},
    {"i32.eq", 7, 7, 1},
    {"i32.ne", 7, 7, 0},
    {"i32.lt_u", 1, 0xffffffff, 1},
    {"i32.lt_u", 7, 7, 0},
    {"i32.le_u", 0xffffffff, 1, 0},
    {"i32.le_u", 7, 7, 1},
    {"i32.lt_s", 0xffffffff, 1, 1},
    {"i32.lt_s", 0x7fffffff, 0x80000000, 0},
    {"i32.le_s", 0x80000000, 0x80000000, 1},
    {"i32.le_s", 0, 0xffffffff, 0},
    {"i32.div_s", 0xfffffff9, 2, 0xfffffffd},
    {"i32.rem_s", 0xfffffff9, 2, 0xffffffff},
    {"i32.rem_s", 0x80000000, 0xffffffff, 0},
    {"i32.clz", 0x8000, 0, 16},
    {"i32.ctz", 0x18000, 0, 15},
    {"i32.popcnt", 0xdeadbeef, 0, 24},
    {"i32.extend8_s", 0x180, 0, 0xffffff80},
    {"i32.extend16_s", 0x18000, 0, 0xffff8000},
    {"i32.wrap_i64", 0x123456789, 0, 0x23456789},
    {"i32.add_sat_u", 0xfffffffe, 5, 0xffffffff},
    {"i64.add", 0xffffffff, 1, 0x100000000},
    {"i64.sub", 3, 5, -2},
    {"i64.mul", 0x100000001, 0x100000001, 0x200000001},
    {"i64.div_u", -2, 2, INT64_MAX},
    {"i64.div_s", -7, 2, -3},
    {"i64.rem_u", -1, 10, 5},
    {"i64.rem_s", -7, 2, -1},
    {"i64.rem_s", INT64_MIN, -1, 0},
    {"i64.and", 0xff00000000, 0xf0f00000ff, 0xf000000000},
    {"i64.or", 0xff00000000, 0xf0f00000ff, 0xfff00000ff},
    {"i64.xor", 0xff00000000, 0xf0f00000ff, 0x0ff00000ff},
    {"i64.shl", 0x87654321, 100, 0x7654321000000000},
    {"i64.shr_u", -16, 100, 0xfffffff},
    {"i64.shr_s", -64, 68, -4},
    {"i64.rotl", 0x87654321, 100, 0x7654321000000008},
    {"i64.rotr", 0x87654321, 68, 0x1000000008765432},
    {"i64.eq", 0x100000007, 7, 0},
    {"i64.ne", 0x100000007, 7, 1},
    {"i64.lt_u", 1, -1, 1},
    {"i64.le_u", 0x100000000, 1, 0},
    {"i64.lt_s", -1, 1, 1},
    {"i64.le_s", 0x80000000, 1, 0},
    {"i64.clz", 0x8000, 0, 48},
    {"i64.ctz", 0, 0, 64},
    {"i64.popcnt", -2, 0, 63},
    {"i64.extend8_s", 0x180, 0, -128},
    {"i64.extend16_s", 0x18000, 0, -32768},
    {"i64.extend32_s", 0x180000000, 0, INT32_MIN},
};

// These serve for each operation on floats that has the name once its types are left out.
static const struct {
    const char *name;
    double a, b, result;
} float_answers[] = {
    {"add", 1.5, 2.25, 3.75},
    {"sub", 1.5, 2.25, -0.75},
    {"mul", -1.5, 0.0, -0.0},
    {"div", -1, 0.0, -INFINITY},
    {"min", 0.0, -0.0, -0.0},
    {"max", -0.0, 0.0, 0.0},
    {"copysign", 2.5, -0.0, -2.5},
    {"abs", -2.5, 0, 2.5},
    {"neg", 0.0, 0, -0.0},
    {"sqrt", 6.25, 0, 2.5},
    {"ceil", -0.5, 0, -0.0},
    {"floor", -0.5, 0, -1},
    {"trunc", -2.75, 0, -2},
    {"nearest", 2.5, 0, 2},
    {"nearest", 3.5, 0, 4},
    {"eq", 0.0, -0.0, 1},
    {"ne", NAN, NAN, 1},
    {"lt", NAN, 1, 0},
    {"le", 1, 1, 1},
    {"lt_or_nan", NAN, 1, 1},
    {"le_or_nan", 2, 1, 0},
    {"trunc_s", -2.75, 0, -2},
    {"trunc_u", -0.75, 0, 0},
    {"trunc_u", 3e9, 0, 3e9},
    {"trunc_sat_s", NAN, 0, 0},
    {"trunc_sat_s", -2.75, 0, -2},
    {"trunc_sat_u", -2.75, 0, 0},
    {"convert_s", -3, 0, -3},
    {"convert_u", 3e9, 0, 3e9},
    {"demote", 0.375, 0, 0.375},
    {"promote", 0.375, 0, 0.375},
};

static void for_each_case(void (*check)(Op op, Value a, Value b)) {
    for (Op op = 0; op < OP_COUNT; op++) {
        Edges firsts = oracle_edges(op_type(op)), seconds = oracle_edges(op_table[op].operands[1]);
        for (int i = 0; op_is(op, OP_ARITHMETIC) && i < firsts.count * seconds.count; i++)
            check(op, firsts.items[i / seconds.count], seconds.items[i % seconds.count]);
    }
}

// Criterion is slow to count a passed assertion, and there are many cases.
#define EXPECT(holds)                                                                              \
    if (!(holds))                                                                                  \
    cr_expect_fail("%s(%#lx, %#lx): not so that %s", op_table[op].full_name, a, b, #holds)

static Value value_of(double number, ValueType type) {
    if (type_is_float(type))
        return type == TYPE_F32 ? VALUE_FROM_F32((float)number) : VALUE_FROM_F64(number);
    return (Value)(int64_t)number & type_mask(type);
}

static unsigned check_float_answers(Op op) {
    const OpInfo *info = &op_table[op];
    g_autoptr(GRegex) types = g_regex_new("^...\\.|_[if](32|64)", 0, 0, NULL);
    g_autofree char *name = g_regex_replace_literal(types, info->full_name, -1, 0, "", 0, NULL);
    unsigned count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(float_answers); i++) {
        if (!g_str_equal(float_answers[i].name, name))
            continue;
        Value a = value_of(float_answers[i].a, info->operands[0]);
        Value b = value_of(float_answers[i].b, info->operands[1]);
        EXPECT(op_evaluate(op, a, b) == value_of(float_answers[i].result, info->result));
        count++;
    }
    return count;
}

Test(table, gives_the_known_answers) {
    for (Op op = 0; op < OP_COUNT; op++) {
        bool has_floats = type_is_float(op_type(op)) || type_is_float(op_table[op].result);
        unsigned count = has_floats ? check_float_answers(op) : 0;
        for (size_t i = 0; i < G_N_ELEMENTS(answers); i++) {
            if (!g_str_equal(answers[i].name, op_table[op].full_name))
                continue;
            Value a = answers[i].a, b = answers[i].b;
            EXPECT(op_evaluate(op, a, b) == answers[i].result);
            count++;
        }
        cr_expect(count || !op_is(op, OP_ARITHMETIC), "%s has none", op_table[op].full_name);
    }
}

static void check_oracle(Op op, Value a, Value b) {
    static Oracle oracle;
    oracle.trap = TRAP_NONE;
    Value wanted = oracle_apply(&oracle, op_table[op].full_name, a, b);
    EXPECT(op_trap(op, a, b) == oracle.trap);
    EXPECT(oracle.trap || oracle_accepts(op_table[op].full_name, wanted, op_evaluate(op, a, b)));
}

Test(table, agrees_with_the_oracle) {
    for_each_case(check_oracle);
}

static void check_twin(Op op, Value a, Value b) {
    const OpInfo *twin = op_table[op].twin;
    EXPECT(twin->twin == &op_table[op] && twin->flags == op_table[op].flags);
    EXPECT(twin->operands[0] != op_type(op));
    EXPECT(g_str_equal(strchr(twin->full_name, '.'), strchr(op_table[op].full_name, '.')));
}

static void check_signs(Op op, Value a, Value b) {
    const OpInfo *info = &op_table[op];
    Value sign = type_mask(op_type(op)) / 2 + 1, result = op_evaluate(op, a, b);
    EXPECT(!info->without_sign || (a | (op_is(op, OP_SHIFTS) ? 0 : b)) & sign ||
           op_evaluate(info->without_sign - op_table, a, b) == result);
    EXPECT(!op_is(op, OP_SIGNED_ORDER) ||
           op_evaluate(info->without_sign - op_table, a ^ sign, b ^ sign) == result);
    if (op_is(op, OP_SIGN_EXTENDS)) {
        Value low = a & op_mask(op), rest = type_mask(info->result) & ~op_mask(op);
        EXPECT(result == (low > op_mask(op) / 2 ? low | rest : low));
    }
}

static void check_facts(Op op, Value a, Value b) {
    const OpInfo *info = &op_table[op];
    if (op_trap(op, a, b)) {
        // The rules that use these facts do not ask whether an operation traps.
        EXPECT(info->flags == (OP_ARITHMETIC | OP_ORDERED) && !info->inverse);
        return;
    }
    Value result = op_evaluate(op, a, b);
    unsigned bits = type_bits(op_type(op));
    if (info->twin)
        check_twin(op, a, b);
    check_signs(op, a, b);
    EXPECT(!op_is(op, OP_COUNTS_BITS) || result <= bits);
    EXPECT(!op_is(op, OP_COMMUTES) ||
           (info->arity == 2 && oracle_accepts(info->full_name, result, op_evaluate(op, b, a))));
    EXPECT(!op_is(op, OP_BOOLEAN) || result <= 1);
    EXPECT(op_is(op, OP_COMPARES) == (info->opposite != NULL));
    EXPECT(!info->opposite || info->opposite->opposite == info);
    EXPECT(!info->opposite || op_evaluate(op_opposite(op), b, a) == !result);
    EXPECT(!info->inverse || op_evaluate(info->inverse - op_table, result, b) == a);
    EXPECT(!op_is(op, OP_SHIFTS) || (b % bits ? op_evaluate(op, a, b % bits) : a) == result);
    EXPECT(!op_is(op, OP_SAME_GIVES_0) || op_evaluate(op, a, a) == 0);
    EXPECT(!op_is(op, OP_SAME_GIVES_1) || op_evaluate(op, a, a) == 1);
    EXPECT(!op_is(op, OP_IDEMPOTENT) || op_evaluate(op, a, a) == a);
    EXPECT(!op_is(op, OP_IDEMPOTENT) || op_evaluate(op, result, b) == result);
    EXPECT(!op_is(op, OP_UNSIGNED_ORDER) || op_evaluate(op, a > b, b > a) == result);
}

Test(table, states_only_true_facts) {
    for_each_case(check_facts);
}

static bool computes(Recipe recipe, Op op, Value a, Value b) {
    Value results[RECIPE_STEPS] = {0};
    for (unsigned i = 0; i < recipe.count; i++) {
        Value inputs[2];
        for (unsigned k = 0; k < 2; k++) {
            RecipeInput input = recipe.steps[i].inputs[k];
            if (i == RECIPE_STEPS || (input.kind == RECIPE_RESULT && input.value >= i))
                return false;
            inputs[k] = input.kind == RECIPE_RESULT     ? results[input.value]
                        : input.kind == RECIPE_CONSTANT ? input.value
                                                        : (Value[]){a, b}[input.value];
        }
        Trap trap = op_trap(recipe.steps[i].op, inputs[0], inputs[1]);
        if (trap)
            return trap == op_trap(op, a, b);
        results[i] = op_evaluate(recipe.steps[i].op, inputs[0], inputs[1]);
    }
    return !op_trap(op, a, b) && results[recipe.count - 1] == op_evaluate(op, a, b);
}

static void check_recipes(Op op, Value a, Value b) {
    const OpInfo *info = &op_table[op];
    EXPECT(!info->shortcut.count || computes(info->shortcut, op, a, b));
    EXPECT(!info->fallback.count || computes(info->fallback, op, a, b));
}

Test(table, has_recipes_that_compute_their_operations) {
    for_each_case(check_recipes);
}

Test(table, finds_each_operation_by_its_name) {
    Spelling wanted, found;
    for (unsigned i = 0; spelling_at(i, &wanted); i++)
        cr_expect(spelling_find(wanted.name, strlen(wanted.name), &found) &&
                      found.name == wanted.name && found.op == wanted.op,
                  "%s", wanted.name);
    cr_expect(spelling_find("load8(a)", 5, &found) && found.op == OP_I32_LOAD8_U);
    cr_expect_not(spelling_find("load", 4, &found));
    cr_expect_not(spelling_find("add", 3, &found), "an operator's short name is free for programs");
}
