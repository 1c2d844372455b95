// SSA construction for variables that live across very many blocks.
#include "tests/opt/census.h"

#include <criterion/criterion.h>
#include <string.h>

// Each variable is changed under a test of its own. `link` stands between the tests.
static char *many_variables(unsigned count, const char *before, const char *link) {
    GString *text = g_string_new("fn main() {\nlet x = read();\n");
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(text, "let v%u = x + %u;\n", i, i);
    g_string_append_printf(text, "%s {\n", before);
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(text, "%sif (v%u %% 3 == 0) v%u += 7;\n", i ? link : "", i, i);
    g_string_append(text, "}\n");
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(text, "write(v%u);\n", i);
    g_string_append(text, "}\n");
    return g_string_free(text, false);
}

static unsigned phis_built(const char *source) {
    return census_with(source, (OptOptions){.level = OPT_O0}).all.kinds[IR_PHI];
}

Test(variables, a_long_life_needs_phis_only_where_values_merge) {
    g_autofree char *straight = many_variables(400, "if (1)", "");
    cr_expect_eq(phis_built(straight), 400);
    g_autofree char *looping = many_variables(400, "for (let i = 0; i < 2; i++)", "");
    cr_expect_eq(phis_built(looping), 2 * 400 + 1);
    g_autofree char *chained = many_variables(400, "if (1)", "else ");
    cr_expect_eq(phis_built(chained), 400);
}

Test(variables, too_many_merged_on_too_many_paths_are_refused) {
    g_autofree char *source = many_variables(5000, "if (1)", "else ");
    g_autoptr(Module) module = parse(source);
    g_autoptr(GError) error = NULL;
    cr_assert_null(ir_compile(module, &(OptOptions){.level = OPT_O0}, &error));
    cr_expect(strstr(error->message, "main() changes too many variables"), "%s", error->message);
}
