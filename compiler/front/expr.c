#include "compiler/front/expr.h"

#include "compiler/front/warnings.h"

Expr expr_new(Arena *arena, ExprKind kind, uint32_t position, uint32_t operand_count) {
    return (Expr){.kind = kind,
                  .position = position,
                  .operand_count = operand_count,
                  .operands = ARENA_NEW(arena, Expr, operand_count)};
}

Expr expr_link(Arena *arena, Expr left, Link link, Expr right) {
    Link *kept = ARENA_NEW(arena, Link, 1);
    *kept = link;
    Expr chain = expr_new(arena, EXPR_CHAIN, link.position, 2);
    chain.operands[0] = left;
    chain.operands[1] = right;
    chain.links = kept;
    return expr_fold(chain, NULL);
}

Expr expr_binary(Arena *arena, uint32_t position, Expr left, Op op, Expr right) {
    return expr_link(arena, left, (Link){.op = op, .position = position}, right);
}

static Expr access_at(Arena *arena, Op op, Expr address) {
    Expr access = expr_new(arena, EXPR_ACCESS, address.position, op_table[op].arity);
    access.op = op;
    access.operands[0] = address;
    return access;
}

Expr expr_load(Arena *arena, uint32_t width, Expr address) {
    static const Op loads[] = {[1] = OP_I32_LOAD8_U, [2] = OP_I32_LOAD16_U, [4] = OP_I32_LOAD};
    return access_at(arena, loads[width], address);
}

Expr expr_store(Arena *arena, uint32_t width, Expr address, Expr value) {
    static const Op stores[] = {[1] = OP_I32_STORE8, [2] = OP_I32_STORE16, [4] = OP_I32_STORE};
    Expr store = access_at(arena, stores[width], address);
    store.operands[1] = value;
    return store;
}

// Takes the operand into `value`, unless that traps.
static bool combine(Value *value, const Link *link, Value operand) {
    Value a = link->swapped ? operand : *value, b = link->swapped ? *value : operand;
    if (op_trap(link->op, a, b))
        return false;
    *value = op_evaluate(link->op, a, b);
    return true;
}

static int64_t as_written(const Expr *constant) {
    return constant->is_negative ? (int32_t)constant->number : (int64_t)constant->number;
}

static bool works_out_negative(const Expr *first, Op op, const Expr *second) {
    int64_t a = as_written(first), b = as_written(second);
    bool is_below = op == OP_I32_ADD   ? a + b < 0
                    : op == OP_I32_SUB ? a < b
                    : op == OP_I32_MUL ? (a < 0) != (b < 0)
                                       : op == OP_I32_SHL && a < 0;
    return is_below && (int32_t)op_evaluate(op, first->number, second->number) < 0;
}

Expr expr_fold(Expr chain, GArray *warnings) {
    for (; chain.operand_count > 1; chain.operand_count--, chain.operands++, chain.links++) {
        const Expr *first = &chain.operands[0];
        Expr *second = &chain.operands[1];
        Value value = first->number;
        if (first->kind != EXPR_CONSTANT || second->kind != EXPR_CONSTANT ||
            !combine(&value, chain.links, second->number))
            return chain;
        if (warnings)
            warnings_check_operation(warnings, chain.links, first, second);
        second->is_negative = works_out_negative(first, chain.links->op, second);
        second->number = value;
        second->position = first->position;
    }
    return chain.operands[0];
}

static Value evaluate_chain(const Expr *chain, uint32_t *fault) {
    Value value = expr_evaluate(&chain->operands[0], fault);
    for (uint32_t i = 1; i < chain->operand_count; i++) {
        const Link *link = &chain->links[i - 1];
        if (!combine(&value, link, expr_evaluate(&chain->operands[i], fault)) && *fault == 0)
            *fault = link->position;
    }
    return value;
}

Value expr_evaluate(const Expr *expr, uint32_t *fault) {
    uint32_t i = 0;
    switch (expr->kind) {
    case EXPR_CONSTANT: return expr->number;
    case EXPR_CHAIN: return evaluate_chain(expr, fault);
    case EXPR_AND:
    case EXPR_OR:
        for (; i < expr->operand_count; i++)
            if ((expr_evaluate(&expr->operands[i], fault) != 0) == (expr->kind == EXPR_OR))
                return expr->kind == EXPR_OR;
        return expr->kind == EXPR_AND;
    case EXPR_CHOICE:
        while (i + 1 < expr->operand_count && !expr_evaluate(&expr->operands[i], fault))
            i += 2;
        return expr_evaluate(&expr->operands[MIN(i + 1, expr->operand_count - 1)], fault);
    default: g_assert_not_reached();
    }
}
