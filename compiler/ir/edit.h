// Makes and changes functions, blocks, edges and values.
//
// Values do not list their users. Replacing one leaves a forwarding address, which ir_operand()
// follows and ir_tidy() clears away at the end of a pass.
#pragma once

#include "compiler/ir/ir.h"

#define IR_ANY ((IrRange){0, UINT64_MAX, UINT64_MAX})
#define IR_NONE ((IrRange){UINT64_MAX, 0, 0})

static inline IrRange ir_range_of_type(ValueType type) {
    return (IrRange){0, type_mask(type), type_mask(type)};
}

// Whether its range shows that it has only 32 bits.
static inline bool ir_is_narrow(const IrValue *value) {
    return value->range.high <= UINT32_MAX;
}

static inline IrRange ir_range_union(IrRange a, IrRange b) {
    return (IrRange){MIN(a.low, b.low), MAX(a.high, b.high), a.bits | b.bits};
}

static inline IrValue *ir_resolve(IrValue *value) {
    while (value->replacement) {
        if (value->replacement->replacement)
            value->replacement = value->replacement->replacement;
        value = value->replacement;
    }
    return value;
}

static inline IrValue *ir_operand(const IrValue *value, uint32_t index) {
    return value->operands[index] = ir_resolve(value->operands[index]);
}

// The second operand of binary arithmetic. Passes take a unary operation's one operand for both.
static inline IrValue *ir_last_operand(const IrValue *value) {
    return ir_operand(value, value->operand_count - 1);
}

static inline bool ir_is_constant(const IrValue *value) {
    return value->kind == IR_CONSTANT;
}

static inline bool ir_is_number(const IrValue *value, Value number) {
    return ir_is_constant(value) && value->number == number;
}

static inline bool ir_is_op(const IrValue *value, Op op) {
    return value->kind == IR_OPERATION && value->op == op;
}

static inline bool ir_is_op_or_twin(const IrValue *value, Op op) {
    return value->kind == IR_OPERATION && op_for(value->op, op_type(op)) == op;
}

static inline bool ir_has_flags(const IrValue *value, unsigned flags) {
    return value->kind == IR_OPERATION && op_is(value->op, flags);
}

static inline bool ir_is_pure(const IrValue *value) {
    return value->kind == IR_OPERATION && !op_is(value->op, OP_ORDERED);
}

static inline bool ir_is_call(const IrValue *value) {
    return value->kind == IR_CALL || value->kind == IR_CALL_TABLE;
}

static inline bool ir_is_coroutine_step(const IrValue *value) {
    return value->kind == IR_START || value->kind == IR_SUSPEND || value->kind == IR_RESUME;
}

static inline bool ir_is_choice(const IrValue *value) {
    return value->kind == IR_BRANCH || value->kind == IR_SWITCH;
}

static inline bool ir_is_terminator(const IrValue *value) {
    return value->kind == IR_JUMP || value->kind == IR_BRANCH || value->kind == IR_SWITCH ||
           value->kind == IR_RETURN || value->kind == IR_SUSPEND || value->kind == IR_RESUME;
}

// Whether it is `x op k` for a constant k.
static inline bool ir_is_op_constant(const IrValue *value, Op op) {
    return ir_is_op(value, op) && ir_is_constant(ir_operand(value, 1));
}

// The edges of a coroutine's steps may not be redirected or split.
static inline bool ir_has_plain_edges(const IrBlock *block) {
    return !ir_is_coroutine_step(block->last);
}

static inline bool ir_is_access(const IrValue *value) {
    return ir_has_flags(value, OP_LOADS | OP_STORES);
}

// The block at whose end, or in which, an operand is needed.
static inline IrBlock *ir_block_of_use(const IrValue *user, uint32_t index) {
    return user->kind == IR_PHI ? user->block->predecessors[index] : user->block;
}

bool ir_has_result(const IrValue *value);

// Moves the first `count` of an array's items to a new one with `room`.
#define IR_GROW(function, items, count, room)                                                      \
    ((items) = ir_grow((function)->arena, items, sizeof *(items), count, room))
void *ir_grow(Arena *arena, const void *items, size_t size, uint32_t count, uint32_t room);

// It comes with its entry block and the parameters there.
IrFunction *ir_function_new(Arena *arena, const char *name, uint32_t parameter_count,
                            uint32_t position);
IrBlock *ir_block_new(IrFunction *function);

// These make values that stand in no block yet.
IrValue *ir_constant(IrFunction *function, Value number);
IrValue *ir_value_new(IrFunction *function, IrKind kind, uint32_t operand_count, uint32_t position);
IrValue *ir_clone(IrFunction *function, const IrValue *value); // of any but a phi

// Inserts `op` of as many of `a` and `b` as it takes.
IrValue *ir_insert_operation(IrFunction *function, IrValue *before, Op op, IrValue *a, IrValue *b);

// Opens the block with a phi, whose operands the caller sets.
IrValue *ir_phi_new(IrFunction *function, IrBlock *block, uint32_t position);

void ir_append(IrBlock *block, IrValue *value);
void ir_insert_before(IrValue *before, IrValue *value);
void ir_remove(IrValue *value);
void ir_move_before(IrValue *before, IrValue *value);
void ir_replace(IrValue *value, IrValue *replacement);
IrValue *ir_first_after_phis(const IrBlock *block);

// Gives the edge's index in `to`, where the caller sets an operand of each phi.
uint32_t ir_add_edge(IrFunction *function, IrBlock *from, IrBlock *to);

// Adds an edge like one of `model`'s. The phis of `to` match those of that edge's target one for
// one, and get the same operands. Diverting an edge does that, and removes the old one.
void ir_copy_edge(IrFunction *function, const IrBlock *model, uint32_t successor, IrBlock *from,
                  IrBlock *to);
void ir_divert_edge(IrFunction *function, IrBlock *from, uint32_t successor, IrBlock *to);

// Gives `to` a phi for each of `from`'s, in the same order.
void ir_mirror_phis(IrFunction *function, const IrBlock *from, IrBlock *to);

// Removing an edge moves the last predecessor of its target, and the last successor of its source,
// into the gaps.
void ir_remove_edge(IrFunction *function, IrBlock *from, uint32_t successor);
void ir_remove_edges(IrFunction *function, IrBlock *from);

void ir_end_with_jump(IrFunction *function, IrBlock *block, IrBlock *target, uint32_t position);
void ir_end_with_branch(IrFunction *function, IrBlock *block, IrValue *condition, IrBlock *yes,
                        IrBlock *no, uint32_t position);
// Branches on `value op number`.
void ir_end_with_test(IrFunction *function, IrBlock *block, Op op, IrValue *value, Value number,
                      IrBlock *yes, IrBlock *no, uint32_t position);
// Goes to targets[MIN(index, count)]. A target may be named many times, and gets one edge.
void ir_end_with_switch(IrFunction *function, IrBlock *block, IrValue *index,
                        IrBlock *const *targets, uint32_t count, uint32_t position);
// Gives a switch new cases, and removes the edges that they do not name. It spoils `successors`.
void ir_set_cases(IrFunction *function, IrBlock *block, uint32_t *successors, uint32_t count);
// Of a branch or a switch, only this way remains.
void ir_branch_to_jump(IrFunction *function, IrBlock *block, uint32_t successor);
void ir_swap_successors(IrBlock *block);

// Puts a new block on the edge.
IrBlock *ir_split_edge(IrFunction *function, IrBlock *from, uint32_t successor);

// Moves `first`, all after it and its block's edges to the end of `to`, which has no terminator.
void ir_move_tail(IrFunction *function, IrValue *first, IrBlock *to);
