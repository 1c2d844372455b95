#include "vms/generate/operation.h"

void operation_print(GString *out, Op op, const char *a, const char *b) {
    if (op_is(op, OP_LOADS))
        g_string_append_printf(out, "LOAD(%u, %s)", 8 * op_width(op), a);
    else if (op_is(op, OP_STORES))
        g_string_append_printf(out, "STORE(%u, %s, %s)", 8 * op_width(op), a, b);
    else if (op == OP_READ)
        g_string_append(out, "guest_read(guest)");
    else if (op == OP_WRITE)
        g_string_append_printf(out, "guest_write(guest, %s)", a);
    else if (op_is(op, OP_ORDERED))
        g_string_append_printf(out, "arithmetic_%s(%s, guest_divisor(guest, %s))",
                               op_table[op].name, a, b);
    else
        g_string_append_printf(out, "arithmetic_%s(%s, %s)", op_table[op].name, a, b);
}
