// An operation as C, for every generated handler.
#pragma once

#include "compiler/ops/op.h"

#include <glib.h>

// The operands are C expressions. `c` is the third, or an access's offset, or NULL. The text needs
// vms/runtime/access.h, or a stand-in for it.
static inline void operation_print(GString *out, Op op, const char *a, const char *b,
                                   const char *c) {
    const OpInfo *info = &op_table[op];
    a = info->arity > 0 ? a : "0";
    b = info->arity > 1 ? b : "0";
    if (op_is(op, OP_ARITHMETIC) && !op_is(op, OP_ORDERED))
        g_string_append_printf(out, "%s(%s, %s)", info->c_name, a, b);
    else
        g_string_append_printf(out, "ORDERED(%s, %s, %s, %s)", info->c_name, a, b, c ?: "0");
}
