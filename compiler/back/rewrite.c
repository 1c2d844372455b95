#include "compiler/back/rewrite.h"

#include "compiler/back/naive.h"

static bool folds(Op op, Operand a, Operand b) {
    return a.constant && b.constant && !op_is(op, OP_ORDERED);
}

Operand rewrite_value(const Rewriter *rewriter, Op op, Operand a, Operand b) {
    if (folds(op, a, b))
        return operand_constant(op_evaluate(op, a.value, b.value));
    uint32_t result = routine_new_place(rewriter->routine);
    rewrite_operation(rewriter, op, result, a, b);
    return operand_place(result);
}

static void rewrite_rotation(const Rewriter *rewriter, Op op, uint32_t result, Operand a,
                             Operand b) {
    Op other = op == OP_ROTL ? OP_ROTR : OP_ROTL;
    Operand rest = b.constant ? operand_constant(-b.value & 31)
                              : rewrite_value(rewriter, OP_SUB, operand_constant(0), b);
    if (target_has(rewriter->target, other)) {
        rewrite_operation(rewriter, other, result, a, rest);
        return;
    }
    Operand high = rewrite_value(rewriter, OP_SHL, a, op == OP_ROTL ? b : rest);
    Operand low = rewrite_value(rewriter, OP_SHR, a, op == OP_ROTL ? rest : b);
    rewrite_operation(rewriter, OP_OR, result, high, low);
}

void rewrite_operation(const Rewriter *rewriter, Op op, uint32_t result, Operand a, Operand b) {
    if (folds(op, a, b) || target_has(rewriter->target, op)) {
        Instruction instruction = folds(op, a, b)
                                      ? naive_move(result, rewrite_value(rewriter, op, a, b))
                                      : naive_operation(op, result, a, b);
        instruction.position = rewriter->position;
        block_append(rewriter->block, instruction);
    } else if (op == OP_REM) {
        Operand quotient = rewrite_value(rewriter, OP_DIV, a, b);
        rewrite_operation(rewriter, OP_SUB, result, a,
                          rewrite_value(rewriter, OP_MUL, quotient, b));
    } else if (op_is(op, OP_COMPARES)) {
        Operand opposite = rewrite_value(rewriter, op_opposite(op), b, a);
        rewrite_operation(rewriter, OP_XOR, result, opposite, operand_constant(1));
    } else {
        rewrite_rotation(rewriter, op, result, a, b);
    }
}
