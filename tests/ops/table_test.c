// Holds each row's C to known answers and to the oracle, and its facts and recipes to its C.
#include "tests/ops/oracle.h"

#include <criterion/criterion.h>
#include <glib.h>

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
};

static void for_each_case(void (*check)(Op op, Value a, Value b)) {
    for (Op op = 0; op < OP_COUNT; op++)
        for (unsigned i = 0; op_is(op, OP_ARITHMETIC) && i < ORACLE_EDGES * ORACLE_EDGES; i++)
            check(op, oracle_edges[i / ORACLE_EDGES], oracle_edges[i % ORACLE_EDGES]);
}

// Criterion is slow to count a passed assertion, and there are many cases.
#define EXPECT(holds)                                                                              \
    if (!(holds))                                                                                  \
    cr_expect_fail("%s(%#x, %#x): not so that %s", op_table[op].full_name, a, b, #holds)

Test(table, gives_the_known_answers) {
    for (Op op = 0; op < OP_COUNT; op++) {
        unsigned count = 0;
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
    Value wanted = oracle_apply(&oracle, op, a, b);
    EXPECT(op_trap(op, a, b) == oracle.trap);
    EXPECT(oracle.trap || op_evaluate(op, a, b) == wanted);
}

Test(table, agrees_with_the_oracle) {
    for_each_case(check_oracle);
}

static void check_facts(Op op, Value a, Value b) {
    const OpInfo *info = &op_table[op];
    if (op_trap(op, a, b)) {
        // The rules that use these facts do not ask whether an operation traps.
        EXPECT(info->flags == (OP_ARITHMETIC | OP_ORDERED) && !info->inverse);
        return;
    }
    Value result = op_evaluate(op, a, b);
    EXPECT(!op_is(op, OP_COMMUTES) || (info->arity == 2 && op_evaluate(op, b, a) == result));
    EXPECT(!op_is(op, OP_BOOLEAN) || result <= 1);
    EXPECT(op_is(op, OP_COMPARES) == (info->opposite != NULL));
    EXPECT(!info->opposite || info->opposite->opposite == info);
    EXPECT(!info->opposite || op_evaluate(op_opposite(op), b, a) == !result);
    EXPECT(!info->inverse || op_evaluate(info->inverse - op_table, result, b) == a);
    EXPECT(!op_is(op, OP_SHIFTS) || (b % 32 ? op_evaluate(op, a, b % 32) : a) == result);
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
    for (Op op = 0; op < OP_COUNT; op++)
        cr_expect_eq(op_find(op_table[op].full_name, strlen(op_table[op].full_name)), op);
    cr_expect_eq(op_find("load8(a)", 5), OP_I32_LOAD8_U);
    cr_expect_eq(op_find("load", 4), OP_COUNT);
    cr_expect_eq(op_find("add", 3), OP_COUNT, "an operator's short name is free for programs");
}
