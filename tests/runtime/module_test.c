#include "vms/runtime/cache.h"
#include "vms/runtime/module.h"

#include <criterion/criterion.h>
#include <glib/gstdio.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

static char *folder;

static void make_cache(void) {
    folder = g_dir_make_tmp("vmduel 'a' \"cache\" $HOME XXXXXX", NULL);
    g_setenv("VMDUEL_CACHE", folder, true);
}

static void remove_cache(void) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_remove(path);
    }
    g_rmdir(folder);
    g_free(folder);
}

TestSuite(module, .init = make_cache, .fini = remove_cache);

static unsigned count_entries(const char *pattern) {
    unsigned count = 0;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries));)
        count += g_pattern_match_simple(pattern, name);
    return count;
}

static ModuleRecipe sample_recipe(void) {
    static const char *const sources[] = {
        "#include \"vms/runtime/access.h\"\n"
        "uint32_t seven(void);\n"
        "uint32_t answer(void) { return arithmetic_mul(seven(), FACTOR); }\n",
        "unsigned seven(void) { return 7; }\n", NULL};
    static const char *const flags[] = {"-O1", "-DFACTOR=6", NULL};
    static const char *const headers[] = {"vms/runtime/access.h", NULL};
    return (ModuleRecipe){.compiler = host_compiler_find(NULL, NULL),
                          .label = "../it's",
                          .sources = sources,
                          .flags = flags,
                          .headers = headers};
}

static uint32_t answer(const ModuleRecipe *recipe) {
    g_autoptr(GError) error = NULL;
    uint32_t (*function)(void) = module_load(recipe, "answer", &error);
    cr_assert_not_null(function, "%s", error ? error->message : "");
    return function();
}

Test(module, is_built_once_and_keeps_its_sources) {
    ModuleRecipe recipe = sample_recipe();
    cr_expect_eq(answer(&recipe), 42);
    cr_expect_eq(count_entries("___it_s-*.c"), 2);

    HostCompiler gone = *recipe.compiler;
    gone.path = "/nonexistent/cc";
    recipe.compiler = &gone;
    cr_expect_eq(answer(&recipe), 42);
}

Test(module, other_flags_make_another_module) {
    ModuleRecipe recipe = sample_recipe();
    cr_expect_eq(answer(&recipe), 42);
    recipe.flags = (const char *[]){"-O1", "-DFACTOR=3", NULL};
    cr_expect_eq(answer(&recipe), 21);
}

Test(module, a_layout_moves_the_code_without_compiling_it) {
    ModuleRecipe recipe = sample_recipe();
    uintptr_t first = (uintptr_t)module_load(&recipe, "answer", NULL);
    recipe.layout = 1;
    uintptr_t second = (uintptr_t)module_load(&recipe, "answer", NULL);
    cr_expect_eq(answer(&recipe), 42);
    cr_expect_neq(first % 4096, second % 4096);
    cr_expect_eq(count_entries("___it_s-*.o"), 2);
}

Test(module, a_pinned_caller_stays_pinned) {
    cpu_set_t one = {0};
    cpu_set_t after;
    CPU_SET(sched_getcpu(), &one);
    cr_assert_eq(sched_setaffinity(0, sizeof one, &one), 0);
    ModuleRecipe recipe = sample_recipe();
    cr_expect_eq(answer(&recipe), 42);
    sched_getaffinity(0, sizeof after, &after);
    cr_expect(CPU_EQUAL(&one, &after));
}

Test(module, a_compile_error_is_reported_and_leaves_no_module) {
    ModuleRecipe recipe = sample_recipe();
    recipe.sources = (const char *[]){"#error out of cheese\n", NULL};
    g_autoptr(GError) error = NULL;
    cr_assert_null(module_build(&recipe, &error));
    cr_expect(strstr(error->message, "out of cheese"));
    cr_expect_eq(count_entries("*.so") + count_entries("*.partial"), 0);
}

static pid_t build_in_child(const ModuleRecipe *recipe) {
    pid_t child = fork();
    if (child == 0) {
        setpgid(0, 0);
        _exit(module_load(recipe, "answer", NULL) ? 0 : 1);
    }
    setpgid(child, child);
    return child;
}

Test(module, commands_build_side_by_side) {
    ModuleRecipe recipe = sample_recipe();
    pid_t children[] = {build_in_child(&recipe), build_in_child(&recipe), build_in_child(&recipe)};
    for (size_t i = 0; i < G_N_ELEMENTS(children); i++) {
        int status;
        waitpid(children[i], &status, 0);
        cr_expect_eq(status, 0);
    }
    cr_expect_eq(count_entries("*.so"), 1);
}

Test(module, a_killed_build_leaves_no_bad_entry) {
    ModuleRecipe recipe = sample_recipe();
    for (gulong delay = 1000; delay < 300000; delay *= 2) {
        pid_t child = build_in_child(&recipe);
        g_usleep(delay);
        kill(-child, SIGKILL);
        waitpid(child, NULL, 0);
    }
    cr_expect_eq(answer(&recipe), 42);
}

Test(module, compilers_are_told_apart) {
    const HostCompiler *gcc = host_compiler_find("gcc", NULL);
    cr_assert_not_null(gcc);
    cr_expect(!gcc->is_clang && g_str_has_prefix(gcc->version, "gcc"));
    const HostCompiler *clang = host_compiler_find("clang-19", NULL);
    cr_assert_not_null(clang);
    cr_expect(clang->is_clang && clang->has_musttail);

    g_autoptr(GError) error = NULL;
    cr_assert_null(host_compiler_find("no-such-cc", &error));
    cr_expect(strstr(error->message, "'no-such-cc' is not installed"));
    cr_expect_null(host_compiler_find("true", NULL));
}

Test(module, an_unusable_cache_names_its_remedy) {
    g_setenv("VMDUEL_CACHE", "/dev/null/cache", true);
    g_autoptr(GError) error = NULL;
    cr_assert_null(cache_store("entry", "", 0, &error));
    cr_expect(strstr(error->message, "VMDUEL_CACHE"));
}
