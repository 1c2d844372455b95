// Generalises the effect of some code into the text of a row. Code that differs only in its
// operands gives the same text.
#pragma once

#include "compiler/isa/isa.h"

// What the row leaves open.
typedef struct {
    char name;
    FieldKind kind;
    bool is_shift; // an immediate that counts bits
    Value value;   // in this code
} Blank;

typedef struct {
    const Isa *isa;
    const Effect *effect;
    uint32_t depth, stack_base;
    int32_t reach;
    FieldKind place_kind; // how this ISA names a local or a register
    unsigned tied;        // a bit for each write that shares its field with the read of its place
    uint64_t literal;     // a bit for each constant node that is written out
} Phrasing;

typedef struct {
    GString *text;
    Blank blanks[ROW_FIELDS];
    unsigned blank_count;
} Phrase;

// Which of the effect's writes could be tied.
unsigned phrase_tieable(const Phrasing *phrasing);

// Replaces the phrase's text and blanks. Fails if the row would have too many operands.
bool phrase_write(const Phrasing *phrasing, Phrase *phrase);
