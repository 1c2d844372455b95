#include "vms/generate/operation.h"

void operation_print(GString *out, Op op, const char *a, const char *b) {
    const OpInfo *info = &op_table[op];
    g_string_append_printf(out, op_is(op, OP_ORDERED) ? "ORDERED(%s, %s, %s)" : "%s(%s, %s)",
                           info->c_name, info->arity > 0 ? a : "0", info->arity > 1 ? b : "0");
}
