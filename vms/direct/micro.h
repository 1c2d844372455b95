// Bytecode taken apart into single operations, each knowing where its operands will be. Rows of
// both families come apart the same way, so from here on nothing tells the two apart.
#pragma once

#include "compiler/bytecode/bytecode.h"
#include "vms/generate/skeleton/cells.h"

// An Op, a branch on one of the comparisons, or one of the rest.
typedef enum {
    ACTION_BRANCH = OP_COUNT, // and the next three: if `first` and `second` compare so, from OP_EQ
    ACTION_MOVE = ACTION_BRANCH + 4,
    ACTION_NOTHING,
    ACTION_MARK,
    ACTION_JUMP,   // from here on, control never goes straight to the next
    ACTION_CALL,   // `first` is the callee's first slot, and `second` counts its parameters
    ACTION_RETURN, // with `first`, if there is one
    ACTION_SWAP,   // with `first`, which is also the result
    ACTION_COUNT,
} Action;

enum { MICRO_RESULT, MICRO_FIRST, MICRO_SECOND, MICRO_OPERANDS };

// All that a handler has to know of one operation in advance.
typedef union {
    struct {
        uint8_t action;
        uint8_t where[MICRO_OPERANDS];
    };
    uint32_t bits;
} Token;

static inline bool token_branches(Token token) {
    return token.action >= ACTION_BRANCH && token.action < ACTION_MOVE;
}

static inline bool token_has_target(Token token) {
    return token_branches(token) || (token.action >= ACTION_MARK && token.action <= ACTION_CALL);
}

// Of an operation or a branch.
static inline Op token_op(Token token) {
    return token_branches(token) ? OP_EQ + token.action - ACTION_BRANCH : token.action;
}

typedef struct {
    Token token;
    uint32_t values[MICRO_OPERANDS]; // a constant or a slot
    uint32_t origin;                 // the instruction that it came from
    uint32_t instruction;            // the same, or an earlier one that left nothing to do
    uint32_t target;                 // an instruction
    bool is_target;                  // control can arrive here from elsewhere
    bool starts_cell;                // it may not be fused with the one before
} Micro;

typedef struct {
    GArray *micros;
    uint32_t *starts;  // for each instruction that is a target or an entry: its first micro
    uint32_t *windows; // for each function: its first slot that lives in a host register
} MicroCode;

// Without `fuse`, each instruction keeps to itself.
MicroCode *micro_code_new(const Bytecode *bytecode, bool fuse);
void micro_code_free(MicroCode *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MicroCode, micro_code_free)

static inline bool where_is_slot(Where where) {
    return where >= WHERE_REGISTER && where <= WHERE_MEMORY;
}

// Operands that commute have one order: the last result, the spare, the slot that the operation
// also writes, other slots, a constant. The flags say which operands are that slot.
static inline bool token_wants_swap(Token token, bool first_is_result, bool second_is_result) {
    if (token.action >= ACTION_MOVE || !op_is(token_op(token), OP_COMMUTES))
        return false;
    unsigned ranks[2];
    for (unsigned i = 0; i < 2; i++) {
        unsigned where = token.where[MICRO_FIRST + i];
        ranks[i] = (i ? second_is_result : first_is_result) ? WHERE_REGISTER
                   : where_is_slot(where)                   ? WHERE_MEMORY
                                                            : where;
    }
    return ranks[0] > ranks[1];
}

// Puts them in that order.
void micro_order_operands(Micro *micro);
