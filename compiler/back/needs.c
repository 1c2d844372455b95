#include "compiler/back/needs.h"

#include "compiler/back/rewrite.h"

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

GStrv needs_list(const Target *target) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (Op op = 0; op < OP_COUNT; op++)
        if (op != OP_SELECT && !rewrite_is_possible(target, op))
            g_strv_builder_add(names, op_table[op].full_name);
    return g_strv_builder_end(names);
}
