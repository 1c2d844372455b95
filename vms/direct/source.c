// The handlers for direct dispatch as C.
#include "vms/direct/patterns.h"

#include "vms/direct/layout.h"
#include "vms/generate/operation.h"

typedef char Text[24];

typedef struct {
    GString *out;
    CellLayout layout; // of the micro in hand
    bool has_written;  // a slot
    bool is_last;
} Printer;

static void name_operand(const Printer *printer, Where where, unsigned operand, Text text) {
    static const char *const names[WHERE_COUNT] = {
        [WHERE_NONE] = "",    [WHERE_LAST] = "last",  [WHERE_SPARE] = "spare",
        [WHERE_MEMORY] = "M", [WHERE_CONSTANT] = "K", [WHERE_WIDE] = "W",
        [WHERE_ONE] = "1",    [WHERE_TWO] = "2"};
    if (where_is_in_cell(where))
        g_snprintf(text, sizeof(Text), "%s(%u)", names[where], printer->layout.operands[operand]);
    else if (where_is_slot(where))
        g_snprintf(text, sizeof(Text), operand == MICRO_RESULT ? "R(%u)" : "r%u",
                   where - WHERE_REGISTER);
    else
        g_strlcpy(text, names[where], sizeof(Text));
}

// A guess, which only decides the path that needs no jump before the indirect one.
static bool closes_loop(const Printer *printer, Form branch) {
    return printer->is_last && printer->has_written && branch.op != OP_I32_EQ;
}

static void print_operation(const Printer *printer, Form form, const Text *operands) {
    if (form.action == ACTION_BRANCH)
        g_string_append_printf(printer->out, "    BRANCH(%d, ", closes_loop(printer, form));
    else
        g_string_append(printer->out, op_is(form.op, OP_NO_RESULT) ? "    " : "    last = ");
    operation_print(printer->out, form.op, operands[MICRO_FIRST], operands[MICRO_SECOND],
                    *operands[MICRO_THIRD] ? operands[MICRO_THIRD] : NULL);
    g_string_append_printf(printer->out, form.action == ACTION_BRANCH ? ", %u)\n" : ";\n",
                           printer->layout.target);
}

static void print_form(const Printer *printer, Form form) {
    GString *out = printer->out;
    CellLayout at = printer->layout;
    Text operands[MICRO_OPERANDS];
    for (unsigned k = 0; k < MICRO_OPERANDS; k++)
        name_operand(printer, form.where[k], k, operands[k]);
    const char *result = operands[MICRO_RESULT], *first = operands[MICRO_FIRST],
               *second = operands[MICRO_SECOND];
    switch ((Action)form.action) {
    case ACTION_OPERATE:
    case ACTION_BRANCH:
        print_operation(printer, form, operands);
        if (*result)
            g_string_append_printf(out, "    %s = last;\n", result);
        break;
    case ACTION_MOVE: g_string_append_printf(out, "    %s = %s;\n", result, first); break;
    case ACTION_MARK:
        g_string_append_printf(out, "    %s = VM_POINT(TARGET(%u));\n", result, at.target);
        break;
    case ACTION_JUMP: g_string_append_printf(out, "    GO(TARGET(%u))\n", at.target); break;
    case ACTION_CALL:
        g_string_append_printf(out, "    CALL(%u, %u, %u)\n", at.target, at.frame, at.end);
        break;
    case ACTION_CALL_TABLE:
        g_string_append_printf(out, "    CALL_TABLE(%s, %s, %u, %u, %u)\n", first, second,
                               at.target, at.frame, at.end);
        break;
    case ACTION_SWITCH:
        g_string_append_printf(out, "    SWITCH(%s, %s, %u)\n", first, second, at.end);
        break;
    case ACTION_RETURN:
        if (at.frame)
            g_string_append_printf(out, "    M(%u) = last = %s;\n", at.frame, first);
        g_string_append(out, "    RETURN\n");
        break;
    case ACTION_SWAP:
        g_string_append_printf(out,
                               "    last = %s;\n    %s = VM_POINT(pc + %u);\n    VM_RESUME(last)\n",
                               first, result, at.end);
        break;
    case ACTION_NOTHING:
    case ACTION_COUNT: break;
    }
}

static void print_handler(GString *out, uint32_t handler, const Pattern *pattern) {
    Printer printer = {.out = out, .layout.end = CELL_HEAD};
    g_string_append_printf(out, "HANDLER(h%u) {\n", handler);
    for (uint32_t i = 0; i < pattern->length; i++) {
        printer.is_last = i + 1 == pattern->length;
        printer.layout = cell_layout(pattern->forms[i], printer.layout.end);
        print_form(&printer, pattern->forms[i]);
        printer.has_written |= where_is_slot(pattern->forms[i].where[MICRO_RESULT]);
    }
    if (!form_is(pattern->forms[pattern->length - 1], ACTIONS_LEAVING))
        g_string_append_printf(out, "    NEXT(%u)\n", printer.layout.end);
    g_string_append(out, "}\n");
}

static void print_entry(GString *out) {
    for (unsigned i = 1; i < CELL_CHUNKS; i++)
        g_string_append_printf(out, "extern const void *const chunk%u[];\n", i);
    g_string_append(out, "VM_ENTRY(chunk0");
    for (unsigned i = 1; i < CELL_CHUNKS; i++)
        g_string_append_printf(out, ", chunk%u", i);
    g_string_append(out, ")\n");
}

char *handlers_source(const Handlers *handlers, unsigned chunk, bool guard) {
    GString *out = g_string_sized_new(1 << 18);
    g_string_append_printf(
        out, "#define GUEST_GUARD %d\n#include \"vms/generate/skeleton/direct.h\"\n\n", guard);
    for (uint32_t i = chunk; i < handlers_count(handlers); i += CELL_CHUNKS)
        print_handler(out, i, handlers_pattern(handlers, i));
    g_string_append_printf(out, "\nconst void *const chunk%u[] = {\n", chunk);
    for (uint32_t i = chunk; i < handlers_count(handlers); i += CELL_CHUNKS)
        g_string_append_printf(out, "    h%u,\n", i);
    g_string_append(out, "};\n");
    if (chunk == 0)
        print_entry(out);
    return g_string_free(out, false);
}
