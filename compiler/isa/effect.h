// What an instruction does: a graph of operations, the places it writes, and where control goes.
// All operands are read first; then the ordered operations happen, then the writes.
#pragma once

#include "compiler/support/op.h"

enum { EFFECT_NODES = 48, EFFECT_WRITES = 8, EFFECT_ORDERED = 8, EFFECT_NONE = 0xff };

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
    uint8_t operands[2];
    uint32_t value; // the constant, the field's index or the place
} EffectNode;

typedef struct {
    uint32_t place; // in a row, a field's index
    uint8_t node;
} EffectWrite;

typedef enum {
    CONTROL_NEXT,
    CONTROL_JUMP,
    CONTROL_BRANCH, // if `value`, which is a comparison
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
