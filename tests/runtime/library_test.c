#include "vms/runtime/library.h"

#include "tests/runtime/cache_folder.h"
#include "tests/support/must.h"

#include <sched.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(library, .init = cache_folder_make, .fini = cache_folder_remove);

static LibraryRecipe sample_recipe(void) {
    static const char *const sources[] = {
        "#include \"vms/runtime/access.h\"\n"
        "uint32_t seven(void);\n"
        "uint32_t answer(void) { return I32_MUL(seven(), FACTOR); }\n",
        "unsigned seven(void) { return 7; }\n", NULL};
    static const char *const flags[] = {"-O1", "-DFACTOR=6", NULL};
    static const char *const headers[] = {"vms/runtime/access.h", NULL};
    return (LibraryRecipe){.compiler = host_compiler_find(NULL, NULL),
                           .label = "../it's",
                           .sources = sources,
                           .flags = flags,
                           .headers = headers};
}

typedef uint32_t Answer(void);

static Answer *load(const LibraryRecipe *recipe, unsigned layout) {
    g_auto(GStrv) path = MUST(library_build, recipe, &layout, 1);
    return (Answer *)MUST(library_open, *path, "answer", NULL);
}

static uint32_t answer(const LibraryRecipe *recipe) {
    return load(recipe, 0)();
}

Test(library, is_built_once_and_keeps_its_sources) {
    LibraryRecipe recipe = sample_recipe();
    cr_expect_eq(answer(&recipe), 42);
    cr_expect_eq(cache_folder_count("___it_s-*.c"), 2);

    HostCompiler gone = *recipe.compiler;
    gone.path = "/nonexistent/cc";
    recipe.compiler = &gone;
    cr_expect_eq(answer(&recipe), 42);
}

Test(library, other_flags_make_another_library) {
    LibraryRecipe recipe = sample_recipe();
    cr_expect_eq(answer(&recipe), 42);
    recipe.flags = (const char *[]){"-O1", "-DFACTOR=3", NULL};
    cr_expect_eq(answer(&recipe), 21);
}

Test(library, a_layout_moves_the_code_without_compiling_it) {
    LibraryRecipe recipe = sample_recipe();
    Answer *first = load(&recipe, 0), *second = load(&recipe, 1);
    cr_expect_eq(second(), 42);
    cr_expect_neq((uintptr_t)first % 4096, (uintptr_t)second % 4096);
    cr_expect_eq(cache_folder_count("___it_s-*.o"), 2);
}

static bool time_build(LibraryRecipe recipe, uint64_t *nanoseconds) {
    recipe.nanoseconds = nanoseconds;
    g_auto(GStrv) path = library_build(&recipe, &(unsigned){0}, 1, NULL);
    return path != NULL;
}

Test(library, a_lost_build_time_is_measured_on_a_real_build) {
    LibraryRecipe recipe = sample_recipe();
    cr_expect_eq(answer(&recipe), 42);
    HostCompiler failing = *recipe.compiler;
    failing.path = "/bin/false";
    LibraryRecipe cached_only = recipe;
    cached_only.compiler = &failing;

    uint64_t measured = 0, recalled = 0;
    cr_expect(!time_build(cached_only, &measured));
    cr_assert(time_build(recipe, &measured));
    cr_assert(time_build(cached_only, &recalled));
    cr_expect(measured > 0 && recalled == measured);
}

Test(library, a_pinned_caller_stays_pinned) {
    cpu_set_t one = {0};
    cpu_set_t after;
    CPU_SET(sched_getcpu(), &one);
    cr_assert_eq(sched_setaffinity(0, sizeof one, &one), 0);
    LibraryRecipe recipe = sample_recipe();
    cr_expect_eq(answer(&recipe), 42);
    sched_getaffinity(0, sizeof after, &after);
    cr_expect(CPU_EQUAL(&one, &after));
}

Test(library, a_compile_error_is_reported_and_leaves_no_library) {
    LibraryRecipe recipe = sample_recipe();
    recipe.sources = (const char *[]){"#error out of cheese\n", NULL};
    g_autoptr(GError) error = NULL;
    cr_assert_null(library_build(&recipe, &(unsigned){0}, 1, &error));
    cr_expect(strstr(error->message, "out of cheese"));
    cr_expect_eq(cache_folder_count("*.so") + cache_folder_count("*.partial"), 0);
}

static pid_t build_in_child(const LibraryRecipe *recipe) {
    pid_t child = fork();
    if (child == 0) {
        setpgid(0, 0);
        _exit(library_build(recipe, &(unsigned){0}, 1, NULL) ? 0 : 1);
    }
    setpgid(child, child);
    return child;
}

Test(library, commands_build_side_by_side) {
    LibraryRecipe recipe = sample_recipe();
    pid_t children[] = {build_in_child(&recipe), build_in_child(&recipe), build_in_child(&recipe)};
    for (size_t i = 0; i < G_N_ELEMENTS(children); i++) {
        int status;
        waitpid(children[i], &status, 0);
        cr_expect_eq(status, 0);
    }
    cr_expect_eq(cache_folder_count("*.so"), 1);
}

Test(library, a_killed_build_leaves_no_bad_entry) {
    LibraryRecipe recipe = sample_recipe();
    for (gulong delay = 1000; delay < 300000; delay *= 2) {
        pid_t child = build_in_child(&recipe);
        g_usleep(delay);
        kill(-child, SIGKILL);
        waitpid(child, NULL, 0);
    }
    cr_expect_eq(answer(&recipe), 42);
}

Test(library, compilers_are_told_apart) {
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
