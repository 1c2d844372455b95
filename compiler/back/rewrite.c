#include "compiler/back/rewrite.h"

#include "compiler/back/naive.h"

static bool folds(Op op, Operand a, Operand b) {
    return a.constant && (b.constant || op_table[op].arity < 2) && !op_is(op, OP_ORDERED);
}

Operand rewrite_value(const Rewriter *rewriter, Op op, Operand a, Operand b) {
    if (folds(op, a, b))
        return operand_constant(op_evaluate(op, a.value, b.value));
    uint32_t result = routine_new_place(rewriter->routine);
    rewrite_operation(rewriter, op, result, a, b);
    return operand_place(result);
}

static void follow(const Rewriter *rewriter, Recipe recipe, uint32_t result, Operand a, Operand b) {
    Operand results[RECIPE_STEPS];
    for (unsigned i = 0; i < recipe.count; i++) {
        const RecipeStep *step = &recipe.steps[i];
        Operand inputs[2];
        for (unsigned k = 0; k < 2; k++) {
            RecipeInput input = step->inputs[k];
            inputs[k] = input.kind == RECIPE_RESULT     ? results[input.value]
                        : input.kind == RECIPE_CONSTANT ? operand_constant(input.value)
                                                        : (Operand[]){a, b}[input.value];
        }
        // A count that was worked out here is cut down, so that it fits a short immediate.
        if (op_is(step->op, OP_SHIFTS) && step->inputs[1].kind == RECIPE_RESULT &&
            inputs[1].constant)
            inputs[1].value &= 31;
        if (i + 1 < recipe.count)
            results[i] = rewrite_value(rewriter, step->op, inputs[0], inputs[1]);
        else
            rewrite_operation(rewriter, step->op, result, inputs[0], inputs[1]);
    }
}

static bool has_all(const Target *target, Recipe recipe) {
    for (unsigned i = 0; i < recipe.count; i++)
        if (!target_has(target, recipe.steps[i].op))
            return false;
    return recipe.count > 0;
}

void rewrite_operation(const Rewriter *rewriter, Op op, uint32_t result, Operand a, Operand b) {
    if (folds(op, a, b) || target_has(rewriter->target, op)) {
        Instruction instruction = folds(op, a, b)
                                      ? naive_move(result, rewrite_value(rewriter, op, a, b))
                                      : naive_operation(op, result, a, b);
        instruction.position = rewriter->position;
        block_append(rewriter->block, instruction);
    } else if (op_is(op, OP_COMPARES) && target_has(rewriter->target, op_opposite(op))) {
        Operand opposite = rewrite_value(rewriter, op_opposite(op), b, a);
        rewrite_operation(rewriter, OP_I32_XOR, result, opposite, operand_constant(1));
    } else {
        const OpInfo *info = &op_table[op];
        g_assert(info->fallback.count > 0); // or the ISA would have been refused
        follow(rewriter,
               has_all(rewriter->target, info->shortcut) ? info->shortcut : info->fallback, result,
               a, b);
    }
}
