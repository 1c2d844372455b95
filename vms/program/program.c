#include "vms/program/program.h"

#include "compiler/front/front.h"
#include "compiler/wasm/wasm.h"
#include "support/files.h"
#include "vms/program/c_build.h"
#include "vms/program/packages.h"

#include <string.h>

ProgramKind program_kind(const char *path) {
    const char *suffix = strrchr(path, '.');
    return !suffix                                    ? PROGRAM_UNKNOWN
           : g_ascii_strcasecmp(suffix, ".vmc") == 0  ? PROGRAM_VMC
           : g_ascii_strcasecmp(suffix, ".wasm") == 0 ? PROGRAM_WASM
           : g_ascii_strcasecmp(suffix, ".c") == 0    ? PROGRAM_C
                                                      : PROGRAM_UNKNOWN;
}

// A pipe can be read only once, so it is not asked.
static ProgramKind guess_kind(const char *path) {
    static const char magic[] = {0, 'a', 's', 'm'};
    g_autoptr(GBytes) wanted = g_bytes_new_static(magic, sizeof magic);
    g_autoptr(GBytes) start =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? files_read(path, sizeof magic, NULL) : NULL;
    return start && g_bytes_equal(start, wanted) ? PROGRAM_WASM : PROGRAM_VMC;
}

ProgramKind program_detect_kind(const char *path) {
    return program_kind(path) == PROGRAM_UNKNOWN ? guess_kind(path) : program_kind(path);
}

Module *program_from_binary(const char *name, GBytes *binary, const char *const *arguments,
                            GError **error) {
    Module *module = wasm_parse(name, binary, error);
    if (module)
        module->invocation =
            (Invocation){.binary = g_bytes_ref(binary), .arguments = g_strdupv((char **)arguments)};
    return module;
}

static Module *load_wasm(const ProgramRecipe *recipe, const Sources *reach, GError **error) {
    g_autoptr(GBytes) binary = sources_check_reach(reach, recipe->path, error)
                                   ? wasm_read_file(recipe->path, error)
                                   : NULL;
    return binary ? program_from_binary(recipe->path, binary, recipe->arguments, error) : NULL;
}

static Module *load_c(const ProgramRecipe *recipe, const Sources *reach, GError **error) {
    const Toolchain *toolchain = toolchain_find(error);
    if (!toolchain) {
        g_prefix_error(error, "cannot compile %s: ", recipe->path);
        return NULL;
    }
    g_autofree char *warnings = NULL;
    g_autoptr(GPtrArray) packages = sources_check_reach(reach, recipe->path, error)
                                        ? packages_named_in(recipe->path, error)
                                        : NULL;
    g_autoptr(GBytes) binary =
        packages ? c_build(toolchain, recipe, packages, reach, &warnings, error) : NULL;
    Module *module =
        binary ? program_from_binary(recipe->path, binary, recipe->arguments, error) : NULL;
    if (module) {
        module->invocation.compiler = toolchain->clang->version;
        module->invocation.packages = packages_describe(packages);
        module->invocation.warnings = g_steal_pointer(&warnings);
    }
    return module;
}

static bool is_empty(const char *const *list) {
    return !list || !*list;
}

static bool check_recipe(const ProgramRecipe *recipe, ProgramKind kind, GError **error) {
    if (kind == PROGRAM_VMC && !is_empty(recipe->arguments))
        return FAIL_USAGE(error, "%s is VMC, and only C and WebAssembly take arguments",
                          recipe->path);
    return kind == PROGRAM_C ||
           (is_empty(recipe->sources) && is_empty(recipe->include) && is_empty(recipe->defines)) ||
           FAIL(error, "%s is not C, so 'sources', 'include' and 'defines' do not apply",
                recipe->path);
}

// Someone else's module could name the user's own sources, and a report would publish them. So it
// gets the text only of what lies beside it, or in the project that the user is working in.
static void confine_to_project(Sources *sources, const char *path) {
    g_autofree char *folder = g_path_get_dirname(path), *here = g_get_current_dir();
    g_autofree char *in_home = g_build_filename(g_get_home_dir(), "x", NULL);
    bool is_project = files_is_inside(path, here) && !files_is_inside(in_home, here);
    sources_confine(sources, (const char *[]){folder, is_project ? here : NULL, NULL}, NULL,
                    "it is not part of the module's project");
}

Module *program_load(const ProgramRecipe *recipe, Sources *sources, GError **error) {
    g_autoptr(Sources) own = sources ? sources : sources_new();
    ProgramKind kind = program_detect_kind(recipe->path);
    if (!check_recipe(recipe, kind, error))
        return NULL;
    if (kind == PROGRAM_VMC) {
        const Source *main_file = sources_load(own, recipe->path, error);
        return vmc_new(g_steal_pointer(&own), main_file, error);
    }
    Module *module = kind == PROGRAM_C ? load_c(recipe, own, error) : load_wasm(recipe, own, error);
    // Its line table names files too.
    if (module && kind == PROGRAM_WASM && !sources_are_confined(own))
        confine_to_project(module->sources, recipe->path);
    else if (module)
        sources_confine_like(module->sources, own);
    return module;
}
