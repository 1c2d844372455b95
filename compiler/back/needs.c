#include "compiler/back/needs.h"

#include "compiler/back/literal.h"
#include "compiler/back/rewrite.h"
#include "compiler/opt/optimise.h"

// A row that applies `function` to as many operands as `op` takes.
static char *sample_row(const Isa *isa, Op op, const char *name, const char *selector,
                        const char *function) {
    static const char *const arguments[] = {"", "a", "a, b", "a, b, c"};
    static const char *const pops[] = {"", "a ", "a b ", "a b c "};
    static const char *const fields[] = {"", " a:reg", " a:reg b:reg", " a:reg b:reg c:reg"};
    unsigned arity = op_table[op].arity;
    bool has_result = !op_is(op, OP_NO_RESULT);
    if (isa->family == FAMILY_STACK)
        return g_strdup_printf("%s%s%s  ( %s-- %s%s(%s)%s", name, *selector ? " +" : "", selector,
                               pops[arity], has_result ? "" : ") ", function, arguments[arity],
                               has_result ? " )" : "");
    return g_strdup_printf("%s +%s%s%s  %s%s(%s)", name, has_result ? " d:reg" : "", fields[arity],
                           selector, has_result ? "d = " : "", function, arguments[arity]);
}

char *needs_describe(const Isa *isa, Op op) {
    const OpInfo *info = &op_table[op];
    g_autofree char *own = sample_row(isa, op, info->c_name, "", info->full_name);
    g_autofree char *name =
        g_strdup_printf("ESCAPE%u%s", info->arity, op_is(op, OP_NO_RESULT) ? "S" : "");
    g_autofree char *escape = sample_row(isa, op, name, " o:op8", "o");
    return g_strdup_printf(
        "no way to do %s. Add a row such as\n  %s\nor one for all operations of that shape:\n  %s",
        info->full_name, own, escape);
}

char *needs_summarise(const Target *target) {
    enum { NAMES_SHOWN = 6 };
    g_autoptr(GString) names = g_string_new(NULL);
    unsigned count = 0;
    for (Op op = 0; op < OP_COUNT; op++)
        if (op != OP_SELECT && !rewrite_is_possible(target, op) && count++ < NAMES_SHOWN)
            g_string_append_printf(names, "%s%s", count > 1 ? ", " : "", op_table[op].full_name);
    if (count > NAMES_SHOWN)
        g_string_append_printf(names, " or %u other operations", count - NAMES_SHOWN);
    return count ? g_strdup_printf("it refuses a program that needs %s", names->str)
                 : g_strdup("it has every operation, so it runs any C or WebAssembly");
}

char *needs_list_rewritten(const Target *target) {
    const struct {
        bool is_lacking;
        const char *name;
    } constructs[] = {
        {target->lacks & LACKS_SWITCH, "table jumps"},
        {target->lacks & LACKS_CALL_TABLE, "indirect calls"},
        {target->lacks & LACKS_SELECT, "select"},
        {!target_has(target, OP_MEMORY_COPY) || !target_has(target, OP_MEMORY_FILL), "bulk memory"},
        {!literal_size(target, 0x0123456789abcdef).steps, "64-bit constants"},
    };
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(constructs); i++)
        if (constructs[i].is_lacking)
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", constructs[i].name);
    return g_string_free(text->len ? text : g_string_append(text, "nothing"), false);
}
