// Every conformance program on every engine.
#include "tests/support/engine_lists.h"
#include "vms/conformance/conformance.h"

#include <criterion/criterion.h>

// Takes over `names`.
static void check_engines(GPtrArray *names) {
    g_autoptr(GPtrArray) owned = names;
    GError *error = NULL;
    g_autoptr(GPtrArray) cases = conformance_cases(&error);
    cr_assert(cases, "%s", error ? error->message : "");
    cr_assert(owned->len > 0);
    for (guint i = 0; i < owned->len; i++) {
        g_autoptr(Engine) engine = engine_new(owned->pdata[i], NULL, &error);
        cr_assert(engine, "%s", error ? error->message : "");
        for (guint k = 0; k < cases->len; k++) {
            bool good = conformance_check(cases->pdata[k], engine, &error);
            cr_expect(good, "%s", good ? "" : error->message);
            g_clear_error(&error);
        }
    }
}

static GPtrArray *only(const char *name) {
    GPtrArray *names = g_ptr_array_new();
    g_ptr_array_add(names, (char *)name);
    return names;
}

Test(engines, tree) {
    check_engines(only("tree"));
}

Test(engines, ir) {
    check_engines(only("ir"));
}

Test(engines, every_isa_at_every_level) {
    check_engines(engine_list_levels());
}

Test(engines, options_pairwise) {
    check_engines(engine_list_pairwise());
}

Test(engines, native_and_jit) {
    check_engines(engine_list_compiled());
}

enum { OPTION_DISPATCH, OPTION_FUSE, OPTION_GUARD, OPTION_LEVEL, OPTION_GCC, OPTION_COUNT };

static unsigned option_of(const Engine *engine, unsigned option) {
    const unsigned values[] = {engine->options.vm.dispatch, engine->options.fuse,
                               engine->options.vm.guard, engine->options.level,
                               !engine->options.vm.compiler->is_clang};
    return values[option];
}

static unsigned pairs_met(const GPtrArray *engines, unsigned first, unsigned second) {
    unsigned seen = 0;
    for (guint i = 0; i < engines->len; i++)
        seen |=
            1U << (option_of(engines->pdata[i], first) * 4 + option_of(engines->pdata[i], second));
    return __builtin_popcount(seen);
}

Test(engines, the_pairwise_list_meets_every_pair) {
    static const unsigned choices[OPTION_COUNT] = {4, 2, 2, 3, 2};
    g_autoptr(GPtrArray) names = engine_list_pairwise();
    g_autoptr(GPtrArray) engines = g_ptr_array_new_with_free_func((GDestroyNotify)engine_free);
    for (guint i = 0; i < names->len; i++) {
        g_ptr_array_add(engines, engine_new(names->pdata[i], NULL, NULL));
        cr_assert(engines->pdata[i], "%s", (char *)names->pdata[i]);
    }
    for (unsigned first = 0; first < OPTION_COUNT; first++)
        for (unsigned second = first + 1; second < OPTION_COUNT; second++) {
            unsigned unbuildable = first == OPTION_DISPATCH && second == OPTION_GCC ? 2 : 0;
            cr_expect_eq(pairs_met(engines, first, second),
                         choices[first] * choices[second] - unbuildable, "options %u and %u", first,
                         second);
        }
}
