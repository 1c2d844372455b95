// An instruction set, as read from its description. docs/isa-format.md defines the format.
#pragma once

#include "compiler/isa/effect.h"
#include "compiler/support/arena.h"

#include <glib.h>

enum { ROW_FIELDS = 12 };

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
} FieldKind;

// A field's value is its bias plus its bits. A field of no bits is an implicit operand.
typedef struct {
    const char *name;
    FieldKind kind;
    unsigned bits;
    int32_t bias;
    bool popped;           // its value is a literal that the instructions before it have pushed
    bool follows;          // it lies after the first unit
    bool read, written;    // if it names a place
    unsigned offset;       // of its low bits, from the instruction's start
    unsigned opcode_bits;  // how many of its high bits lie in the opcode,
    unsigned opcode_shift; // and where
} Field;

// What a step is spent on.
typedef enum { ROLE_WORK, ROLE_MOVEMENT, ROLE_CONTROL, ROLE_COUNT } Role;

typedef struct {
    const char *name;
    const char *text;          // its whole line, without any comment
    const char *operands_text; // "d:reg a:reg k:s8"
    const char *effect_text;   // "d = a + k"
    unsigned index;
    unsigned opcode, opcode_count;
    unsigned units;
    unsigned replaces; // 0 for a row of the description; else the instructions that it fuses
    Role role;
    unsigned field_count;
    Field fields[ROW_FIELDS];
    Effect effect;
} Row;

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
    unsigned longest_mined; // in units
    unsigned opcodes_used;
    unsigned row_count;
    Row **rows;
    const Row **by_opcode;
    IsaIndex *index; // finds rows by their effect
} Isa;

void isa_free(Isa *isa);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Isa, isa_free)

// The row's bits, lowest first: "opcode:7 d:3 a:3 b:3 | k:16".
char *row_describe_encoding(const Isa *isa, const Row *row);
