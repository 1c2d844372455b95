// Micro-operations, or micros: bytecode taken apart into single operations, each knowing where its
// operands will be. Rows of both families come apart in the same way, so from here on nothing tells
// the two apart.
#pragma once

#include "compiler/bytecode/bytecode.h"
#include "vms/generate/skeleton/cells.h"

typedef enum {
    ACTION_OPERATE, // result = first op second
    ACTION_BRANCH,  // if (first op second) goto target
    ACTION_MOVE,    // result = first
    ACTION_NOTHING,
    ACTION_MARK, // the result is a resume point at the target
    ACTION_JUMP,
    ACTION_CALL,   // `first` is the callee's first slot, and `second` counts its parameters
    ACTION_RETURN, // with `first`, if there is one
    ACTION_SWAP,   // with `first`, which is also the result
    ACTION_COUNT,
} Action;

// Sets of actions. After one that leaves, control never goes straight on to the next micro.
enum {
    ACTIONS_WITH_OP = 1 << ACTION_OPERATE | 1 << ACTION_BRANCH,
    ACTIONS_WITH_LABEL = 1 << ACTION_BRANCH | 1 << ACTION_MARK | 1 << ACTION_JUMP,
    ACTIONS_WITH_TARGET = ACTIONS_WITH_LABEL | 1 << ACTION_CALL,
    ACTIONS_OF_COROUTINES = 1 << ACTION_MARK | 1 << ACTION_SWAP,
    ACTIONS_ENDING = 1 << ACTION_JUMP | 1 << ACTION_RETURN, // nor does it come back there
    ACTIONS_LEAVING = ACTIONS_ENDING | 1 << ACTION_CALL | 1 << ACTION_SWAP,
    ACTIONS_OF_CONTROL = ACTIONS_WITH_LABEL | ACTIONS_LEAVING,
};

enum { MICRO_RESULT, MICRO_FIRST, MICRO_SECOND, MICRO_OPERANDS };

// All that a handler has to know of a micro in advance: what it does, and its operands' homes.
typedef struct {
    uint8_t action, op;
    uint8_t where[MICRO_OPERANDS];
} Form;

static inline bool form_is(Form form, unsigned actions) {
    return actions >> form.action & 1;
}

typedef struct {
    Form form;
    bool is_target;               // control can arrive here from elsewhere
    bool starts_cell;             // it may not be fused with the one before
    Value values[MICRO_OPERANDS]; // a constant or a slot
    uint32_t origin;              // the instruction that it came from
    uint32_t instruction;         // the same, or an earlier one that left nothing to do
    uint32_t target;              // an instruction
} Micro;

static inline bool where_is_slot(Where where) {
    return where >= WHERE_REGISTER && where <= WHERE_MEMORY;
}

// Operands that commute have one order, which halves the handlers that they need: the last result,
// the spare, the slot that the operation also writes, other slots, a constant. The flags say which
// operands are that slot.
static inline bool form_wants_swap(Form form, bool first_is_result, bool second_is_result) {
    if (!form_is(form, ACTIONS_WITH_OP) || !op_is(form.op, OP_COMMUTES))
        return false;
    unsigned ranks[2];
    for (unsigned i = 0; i < 2; i++) {
        unsigned where = form.where[MICRO_FIRST + i];
        ranks[i] = (i ? second_is_result : first_is_result) ? WHERE_REGISTER
                   : where_is_slot(where)                   ? WHERE_MEMORY
                                                            : where;
    }
    return ranks[0] > ranks[1];
}

// Puts them in that order.
void micro_order_operands(Micro *micro);
