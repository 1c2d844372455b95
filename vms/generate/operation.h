// An operation as C, for every generated handler.
#pragma once

#include "compiler/ops/op.h"

#include <glib.h>

// The operands are C expressions. The text needs vms/runtime/access.h, or a stand-in for it.
static inline void operation_print(GString *out, Op op, const char *a, const char *b) {
    const OpInfo *info = &op_table[op];
    g_string_append_printf(out, op_is(op, OP_ORDERED) ? "ORDERED(%s, %s, %s)" : "%s(%s, %s)",
                           info->c_name, info->arity > 0 ? a : "0", info->arity > 1 ? b : "0");
}
