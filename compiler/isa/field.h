// A field of a row: what kind of operand it holds, which values fit, and where its bits lie.
#pragma once

#include "compiler/ops/op.h"

typedef enum {
    FIELD_UNSIGNED,
    FIELD_SIGNED,
    FIELD_REGISTER,
    FIELD_SLOT,  // counts from the frame's start
    FIELD_DEPTH, // counts down from the top of the stack; a push is at -1
    FIELD_ACCUMULATOR,
    FIELD_RELATIVE, // distances count units from the instruction's end
    FIELD_AHEAD,
    FIELD_BACK,
    FIELD_OPERATION, // picks one of an escape row's members
    // The bits of these are an index into the pool, and their value is what lies there.
    FIELD_POOL32,
    FIELD_POOL64,
    FIELD_CALLEE,
} FieldKind;

typedef enum { WIDENS_NEVER, WIDENS_BY_PREFIX, WIDENS_AS_LEB128 } Widening;

// Some of a field's bits, where they do not all lie together.
typedef struct {
    uint16_t offset;
    uint8_t bits;
} Piece;

// A field's value is its bias plus its bits. A field of no bits is an implicit operand.
typedef struct {
    const char *name; // NULL for one that only the effect implies
    FieldKind kind;
    unsigned bits;
    int32_t bias;
    bool popped;        // its value is a literal that the instructions before it have pushed
    bool read, written; // if it names a place
    uint8_t anchor;     // of a neighbour: 1 + the index of the field that its bias counts from
    uint8_t widens;     // a Widening
    // The constant that it holds in place of a register or a slot, if the bit above its span is
    // set.
    uint8_t other_kind, other_bits;
    uint8_t span;        // its bits, and any zero bits that pad them
    uint16_t offset;     // of its lowest bit, from the start of the instruction and its prefixes
    const Piece *pieces; // NULL, or all of them from the lowest, and then one of no bits
} Field;

// As a description spells it.
const char *field_kind_name(FieldKind kind);

static inline bool field_kind_in(const Field *field, unsigned kinds) {
    return kinds >> field->kind & 1;
}

static inline bool field_is_pooled(const Field *field) {
    return field->kind >= FIELD_POOL32;
}

// Its value is just a number. A signed one is extended to 32 bits, and no further.
static inline bool field_is_immediate(const Field *field) {
    return field_kind_in(field, 1 << FIELD_UNSIGNED | 1 << FIELD_SIGNED | 1 << FIELD_OPERATION |
                                    1 << FIELD_POOL32 | 1 << FIELD_POOL64);
}

// It says where a transfer leads.
static inline bool field_is_distance(const Field *field) {
    return field_kind_in(field, 1 << FIELD_RELATIVE | 1 << FIELD_AHEAD | 1 << FIELD_BACK |
                                    1 << FIELD_CALLEE);
}

// A distance that is always the same.
static inline bool field_is_skip(const Field *field) {
    return field->kind == FIELD_AHEAD && field->bias;
}

static inline bool field_is_signed(const Field *field) {
    return field->kind == FIELD_SIGNED || field->kind == FIELD_RELATIVE;
}

// In a form of a row: it names the zero register, and so has become the constant 0.
static inline bool field_is_zero(const Field *field) {
    return field->span && !field->bits;
}

static inline bool field_holds_index(const Field *field, uint32_t index) {
    return (uint64_t)index >> field->bits == 0;
}

// A distance counts as negative if it leads back, whatever the kind of its field. Of a pool, this
// asks only whether an entry is wide enough.
static inline bool field_holds(const Field *field, Value whole) {
    uint32_t value = (uint32_t)whole;
    if (value != whole || field_is_pooled(field))
        return value == whole || field->kind == FIELD_POOL64;
    if (field->kind == FIELD_BACK)
        value = -value;
    if (field->popped)
        return field_is_immediate(field) || (int32_t)value >= 0;
    if ((field->kind == FIELD_AHEAD || field->kind == FIELD_BACK) && (int32_t)value < 0)
        return false;
    uint64_t range = (uint64_t)1 << field->bits;
    return value - (uint32_t)field->bias + (uint32_t)(field_is_signed(field) ? range / 2 : 0) <
           range;
}
