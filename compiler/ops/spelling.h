// What an operation's name means. Slots have no types, so many of WebAssembly's instructions are
// one operation, or none at all.
#pragma once

#include "compiler/ops/op.h"

typedef enum {
    SPELLING_PLAIN,
    SPELLING_SWAPPED,  // the operation takes the two operands the other way round
    SPELLING_AND_ZERO, // it takes a 0 after them
    SPELLING_NOTHING,  // the one operand is the result as it stands
} SpellingForm;

typedef struct {
    const char *name;
    ValueType result, operands[OP_OPERANDS]; // as WebAssembly has them
    Op op;
    SpellingForm form;
} Spelling;

static inline unsigned spelling_arity(const Spelling *spelling) {
    return spelling->form == SPELLING_NOTHING
               ? 1
               : op_table[spelling->op].arity - (spelling->form == SPELLING_AND_ZERO);
}

// Counts through the operations and then the other spellings. It gives false past the last.
bool spelling_at(unsigned index, Spelling *spelling);

// Takes a full name, or the short one of an operation that has no symbol.
bool spelling_find(const char *name, size_t length, Spelling *spelling);
