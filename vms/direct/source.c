// The handlers for direct dispatch as C.
#include "vms/direct/handlers.h"

#include "vms/direct/layout.h"
#include "vms/generate/operation.h"

typedef char Text[64];

static void name_register(Where where, Text text) {
    bool is_float = where < WHERE_INTEGER;
    g_snprintf(text, sizeof(Text), "%c%u", is_float ? 'f' : 'i',
               where - (is_float ? WHERE_FLOAT : WHERE_INTEGER));
}

// How many bits of the operand matter.
static unsigned operand_bits(Form form, unsigned operand) {
    return form_is(form, ACTIONS_WITH_OP)
               ? type_bits(op_table[form.op].operands[operand - MICRO_FIRST])
               : 64;
}

static void name_operand(Form form, CellLayout layout, unsigned operand, Text text) {
    static const char macros[] = {[WHERE_SLOT] = 'S', [WHERE_CONSTANT] = 'K', [WHERE_WIDE] = 'W'};
    Where where = form.where[operand];
    if (where == WHERE_FIRST)
        name_operand(form, layout, MICRO_FIRST, text);
    else if (layout.operands[operand])
        g_snprintf(text, sizeof(Text), "%c(%u)", macros[where], layout.operands[operand]);
    else if (where >= WHERE_LITERAL)
        g_snprintf(text, sizeof(Text), "%u", where - WHERE_LITERAL);
    else if (where == WHERE_NONE || (operand == MICRO_RESULT && where_is_queued(where)))
        *text = '\0';
    else if (where < WHERE_INTEGER)
        g_snprintf(text, sizeof(Text), "READ_F%u(f%u)", operand_bits(form, operand),
                   where - WHERE_FLOAT);
    else
        name_register(where, text);
}

static void print_operation(GString *out, Form form, const Text *operands) {
    g_autofree char *adjusted =
        form.where[MICRO_ADJUSTMENT]
            ? g_strdup_printf("I32_ADD(%s, %s)", operands[MICRO_FIRST], operands[MICRO_ADJUSTMENT])
            : NULL;
    operation_print(out, form.op, adjusted ?: operands[MICRO_FIRST], operands[MICRO_SECOND],
                    *operands[MICRO_THIRD] ? operands[MICRO_THIRD] : NULL);
}

// The result is in `v`.
static void print_queueing(GString *out, Form form) {
    Text name, next;
    for (unsigned k = MICRO_FIRST; k <= MICRO_SECOND; k++)
        if (form_clears(form, k)) {
            name_register(form.where[k], name);
            g_string_append_printf(out, " %s = 0;", name);
        }
    Where head = form_queue(form), where = form_queue_end(form);
    for (name_register(where, name); where > head; g_strlcpy(name, next, sizeof name)) {
        name_register(--where, next);
        g_string_append_printf(out, " %s = %s;", name, next);
    }
    if (head == WHERE_INTEGER)
        g_string_append(out, " i0 = v;\n");
    else
        g_string_append_printf(out, " f0 = QUEUE_F%u(v);\n",
                               form.action == ACTION_MOVE ? 64
                                                          : type_bits(op_table[form.op].result));
}

static void print_form(GString *out, Form form, CellLayout at) {
    Text operands[MICRO_OPERANDS];
    for (unsigned k = 0; k < MICRO_OPERANDS; k++)
        name_operand(form, at, k, operands[k]);
    const char *result = operands[MICRO_RESULT], *first = operands[MICRO_FIRST],
               *second = operands[MICRO_SECOND], *jump = form.loops ? "REPEAT" : "JUMP";
    switch ((Action)form.action) {
    case ACTION_OPERATE:
    case ACTION_MOVE:
        g_string_append_printf(out, "    %s%sv = ", result, *result ? " = " : "");
        if (form.action == ACTION_MOVE)
            g_string_append(out, first);
        else
            print_operation(out, form, operands);
        g_string_append(out, form_queue(form) ? ";" : ";\n");
        if (form_queue(form))
            print_queueing(out, form);
        break;
    case ACTION_BRANCH:
        g_string_append_printf(out, "    %s_IF(", jump);
        print_operation(out, form, operands);
        g_string_append_printf(out, ", %u)\n", at.target);
        break;
    case ACTION_MARK:
        g_string_append_printf(out, "    %s = VM_POINT(TARGET(%u));\n", result, at.target);
        break;
    case ACTION_JUMP: g_string_append_printf(out, "    %s(%u)\n", jump, at.target); break;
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
        if (*first)
            g_string_append_printf(out, "    fp[0] = i0 = %s;\n", first);
        g_string_append(out, "    RETURN\n");
        break;
    case ACTION_SWAP:
        g_string_append_printf(out, "    v = %s;\n    %s = VM_POINT(pc + %u);\n    VM_RESUME(v)\n",
                               first, result, at.end);
        break;
    case ACTION_NOTHING:
    case ACTION_COUNT: break;
    }
}

static void print_handler(GString *out, uint32_t handler, Pattern pattern) {
    CellLayout layout = {.end = CELL_HEAD};
    g_string_append_printf(out, "HANDLER(h%u) {\n    Value v;\n", handler);
    for (uint32_t i = 0; i < pattern.length; i++) {
        layout = cell_layout(pattern.forms[i], layout.end);
        print_form(out, pattern.forms[i], layout);
    }
    if (!form_is(pattern.forms[pattern.length - 1], ACTIONS_LEAVING))
        g_string_append_printf(out, "    NEXT(%u)\n", layout.end);
    g_string_append(out, "}\n");
}

static void print_entry(GString *out, uint32_t chunk_size) {
    for (unsigned i = 0; i < CELL_CASES; i++)
        g_string_append_printf(out, "CASE_HANDLER(%u)\n", i);
    g_string_append(out, "Handler *const case_handlers[] = {\n");
    for (unsigned i = 0; i < CELL_CASES; i++)
        g_string_append_printf(out, "    case%u,\n", i);
    g_string_append(out, "};\n");
    for (unsigned i = 1; i < CELL_CHUNKS; i++)
        g_string_append_printf(out, "extern const void *const chunk%u[];\n", i);
    g_string_append_printf(out, "VM_ENTRY(%u, chunk0", chunk_size);
    for (unsigned i = 1; i < CELL_CHUNKS; i++)
        g_string_append_printf(out, ", chunk%u", i);
    g_string_append(out, ")\n");
}

char *handlers_source(const Handlers *handlers, unsigned chunk, bool guard) {
    uint32_t size = handlers_chunk_size(handlers), first = chunk * size;
    uint32_t end = MIN(first + size, handlers_count(handlers));
    GString *out = g_string_sized_new(1 << 18);
    g_string_append_printf(
        out, "#define GUEST_GUARD %d\n#include \"vms/generate/skeleton/direct.h\"\n\n", guard);
    for (uint32_t i = first; i < end; i++)
        print_handler(out, i, handlers_pattern(handlers, i));
    g_string_append_printf(out, "\nconst void *const chunk%u[] = {\n", chunk);
    for (uint32_t i = first; i < end; i++)
        g_string_append_printf(out, "    h%u,\n", i);
    g_string_append(out, "};\n");
    if (chunk == 0)
        print_entry(out, size);
    return g_string_free(out, false);
}
