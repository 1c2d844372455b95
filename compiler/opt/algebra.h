// The rules that simplify arithmetic and bring it into the form that instruction selection expects:
// constants second and added outermost, powers of two as shifts and masks, and `<` with a constant.
#pragma once

#include "compiler/opt/numbers.h"

typedef struct {
    IrFunction *function;
    IrValue *at;      // new values go before it
    Numbers *numbers; // NULL if equal values are not to be shared

    // The rules' own state.
    ValueType type; // of the operands of the operation in hand
    unsigned depth;
} Algebra;

// A simpler or an existing value for `a op b`, or NULL if there is none. It relies on ranges.
// A unary operation has its one operand twice.
IrValue *algebra_simplify(Algebra *algebra, Op op, IrValue *a, IrValue *b);

// The same, but it inserts the operation if there is none.
IrValue *algebra_make(Algebra *algebra, Op op, IrValue *a, IrValue *b);

// A simpler value for a select, or NULL.
IrValue *algebra_simplify_select(Algebra *algebra, IrValue *a, IrValue *b, IrValue *condition);

// A value that agrees with `value` in the `wanted` bits, and can be an operand of the type: a
// simpler one if there is one.
IrValue *algebra_narrow(Algebra *algebra, IrValue *value, ValueType type, Value wanted);

// The operation that extends the sign of `width` bytes, or OP_COUNT. `kind` is OP_ARITHMETIC or
// OP_LOADS.
Op algebra_find_extension(unsigned kind, ValueType type, unsigned width);
