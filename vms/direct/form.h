// All that a handler has to know of one operation in advance: what it does, and where its operands
// are.
#pragma once

#include "compiler/ops/op.h"
#include "vms/generate/skeleton/cells.h"

#include <glib.h>
#include <string.h>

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

// The adjustment is a constant that is added to the first operand, as by i32.add, before it is
// used.
enum { MICRO_RESULT, MICRO_FIRST, MICRO_SECOND, MICRO_THIRD, MICRO_ADJUSTMENT, MICRO_OPERANDS };

enum { CELL_LITERALS = 4 };

// An operand's home. Those of an operation that commutes are put in this order.
typedef enum {
    WHERE_NONE,
    WHERE_FLOAT,                                // the latest float, and then the ones before it
    WHERE_INTEGER = WHERE_FLOAT + CELL_FLOATS,  // the same for all other results
    WHERE_SLOT = WHERE_INTEGER + CELL_INTEGERS, // in the frame; the cell says which
    WHERE_FIRST,                                // a result's: the slot of the first operand
    WHERE_CONSTANT,                             // of 32 bits, in the cell
    WHERE_WIDE,                                 // of 64
    WHERE_LITERAL,                              // 0, and then 1 and so on, in the handler itself
    WHERE_COUNT = WHERE_LITERAL + CELL_LITERALS,
} Where;

typedef struct {
    uint8_t action, op;
    uint8_t where[MICRO_OPERANDS];
    bool loops; // it jumps backward
} Form;

static inline uint64_t form_key(Form form) {
    uint64_t key;
    G_STATIC_ASSERT(sizeof key == sizeof form);
    memcpy(&key, &form, sizeof key);
    return key;
}

// Adds a key, or any other value, to a hash whose high bits are the good ones.
static inline uint64_t form_mix(uint64_t hash, uint64_t value) {
    return (hash ^ hash >> 29 ^ value) * 0x9e3779b97f4a7c15;
}

static inline bool form_is(Form form, unsigned actions) {
    return actions >> form.action & 1;
}

static inline bool form_is_access(Form form) {
    return form.action == ACTION_OPERATE && op_is(form.op, OP_LOADS | OP_STORES);
}

static inline bool where_is_queued(Where where) {
    return where >= WHERE_FLOAT && where < WHERE_SLOT;
}

static inline bool where_is_constant(Where where) {
    return where >= WHERE_CONSTANT;
}

static inline bool form_reads(Form form, Where where) {
    return form.where[MICRO_FIRST] == where || form.where[MICRO_SECOND] == where ||
           form.where[MICRO_THIRD] == where;
}

// The head of the queue that gets the result, or WHERE_NONE. Every operation's result is queued,
// and a move's only if that is its purpose.
static inline Where form_queue(Form form) {
    if (form.action == ACTION_OPERATE && !op_is(form.op, OP_NO_RESULT))
        return type_is_float(op_table[form.op].result) ? WHERE_FLOAT : WHERE_INTEGER;
    return where_is_queued(form.where[MICRO_RESULT]) ? form.where[MICRO_RESULT] : WHERE_NONE;
}

// A result takes the place of the head of its queue if it was computed from that, as on a stack
// machine. Otherwise all move back by one. This gives the last place that changes.
static inline Where form_queue_end(Form form) {
    Where head = form_queue(form);
    if (form_reads(form, head))
        return head;
    return head + (head == WHERE_FLOAT ? CELL_FLOATS : CELL_INTEGERS) - 1;
}

// An operation on floats clears the integer registers that it reads. So a value that is loaded
// only for it need never be in one.
static inline bool form_clears(Form form, unsigned operand) {
    Where where = form.where[operand];
    return form.action == ACTION_OPERATE && where >= WHERE_INTEGER && where < WHERE_SLOT &&
           form_queue(form) == WHERE_FLOAT && type_is_float(op_type(form.op));
}

static inline bool form_wants_swap(Form form) {
    return form_is(form, ACTIONS_WITH_OP) && op_is(form.op, OP_COMMUTES) &&
           form.where[MICRO_FIRST] > form.where[MICRO_SECOND];
}

// Whether it is arithmetic that cannot trap.
static inline bool form_is_pure(Form form) {
    return form.action == ACTION_OPERATE && op_is(form.op, OP_ARITHMETIC) &&
           !op_is(form.op, OP_ORDERED);
}

// Whether it is that, on constants.
static inline bool form_folds(Form form) {
    return where_is_constant(form.where[MICRO_FIRST]) &&
           (form.where[MICRO_SECOND] == WHERE_NONE ||
            where_is_constant(form.where[MICRO_SECOND])) &&
           form_is_pure(form);
}
