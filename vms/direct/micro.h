// Micro-operations, or micros: bytecode taken apart into single operations, each knowing where its
// operands will be. Rows of both families come apart in the same way, so from here on nothing tells
// the two apart.
#pragma once

#include "compiler/bytecode/bytecode.h"
#include "vms/generate/skeleton/cells.h"

typedef enum {
    ACTION_OPERATE, // result = op(first, second, third). An access's third is its offset, if any
    ACTION_BRANCH,  // if (first op second) goto target
    ACTION_MOVE,    // result = first
    ACTION_NOTHING,
    ACTION_MARK, // the result is a resume point at the target
    ACTION_JUMP,
    ACTION_SWITCH, // by `first`, among as many cases as `second` says, and a default
    ACTION_CALL,
    ACTION_CALL_TABLE, // calls table.find(first, second)
    ACTION_RETURN,     // with `first`, if there is one
    ACTION_SWAP,       // with `first`, which is also the result
    ACTION_COUNT,

    // During analysis a switch is followed by one of these for each case, and then by a jump for
    // the default. So no pass needs to know of a micro with many targets.
    ACTION_CASE = ACTION_COUNT,
} Action;

// Sets of actions. After one that leaves, a handler never goes straight on to the next micro.
enum {
    ACTIONS_WITH_OP = 1 << ACTION_OPERATE | 1 << ACTION_BRANCH,
    ACTIONS_JUMPING = 1 << ACTION_BRANCH | 1 << ACTION_JUMP | 1 << ACTION_CASE,
    ACTIONS_CALLING = 1 << ACTION_CALL | 1 << ACTION_CALL_TABLE,
    ACTIONS_WITH_LABEL = ACTIONS_JUMPING | 1 << ACTION_MARK,
    ACTIONS_WITH_TARGET = ACTIONS_WITH_LABEL | ACTIONS_CALLING,
    ACTIONS_OF_COROUTINES = 1 << ACTION_MARK | 1 << ACTION_SWAP,
    ACTIONS_ENDING = 1 << ACTION_JUMP | 1 << ACTION_RETURN, // nor does control come back there
    ACTIONS_LEAVING = ACTIONS_ENDING | ACTIONS_CALLING | 1 << ACTION_SWITCH | 1 << ACTION_SWAP,
    ACTIONS_OF_CONTROL = ACTIONS_WITH_LABEL | ACTIONS_LEAVING,
};

// A slot that is the third operand is always read from the frame, which keeps the forms few.
enum { MICRO_RESULT, MICRO_FIRST, MICRO_SECOND, MICRO_THIRD, MICRO_OPERANDS };

// All that a handler has to know of a micro in advance: what it does, and its operands' homes.
typedef struct {
    uint8_t action, op;
    uint8_t where[MICRO_OPERANDS];
} Form;

static inline bool form_is(Form form, unsigned actions) {
    return actions >> form.action & 1;
}

static inline bool form_is_access(Form form) {
    return form.action == ACTION_OPERATE && op_is(form.op, OP_LOADS | OP_STORES);
}

// Whether WHERE_LAST means something else after it.
static inline bool form_changes_last(Form form) {
    return form.action == ACTION_OPERATE ? !op_is(form.op, OP_NO_RESULT)
                                         : form_is(form, ACTIONS_CALLING | 1 << ACTION_SWAP);
}

typedef struct {
    Form form;
    bool is_target : 1;           // control can arrive here from elsewhere
    bool starts_cell : 1;         // it may not be fused with the one before
    uint8_t parameters;           // of a call
    Value values[MICRO_OPERANDS]; // a constant or a slot
    uint32_t origin;              // the instruction that it came from
    uint32_t instruction;         // the same, or an earlier one that left nothing to do
    uint32_t target;              // an instruction; for a switch, the index of its first case
    uint32_t frame;               // of a call: the callee's first slot
} Micro;

// In a shape, this and the numbers above it stand for slots.
enum { WHERE_VARIABLE = WHERE_COUNT };

static inline bool where_is_slot(Where where) {
    return where >= WHERE_REGISTER && where <= WHERE_MEMORY;
}

static inline bool where_is_constant(Where where) {
    return where >= WHERE_CONSTANT && where < WHERE_COUNT;
}

static inline bool where_is_in_cell(Where where) {
    return where == WHERE_MEMORY || where == WHERE_CONSTANT || where == WHERE_WIDE;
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

// Whether it is arithmetic on constants that cannot trap.
static inline bool form_folds(Form form) {
    return form.action == ACTION_OPERATE && where_is_constant(form.where[MICRO_FIRST]) &&
           (form.where[MICRO_SECOND] == WHERE_NONE ||
            where_is_constant(form.where[MICRO_SECOND])) &&
           op_is(form.op, OP_ARITHMETIC) && !op_is(form.op, OP_ORDERED);
}

// If it is, makes it a move of the result.
bool micro_fold(Micro *micro);
