// The operations on values, shared by the AST, the IR and the effects of instructions.
// There is no >, >=, -, ~ or !: they are b < a, b <= a, 0 - a, a ^ 0xffffffff and a == 0.
#pragma once

#include "compiler/ops/arithmetic.h"

#include <stdbool.h>

enum {
    OP_COMMUTES = 1 << 0,
    OP_COMPARES = 1 << 1,
    OP_ORDERED = 1 << 2, // it can trap or be observed, so it keeps its place and is never dead
    OP_LOADS = 1 << 3,
    OP_STORES = 1 << 4,
    OP_NO_RESULT = 1 << 5,
};

// X(NAME, name, VMC's operator or NULL for a built-in function, operands, flags)
#define OP_ARITHMETIC(X)                                                                           \
    X(ADD, add, "+", 2, OP_COMMUTES)                                                               \
    X(SUB, sub, "-", 2, 0)                                                                         \
    X(MUL, mul, "*", 2, OP_COMMUTES)                                                               \
    X(DIV, div, "/", 2, OP_ORDERED)                                                                \
    X(REM, rem, "%", 2, OP_ORDERED)                                                                \
    X(AND, and, "&", 2, OP_COMMUTES)                                                               \
    X(OR, or, "|", 2, OP_COMMUTES)                                                                 \
    X(XOR, xor, "^", 2, OP_COMMUTES)                                                               \
    X(SHL, shl, "<<", 2, 0)                                                                        \
    X(SHR, shr, ">>", 2, 0)                                                                        \
    X(ROTL, rotl, NULL, 2, 0)                                                                      \
    X(ROTR, rotr, NULL, 2, 0)                                                                      \
    X(EQ, eq, "==", 2, OP_COMPARES | OP_COMMUTES)                                                  \
    X(NE, ne, "!=", 2, OP_COMPARES | OP_COMMUTES)                                                  \
    X(LT, lt, "<", 2, OP_COMPARES)                                                                 \
    X(LE, le, "<=", 2, OP_COMPARES)

#define OP_ACCESSES(X)                                                                             \
    X(LOAD8, load8, NULL, 1, OP_ORDERED | OP_LOADS)                                                \
    X(LOAD16, load16, NULL, 1, OP_ORDERED | OP_LOADS)                                              \
    X(LOAD32, load32, NULL, 1, OP_ORDERED | OP_LOADS)                                              \
    X(STORE8, store8, NULL, 2, OP_ORDERED | OP_STORES | OP_NO_RESULT)                              \
    X(STORE16, store16, NULL, 2, OP_ORDERED | OP_STORES | OP_NO_RESULT)                            \
    X(STORE32, store32, NULL, 2, OP_ORDERED | OP_STORES | OP_NO_RESULT)                            \
    X(READ, read, NULL, 0, OP_ORDERED)                                                             \
    X(WRITE, write, NULL, 1, OP_ORDERED | OP_NO_RESULT)

#define OP_ENUMERATOR(NAME, ...) OP_##NAME,
typedef enum { OP_ARITHMETIC(OP_ENUMERATOR) OP_ACCESSES(OP_ENUMERATOR) OP_COUNT } Op;

typedef struct {
    const char *name;
    const char *symbol;
    unsigned arity;
    unsigned flags;
} OpInfo;

extern const OpInfo op_table[OP_COUNT];

static inline bool op_is(Op op, unsigned flags) {
    return (op_table[op].flags & flags) != 0;
}

// The bytes that a load or a store touches.
static inline unsigned op_width(Op op) {
    return 1U << (op - (op_is(op, OP_LOADS) ? OP_LOAD8 : OP_STORE8));
}

// The comparison that fails where this one holds, once the operands are swapped.
static inline Op op_opposite(Op op) {
    return op == OP_EQ ? OP_NE : op == OP_NE ? OP_EQ : op == OP_LT ? OP_LE : OP_LT;
}

// Evaluates an arithmetic operation. The caller rules out a zero divisor.
uint32_t op_evaluate(Op op, uint32_t a, uint32_t b);
