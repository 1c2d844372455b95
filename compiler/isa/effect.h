// What an instruction does: a graph of operations, the places it writes, and where control goes.
// All operands are read first; then the ordered operations happen, then the writes.
#pragma once

#include "compiler/ops/op.h"

enum { EFFECT_NODES = 48, EFFECT_WRITES = 8, EFFECT_ORDERED = 8, EFFECT_NONE = 0xff };

#define EFFECT_NO_FIELD UINT32_MAX

typedef enum {
    NODE_CONSTANT,
    NODE_FIELD, // in a row: an immediate, or what the field's place holds
    NODE_PLACE, // in composed code: what a place holds
    NODE_OPERATION,
} NodeKind;

// Operands come before their users.
typedef struct {
    uint8_t kind;
    uint8_t op;
    uint8_t operands[OP_OPERANDS];
    bool fixed;  // known before the program runs: constants, immediates, and sums of them
    Value value; // the constant, the field's index or the place
} EffectNode;

typedef struct {
    uint32_t place; // in a row, a field's index
    uint8_t node;
} EffectWrite;

typedef enum {
    CONTROL_NEXT,
    CONTROL_JUMP,
    CONTROL_BRANCH, // if `value`, whose operation is OP_COMPARES
    CONTROL_SWITCH, // by `value`, through the table that follows the instruction
    // To the target; or if it has none, to the callable `value`, which is a table.find whose
    // signature is fixed.
    CONTROL_CALL,
    CONTROL_RETURN, // with `value`, unless that is EFFECT_NONE
    CONTROL_MARK,   // `frame` becomes a resume point, at the target
    CONTROL_SWAP,   // `frame` and the program counter change places
} Control;

typedef struct {
    uint8_t node_count, write_count, ordered_count;
    uint8_t control;
    uint8_t value;
    int32_t growth;  // of the operand stack, before any call
    uint32_t target; // in a row, a field's index
    uint32_t frame;  // the slot that a register machine's call or coroutine names; likewise
    EffectNode nodes[EFFECT_NODES];
    EffectWrite writes[EFFECT_WRITES];
    uint8_t ordered[EFFECT_ORDERED];
} Effect;

// Leaves the nodes as they are, since composing code starts afresh very often.
static inline void effect_clear(Effect *effect) {
    effect->node_count = effect->write_count = effect->ordered_count = 0;
    effect->control = CONTROL_NEXT;
    effect->value = EFFECT_NONE;
    effect->growth = 0;
    effect->target = effect->frame = EFFECT_NO_FIELD;
}

// The builders give the new node's index, or EFFECT_NONE once the effect is full or an operand is
// EFFECT_NONE. Operations on constants are folded.
uint8_t effect_apply(Effect *effect, Op op, const uint8_t operands[OP_OPERANDS]);

// It writes in place: a node that is built elsewhere and copied stalls the processor.
static inline uint8_t effect_leaf(Effect *effect, NodeKind kind, Value value, bool fixed) {
    if (effect->node_count == EFFECT_NODES)
        return EFFECT_NONE;
    EffectNode *node = &effect->nodes[effect->node_count];
    *node = (EffectNode){.value = value};
    node->kind = kind;
    node->fixed = fixed;
    return effect->node_count++;
}

// For one that takes at most two operands.
static inline uint8_t effect_operation(Effect *effect, Op op, uint8_t a, uint8_t b) {
    return effect_apply(effect, op, (uint8_t[OP_OPERANDS]){a, b});
}

// Whether its first operand is an address, or the index of a global.
static inline bool effect_op_is_addressed(Op op) {
    return op_is(op, OP_LOADS | OP_STORES) || op == OP_GLOBAL_GET || op == OP_GLOBAL_SET;
}

static inline bool effect_calls_table(const Effect *effect) {
    return effect->control == CONTROL_CALL && effect->target == EFFECT_NO_FIELD;
}

// Makes the effect branch if `a op b`, in the one form that such a test has: a comparison is
// tested as it is, not against zero.
bool effect_branch(Effect *effect, Op op, uint8_t a, uint8_t b);
bool effect_invert_branch(Effect *effect);

// Counts each node's users among the nodes that matter, and among the writes and the control.
void effect_count_uses(const Effect *effect, uint8_t uses[EFFECT_NODES]);

// Equal for any two effects that could match.
uint32_t effect_key(const Effect *effect);

// An array at address 0 is indexed with no addition. This copies an effect that has such an access,
// with `+ 0` put back so that indexed rows match, and updates its key. The copy is only for
// matching. `sum` is the operation that adds.
bool effect_add_zero_bases(const Effect *effect, Op sum, Effect *copy, uint32_t *key);

// The same for an effect with one access, whatever its address: `a + 0`, or if `scaled`, `a + (0 <<
// n)` as an index for the access's width would be.
bool effect_pad_address(const Effect *effect, Op sum, bool scaled, Effect *copy, uint32_t *key);

// Operations of one class can stand for each other beside a constant: x - 1 is x + -1.
Op effect_op_class(Op op);
