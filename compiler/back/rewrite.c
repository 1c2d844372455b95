#include "compiler/back/rewrite.h"

#include "compiler/back/combine.h"
#include "compiler/back/literal.h"
#include "compiler/back/naive.h"
#include "compiler/back/probe.h"

static bool has_opposite(const Target *target, Op op) {
    return op_is(op, OP_COMPARES) && target_has(target, op_opposite(op));
}

static bool has_all(const Target *target, Recipe recipe, bool (*has)(const Target *, Op)) {
    for (unsigned i = 0; i < recipe.count; i++)
        if (!has(target, recipe.steps[i].op))
            return false;
    return recipe.count > 0;
}

bool rewrite_is_possible(const Target *target, Op op) {
    return target_has(target, op) || has_opposite(target, op) ||
           has_all(target, op_table[op].fallback, rewrite_is_possible);
}

static void append(const Rewriter *rewriter, Instruction instruction) {
    instruction.position = rewriter->position;
    block_append(rewriter->block, instruction);
}

static Operand compute(const Rewriter *rewriter, Op op, Operand a, Operand b) {
    uint32_t result = routine_new_place(rewriter->routine);
    rewrite_operation(rewriter, op, result, (Operand[OP_OPERANDS]){a, b});
    return operand_place(result);
}

Operand rewrite_constant(const Rewriter *rewriter, Value constant) {
    if (constant <= UINT32_MAX || literal_size(rewriter->target, constant).steps > 0)
        return operand_constant(constant);
    uint32_t high = routine_new_place(rewriter->routine);
    append(rewriter, naive_move(high, operand_constant(constant >> 32)));
    Operand raised = compute(rewriter, OP_I64_SHL, operand_place(high), operand_constant(32));
    return (uint32_t)constant
               ? compute(rewriter, OP_I64_OR, raised, operand_constant((uint32_t)constant))
               : raised;
}

static bool folds(Op op, Operand a, Operand b) {
    return op_is(op, OP_ARITHMETIC) && !op_is(op, OP_ORDERED) && a.constant &&
           (b.constant || op_table[op].arity < 2);
}

Operand rewrite_value(const Rewriter *rewriter, Op op, Operand a, Operand b) {
    if (op == OP_I32_XOR && b.constant && b.value == 0)
        return a;
    return folds(op, a, b) ? rewrite_constant(rewriter, op_evaluate(op, a.value, b.value))
                           : compute(rewriter, op, a, b);
}

// Of an access together with the sum that is its address.
static unsigned price_access(const Rewriter *rewriter, Op access, Instruction sum, uint32_t place) {
    Instruction code[] = {
        sum, naive_operation(access, place + 1, operand_place(place), operand_place(place + 2))};
    return combine_price(rewriter->target, code, G_N_ELEMENTS(code));
}

// A row with an offset serves even on an ISA that cannot add one in any other way. An offset that
// no row holds is cheaper as a plain sum.
Operand rewrite_address(const Rewriter *rewriter, Op access, Operand base, uint32_t offset,
                        bool can_wrap) {
    if (offset == 0)
        return base;
    if (!base.constant && !(can_wrap && target_has(rewriter->target, OP_I32_ADD_SAT_U))) {
        uint32_t place = routine_new_place(rewriter->routine);
        Operand k = operand_constant(offset);
        Instruction sum = naive_operation(OP_I32_ADD_SAT_U, place, base, k);
        Instruction plain = naive_operation(OP_I32_ADD, place, base, k);
        unsigned price = price_access(rewriter, access, sum, place);
        if (!can_wrap &&
            (price >= COST_IMPOSSIBLE || price_access(rewriter, access, plain, place) < price))
            return rewrite_value(rewriter, OP_I32_ADD, base, k);
        if (price < COST_IMPOSSIBLE) {
            append(rewriter, sum);
            return operand_place(place);
        }
    }
    return rewrite_value(rewriter, OP_I32_ADD_SAT_U, base, operand_constant(offset));
}

static void follow(const Rewriter *rewriter, Recipe recipe, uint32_t result,
                   const Operand *operands) {
    Operand results[RECIPE_STEPS];
    for (unsigned i = 0; i < recipe.count; i++) {
        const RecipeStep *step = &recipe.steps[i];
        Operand inputs[OP_OPERANDS] = {0};
        for (unsigned k = 0; k < op_table[step->op].arity; k++) {
            RecipeInput input = step->inputs[k];
            inputs[k] = input.kind == RECIPE_RESULT     ? results[input.value]
                        : input.kind == RECIPE_CONSTANT ? operand_constant(input.value)
                                                        : operands[input.value];
        }
        // A count that was worked out here is cut down, so that it fits a short immediate.
        if (op_is(step->op, OP_SHIFTS) && step->inputs[1].kind == RECIPE_RESULT &&
            inputs[1].constant)
            inputs[1].value %= type_bits(op_table[step->op].result);
        if (i + 1 < recipe.count)
            results[i] = rewrite_value(rewriter, step->op, inputs[0], inputs[1]);
        else
            rewrite_operation(rewriter, step->op, result, inputs);
    }
}

static bool has_value(const Target *target, Op op) {
    return target_has(target, op) && !target->is_only_tested[op];
}

bool rewrite_by_shortcut(const Rewriter *rewriter, Op op, uint32_t result,
                         const Operand operands[OP_OPERANDS]) {
    bool has_shortcut = has_all(rewriter->target, op_table[op].shortcut, has_value);
    if (has_shortcut)
        follow(rewriter, op_table[op].shortcut, result, operands);
    return has_shortcut;
}

// A machine may have an operation only with an immediate. An escape for it is the last resort.
static bool has_row_for_constants(const Target *target, Op op, uint32_t result,
                                  const Operand *operands) {
    const Row *row = operands[0].constant || operands[1].constant
                         ? probe_row(target, naive_apply(op, result, operands))
                         : NULL;
    return row && (!row->escape || !rewrite_is_possible(target, op));
}

void rewrite_operation(const Rewriter *rewriter, Op op, uint32_t result,
                       const Operand operands[OP_OPERANDS]) {
    const Target *target = rewriter->target;
    const OpInfo *info = &op_table[op];
    if (folds(op, operands[0], operands[1])) {
        append(rewriter, naive_move(result, rewrite_value(rewriter, op, operands[0], operands[1])));
    } else if (target_has(target, op)) {
        append(rewriter, naive_apply(op, result, operands));
    } else if (has_opposite(target, op)) {
        Operand opposite = rewrite_value(rewriter, op_opposite(op), operands[1], operands[0]);
        rewrite_operation(rewriter, OP_I32_XOR, result,
                          (Operand[OP_OPERANDS]){opposite, operand_constant(1)});
    } else if (has_row_for_constants(target, op, result, operands)) {
        append(rewriter, naive_apply(op, result, operands));
    } else if (rewrite_is_possible(target, op)) {
        if (!rewrite_by_shortcut(rewriter, op, result, operands))
            follow(rewriter, info->fallback, result, operands);
    } else if (!rewriter->routine->lacking) {
        rewriter->routine->lacking = info;
    }
}
