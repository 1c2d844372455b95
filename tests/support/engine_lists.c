#include "tests/support/engine_lists.h"

#include "compiler/isa/catalog.h"

#include <string.h>

static const char *const levels[] = {"O0", "O1", "O2"};

// The level changes the bytecode but not the VM, so it costs no build.
static void add_levels(GPtrArray *names, const char *engine) {
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++)
        g_ptr_array_add(names, g_strdup_printf("%s:%s", engine, levels[i]));
}

static GPtrArray *at_each_level(const char *const *engines) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (; *engines; engines++)
        add_levels(names, *engines);
    return names;
}

GStrv engine_list_shipped(bool models) {
    g_auto(GStrv) isas = catalog_names();
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (char **isa = isas; *isa; isa++) {
        g_autofree char *path = catalog_path(*isa);
        if ((strstr(path, "/vms/models/") != NULL) == models)
            g_strv_builder_add(names, *isa);
    }
    return g_strv_builder_end(names);
}

GPtrArray *engine_list_levels(void) {
    g_auto(GStrv) isas = engine_list_shipped(false);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    add_levels(names, "ir");
    for (char **isa = isas; *isa; isa++) {
        g_autofree char *unfused = g_strconcat(*isa, ":nofuse", NULL);
        add_levels(names, *isa);
        add_levels(names, unfused);
    }
    return names;
}

GPtrArray *engine_list_pairwise(void) {
    // Only clang has the guaranteed tail calls that `tail` and `direct` need.
    return at_each_level((const char *const[]){
        "r32:switch:fuse:check",
        "s8:switch:nofuse:guard:cc=gcc",
        "r16:goto:fuse:check:cc=gcc",
        "s16:goto:nofuse:guard",
        "s8:tail:fuse:guard",
        "r16:tail:nofuse:check",
        "r32:direct:fuse:guard",
        "s16:direct:fuse:guard",
        "s16:direct:nofuse:check",
        NULL,
    });
}

GPtrArray *engine_list_compiled(void) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    static const char *const engines[] = {"native", "native:guard:O0:cc=gcc", "jit:O1",
                                          "jit:guard"};
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++)
        g_ptr_array_add(names, g_strdup(engines[i]));
    return names;
}
