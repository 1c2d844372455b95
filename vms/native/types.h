// Gives the IR's untyped values the types that a typed compiler would have kept them in, so that
// words stay narrow and floats stay in their own registers.
//
// A type always holds all the bits that are read of its value. Where two types meet, the bits are
// kept, and cut off or padded with zeros.
#pragma once

#include "compiler/ir/ir.h"

typedef struct {
    ValueType result; // TYPE_NONE if there is none
    uint32_t parameter_count;
    const ValueType *parameters;
} Prototype;

typedef struct {
    Arena *arena;
    // By id. A function that the table can hold has the prototype of its signature.
    Prototype *functions, *signatures;
    // By the ids of a function and of a value in it. A constant, and what has no result, has none.
    ValueType **values;
} Types;

// Takes time in proportion to the program.
Types *types_infer(const IrProgram *program);
void types_free(Types *types);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Types, types_free)

static inline const Prototype *types_of_callee(const Types *types, const IrValue *call) {
    return call->kind == IR_CALL ? &types->functions[call->callee->id]
                                 : &types->signatures[call->signature->id];
}
