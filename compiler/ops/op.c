#include "compiler/ops/op.h"

#include <glib.h>

#define OP_ROW(NAME, name, symbol, arity, flags) {#name, symbol, arity, flags},
const OpInfo op_table[OP_COUNT] = {OP_ARITHMETIC(OP_ROW) OP_ACCESSES(OP_ROW)};

uint32_t op_evaluate(Op op, uint32_t a, uint32_t b) {
#define OP_CASE(NAME, name, ...)                                                                   \
    case OP_##NAME: return arithmetic_##name(a, b);
    switch (op) {
        OP_ARITHMETIC(OP_CASE)
    default: g_assert_not_reached();
    }
}
