// An instruction set, as read from its description. docs/isa-format.md defines the format.
#pragma once

#include "compiler/isa/effect.h"
#include "support/arena.h"

#include <glib.h>

enum { ROW_FIELDS = 12, ROW_BYTES = 64 };

#define REGISTERS_UNLIMITED UINT32_MAX

typedef enum { FAMILY_STACK, FAMILY_REGISTER } Family;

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
} FieldKind;

// A field's value is its bias plus its bits. A field of no bits is an implicit operand.
typedef struct {
    const char *name; // NULL for a place on the operand stack that only the effect implies
    FieldKind kind;
    unsigned bits;
    int32_t bias;
    bool popped;        // its value is a literal that the instructions before it have pushed
    bool follows;       // it lies after the first unit
    bool read, written; // if it names a place
    unsigned offset;    // of its lowest bit, from the instruction's start
    unsigned span;      // its bits, and any zero bits that pad them to whole bytes
} Field;

// As a description spells it.
const char *field_kind_name(FieldKind kind);

// Its value is just a number. A signed one is extended to 32 bits, and no further.
static inline bool field_is_immediate(const Field *field) {
    return field->kind == FIELD_UNSIGNED || field->kind == FIELD_SIGNED ||
           field->kind == FIELD_OPERATION;
}

static inline bool field_is_distance(const Field *field) {
    return field->kind == FIELD_RELATIVE || field->kind == FIELD_AHEAD || field->kind == FIELD_BACK;
}

static inline bool field_is_signed(const Field *field) {
    return field->kind == FIELD_SIGNED || field->kind == FIELD_RELATIVE;
}

// A distance counts as negative if it leads back, whatever the kind of its field.
static inline bool field_holds(const Field *field, Value whole) {
    uint32_t value = (uint32_t)whole;
    if (value != whole)
        return false;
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

// What a step is spent on.
typedef enum { ROLE_WORK, ROLE_MOVEMENT, ROLE_CONTROL, ROLE_COUNT } Role;

// An escape row has a field that names an operation. It stands for its members, one for each
// operation that fits: ordinary rows that share its name, index, opcodes and fields, and that are
// what the compiler chooses and the decoder gives. Its own effect is that of the first.
typedef struct Row Row;
struct Row {
    const char *name;
    const char *text;          // its whole line, without any comment
    const char *operands_text; // "d:reg a:reg k:s8"
    const char *effect_text;   // "d = a + k"
    unsigned index;
    unsigned opcode, opcode_count;
    unsigned units;
    unsigned replaces; // the instructions that a `fused` row stands for; 0 for a base row
    bool is_mined, is_optional;
    const Field *popped; // its popped field, or NULL
    uint32_t position;   // in the description
    Role role;
    unsigned field_count;
    Field fields[ROW_FIELDS];
    Effect effect;
    uint8_t uses[EFFECT_NODES]; // of each of its nodes, as effect_count_uses gives them
    uint64_t offsets;           // a bit for each node that is `address + immediate`

    const Field *selector; // of an escape row and its members; else NULL
    uint8_t selected;      // the node whose operation that picks
    uint16_t selection;    // a member's value of the selector, or an escape row's first
    Row *members;          // of an escape row, in the order of those values
    unsigned member_count;
    const Row *escape; // of a member
    // Escape rows may share an opcode, and number their members on from each other.
    Row *sharer;      // the next that does
    const Row *owner; // the first, unless it is this one
};

static inline void row_copy(Row *copy, const Row *row) {
    *copy = *row;
    copy->popped = row->popped ? copy->fields + (row->popped - row->fields) : NULL;
    copy->selector = row->selector ? copy->fields + (row->selector - row->fields) : NULL;
}

// The rows that the compiler can choose for this one: an escape row's members, or else itself.
#define ROW_EACH_CHOICE(choice, row)                                                               \
    for (const Row *choice = (row)->members ?: (row),                                              \
                   *choice##_end = choice + MAX((row)->member_count, 1U);                          \
         choice < choice##_end; choice++)

// Of the escape row or of one that shares its opcode; NULL if there is no such member.
static inline const Row *row_member(const Row *row, Value selection) {
    for (row = row->owner ?: row; row; row = row->sharer)
        if (selection - row->selection < row->member_count)
            return &row->members[selection - row->selection];
    return NULL;
}

// The opcodes that it adds to those in use.
static inline unsigned row_own_opcodes(const Row *row) {
    return row->owner ? 0 : row->opcode_count;
}

// Only for a member.
static inline Op row_selected_op(const Row *row) {
    return row->effect.nodes[row->selected].op;
}

// A member is reached by a second dispatch.
static inline unsigned row_steps(const Row *row) {
    return row->escape ? 2 : 1;
}

typedef struct IsaIndex IsaIndex;

typedef struct {
    Arena *arena;
    const char *name;
    const char *about;
    const char *text;       // a complete, standalone description, without the mined rows
    const char *mined_text; // empty if there are none
    Family family;
    unsigned unit_bits, opcode_bits;
    unsigned registers;
    bool has_accumulator;
    unsigned longest_mined; // in units; 0 if it takes no mined rows
    Op offset_op; // what `address + immediate` means in its rows: i32.add, or i32.add_sat_u
    unsigned opcodes_used;
    unsigned row_count;
    Row **rows;
    const Row **by_opcode;
    IsaIndex *index; // finds rows by their effect
} Isa;

// Reads a shipped ISA by its name, or a description by its path.
Isa *isa_load(const char *name, GError **error);
// `path` names the text in messages, and is where a relative `from` starts.
Isa *isa_parse(const char *path, const char *text, size_t size, GError **error);
// Adds the rows that the miner chose for its free opcodes, and numbers all the opcodes anew.
bool isa_add_mined(Isa *isa, const char *rows, GError **error);

// The same machine, with its mined rows, for programs whose offsets do not wrap. Where a row's
// address is something `+` an immediate, that is i32.add_sat_u here; `i32.add` by name still wraps.
// The original must outlive it.
Isa *isa_with_offsets(const Isa *isa);

void isa_free(Isa *isa);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Isa, isa_free)

const Row *isa_find_row(const Isa *isa, const char *name);

// The row's bits, unit by unit and highest first: "opcode:7 d:3 a:3 b:3 | k:16".
char *row_describe_encoding(const Isa *isa, const Row *row);
