#include "vms/direct/source.h"

#include "vms/generate/operation.h"

typedef char Text[24];

// Cells hold a token's result, its first and second operands, and its target, in that order.
typedef struct {
    GString *out;
    unsigned offset;
    bool has_written; // a slot
    bool is_last;
} Printer;

static unsigned take(Printer *printer, unsigned size) {
    printer->offset += size;
    return printer->offset - size;
}

static void name_operand(Printer *printer, Where where, bool is_result, Text text) {
    static const char *const names[WHERE_COUNT] = {[WHERE_NONE] = "",
                                                   [WHERE_LAST] = "last",
                                                   [WHERE_SPARE] = "spare",
                                                   [WHERE_ONE] = "1",
                                                   [WHERE_TWO] = "2"};
    if (where == WHERE_MEMORY || where == WHERE_CONSTANT)
        g_snprintf(text, sizeof(Text), "%c(%u)", where == WHERE_MEMORY ? 'M' : 'K',
                   take(printer, 4));
    else if (where_is_slot(where))
        g_snprintf(text, sizeof(Text), is_result ? "R(%u)" : "r%u", where - WHERE_REGISTER);
    else
        g_strlcpy(text, names[where], sizeof(Text));
}

// A guess, which only decides the path that needs no jump before the indirect one.
static bool closes_loop(const Printer *printer, Token branch) {
    return printer->is_last && printer->has_written && token_op(branch) != OP_EQ;
}

static void print_token(Printer *printer, Token token) {
    GString *out = printer->out;
    Text operands[MICRO_OPERANDS], point;
    for (unsigned k = 0; k < MICRO_OPERANDS; k++)
        name_operand(printer, token.where[k], k == MICRO_RESULT, operands[k]);
    const char *first = operands[MICRO_FIRST], *value = first;
    unsigned target = token_has_target(token) ? take(printer, sizeof(void *)) : 0;
    if (token.action < ACTION_MOVE) {
        bool has_result = !token_branches(token) && !op_is(token.action, OP_NO_RESULT);
        if (token_branches(token))
            g_string_append_printf(out, "    BRANCH(%d, ", closes_loop(printer, token));
        else
            g_string_append(out, has_result ? "    last = " : "    ");
        operation_print(out, token_op(token), first, operands[MICRO_SECOND]);
        g_string_append_printf(out, token_branches(token) ? ", %u)\n" : ";\n", target);
        value = "last";
    } else if (token.action == ACTION_MARK) {
        g_snprintf(point, sizeof point, "POINT(TARGET(%u))", target);
        value = point;
    } else if (token.action == ACTION_SWAP) {
        g_string_append_printf(out, "    last = %s;\n", first);
        g_snprintf(point, sizeof point, "POINT(pc + %u)", printer->offset);
        value = point;
    } else if (token.action == ACTION_RETURN && *first) {
        g_string_append_printf(out, "    M(%u) = last = %s;\n", take(printer, 4), first);
    }
    if (*operands[MICRO_RESULT])
        g_string_append_printf(out, "    %s = %s;\n", operands[MICRO_RESULT], value);

    if (token.action == ACTION_JUMP)
        g_string_append_printf(out, "    GO(TARGET(%u))\n", target);
    else if (token.action == ACTION_CALL)
        g_string_append_printf(out, "    CALL(%u, %u)\n", target, take(printer, 4) + 4);
    else if (token.action > ACTION_CALL)
        g_string_append(out, token.action == ACTION_RETURN ? "    RETURN\n" : "    RESUME(last)\n");
}

static void print_handler(GString *out, uint32_t handler, const Pattern *pattern) {
    Printer printer = {.out = out, .offset = sizeof(void *)};
    g_string_append_printf(out, "HANDLER(h%u) {\n", handler);
    for (uint32_t i = 0; i < pattern->length; i++) {
        printer.is_last = i + 1 == pattern->length;
        print_token(&printer, pattern->tokens[i]);
        printer.has_written |= where_is_slot(pattern->tokens[i].where[MICRO_RESULT]);
    }
    if (pattern->tokens[pattern->length - 1].action < ACTION_JUMP)
        g_string_append_printf(out, "    NEXT(%u)\n", printer.offset);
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

char *direct_chunk_source(const Handlers *handlers, unsigned chunk, bool guard) {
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
