// Makes expressions, and folds those that are constant.
#pragma once

#include "compiler/front/ast.h"

static inline Expr expr_constant(uint32_t position, Value number) {
    return (Expr){.kind = EXPR_CONSTANT, .position = position, .number = number};
}

static inline Expr expr_local(uint32_t position, uint32_t number) {
    return (Expr){.kind = EXPR_LOCAL, .position = position, .number = number};
}

// The operands are the caller's to fill in.
Expr expr_new(Arena *arena, ExprKind kind, uint32_t position, uint32_t operand_count);

Expr expr_link(Arena *arena, Expr left, Link link, Expr right);
Expr expr_binary(Arena *arena, uint32_t position, Expr left, Op op, Expr right);
Expr expr_load(Arena *arena, uint32_t width, Expr address);
Expr expr_store(Arena *arena, uint32_t width, Expr address, Expr value);

// Folds the constants that a chain starts with, up to a division by zero. `warnings` is NULL for
// operations that the user did not write.
Expr expr_fold(Expr chain, GArray *warnings);

// The value of an expression that is made of constants and operators. If it divides by zero,
// `fault` becomes that operator's position.
Value expr_evaluate(const Expr *expr, uint32_t *fault);
