// The rules that simplify arithmetic and bring it into the form that instruction selection expects:
// constants second and added outermost, powers of two as shifts and masks, and `<` with a constant.
#pragma once

#include "compiler/opt/numbers.h"

typedef struct {
    IrFunction *function;
    IrValue *at;      // new values go before it
    Numbers *numbers; // NULL if equal values are not to be shared
    unsigned depth;
} Algebra;

// A simpler or an existing value for `a op b`, or NULL if there is none. It relies on ranges.
IrValue *algebra_simplify(Algebra *algebra, Op op, IrValue *a, IrValue *b);

// The same, but it inserts the operation if there is none.
IrValue *algebra_make(Algebra *algebra, Op op, IrValue *a, IrValue *b);

// A value that agrees with `value` in the `wanted` bits: a simpler one if there is one.
IrValue *algebra_narrow(Algebra *algebra, IrValue *value, Value wanted);
