// Programs far larger than real ones, and programs past the back end's limits.
#include "vms/conformance/conformance.h"

#include <criterion/criterion.h>
#include <string.h>

static ConformanceCase *shape_case(const char *name, unsigned size) {
    const StressProgram *stress = stress_programs;
    while (stress->name && strcmp(stress->name, name) != 0)
        stress++;
    cr_assert(stress->name, "%s", name);
    g_autofree char *text = stress_text(stress, size);
    g_autoptr(GError) error = NULL;
    ConformanceCase *test = conformance_parse(name, text, &error);
    cr_assert(test, "%s", error ? error->message : "");
    return test;
}

static void check_on(const char *const *engines, const char *name, unsigned size) {
    g_autoptr(ConformanceCase) test = shape_case(name, size);
    for (; *engines; engines++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Engine) engine = engine_new(*engines, NULL, &error);
        bool good = engine && conformance_check(test, engine, &error);
        cr_expect(good, "%s", good ? "" : error->message);
    }
}

// LLVM and the C compiler take more than linear time on some of them, so they get a smaller size.
static void check_large(const char *name, unsigned size, unsigned compiled_size) {
    static const char *const interpreters[] = {
        "tree", "s8", "s16:direct:guard", "r16:O1", "r32:direct:guard", "a8:O0", "wide", NULL,
    };
    check_on(interpreters, name, size);
    check_on((const char *const[]){"native", "jit", NULL}, name, compiled_size);
}

Test(large, many_functions) {
    check_large("many-functions", 10000, 1000);
}

Test(large, one_huge_function) {
    check_large("long-function", 3000, 200);
}

Test(large, an_expression_of_100000_terms) {
    check_large("long-expression", 100000, 1000);
}

Test(large, long_chains_of_choices) {
    check_large("long-choices", 10000, 2000);
}

Test(large, thousands_of_live_values) {
    check_large("live-values", 4096, 400);
}

Test(large, thousands_of_yields) {
    check_large("many-yields", 5000, 1000);
}

Test(large, nesting_near_its_limit) {
    check_large("deep-blocks", 990, 200);
    check_large("deep-expression", 990, 400);
    check_large("generator-pipeline", 300, 100);
}

static void expect_refusal(const char *name, unsigned size, const char *cause) {
    g_autoptr(ConformanceCase) test = shape_case(name, size);
    static const char *const engines[] = {"s16:O1", "wide:O1"};
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++) {
        g_autoptr(Engine) engine = engine_new(engines[i], NULL, NULL);
        g_autoptr(GError) error = NULL;
        cr_assert_not(conformance_check(test, engine, &error));
        cr_expect(strstr(error->message, cause), "%s", error->message);
    }
}

Test(large, a_frame_past_its_limit_is_refused) {
    expect_refusal("live-values", 66000, "main() keeps too many values at once");
}

Test(large, so_are_too_many_values_across_too_many_branches) {
    expect_refusal("live-branches", 10000, "main() keeps too many values across too many branches");
}
