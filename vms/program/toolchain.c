#include "vms/program/toolchain.h"

#include "support/error.h"
#include "support/strv.h"

#include <stdint.h>
#include <sys/stat.h>

#define TARGET "--target=wasm32-wasi"

// As large as Linux gives a native program. It stays above the data, where the linker puts it:
// below, it would lengthen every global's address, which costs narrow encodings most.
#define STACK_FLAG "-Wl,-z,stack-size=8388608"

// clang finds Debian's wasi-libc and wasi-sdk's by itself. Other systems keep it here.
static const char *const other_sysroots[] = {"/usr/wasm32-wasi", "/usr/share/wasi-sysroot"};

// What wasi-libc offers only to those who ask.
static const struct {
    const char *library, *macro;
} emulations[] = {
    {"wasi-emulated-process-clocks", "_WASI_EMULATED_PROCESS_CLOCKS"},
    {"wasi-emulated-signal", "_WASI_EMULATED_SIGNAL"},
    {"wasi-emulated-mman", "_WASI_EMULATED_MMAN"},
    {"wasi-emulated-getpid", "_WASI_EMULATED_GETPID"},
};

// Each path is NULL unless it exists.
typedef struct {
    char *sysroot_flag; // NULL if clang needs none
    char *linker, *builtins, *libraries, *headers, *own_headers;
} Parts;

static void parts_clear(Parts *parts) {
    g_free(parts->sysroot_flag);
    g_free(parts->linker);
    g_free(parts->builtins);
    g_free(parts->libraries);
    g_free(parts->headers);
    g_free(parts->own_headers);
    *parts = (Parts){0};
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parts, parts_clear)

static bool holds(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_path_is_absolute(path) && g_file_test(path, G_FILE_TEST_EXISTS);
}

// Takes the first `path` that holds `name`; with "", the first that exists.
static void consider(char **part, const char *path, const char *name) {
    if (!*part && holds(path, name))
        *part = g_strdup(path);
}

static void read_command(const char *line, Parts *parts) {
    g_auto(GStrv) words = NULL;
    if (!g_str_has_prefix(line, " \"") || !g_shell_parse_argv(line, NULL, &words, NULL))
        return;
    if (!g_strv_contains((const char *const *)words, "-cc1"))
        consider(&parts->linker, words[0], "");
    for (char **word = words + 1; *word; word++) {
        if (g_str_equal(word[-1], "-internal-isystem")) {
            consider(&parts->own_headers, *word, "wasm_simd128.h");
            consider(&parts->headers, *word, "wasi/api.h");
        } else if (g_str_has_prefix(*word, "-L")) {
            consider(&parts->libraries, *word + strlen("-L"), "libc.a");
        } else if (strstr(*word, "libclang_rt.builtins")) {
            consider(&parts->builtins, *word, "");
        }
    }
}

// With -###, clang prints the commands that it would run, and those name all the parts.
static bool ask_clang(const HostCompiler *clang, const char *sysroot, Parts *parts,
                      GError **error) {
    parts_clear(parts);
    parts->sysroot_flag = sysroot ? g_strconcat("--sysroot=", sysroot, NULL) : NULL;
    const char *command[] = {clang->path,         TARGET, "-###", "-xc", "/dev/null",
                             parts->sysroot_flag, NULL};
    g_autofree char *commands = NULL;
    if (!g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                      &commands, NULL, error))
        return false;
    g_auto(GStrv) lines = g_strsplit(commands, "\n", -1);
    for (char **line = lines; *line; line++)
        read_command(*line, parts);
    return true;
}

static bool has_libc(const Parts *parts) {
    return parts->headers && parts->libraries;
}

static bool find_parts(const HostCompiler *clang, Parts *parts, GError **error) {
    const char *chosen = g_getenv("WASI_SYSROOT");
    g_autofree char *sysroot = chosen && *chosen ? g_canonicalize_filename(chosen, NULL) : NULL;
    if (!ask_clang(clang, sysroot, parts, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(other_sysroots) && !sysroot && !has_libc(parts); i++)
        if (holds(other_sysroots[i], "") && !ask_clang(clang, other_sysroots[i], parts, error))
            return false;
    return true;
}

static bool refuse(const char *lack, int major, GError **error) {
    return FAIL(error,
                "%s; on Debian or Ubuntu, C needs the packages clang-%d, lld-%d, wasi-libc and "
                "libclang-rt-%d-dev-wasm32",
                lack, major, major, major);
}

static const char *find_lack(const Parts *parts) {
    return !parts->linker     ? "clang's linker for WebAssembly, wasm-ld, is not installed"
           : !has_libc(parts) ? "wasi-libc is not installed, or not where WASI_SYSROOT says"
           : !parts->builtins || !parts->own_headers
               ? "clang's runtime library for WebAssembly is not installed"
               : NULL;
}

// An upgrade changes a file's size or date.
static void add_file(GString *identity, const char *path) {
    struct stat file = {0};
    stat(path, &file);
    g_string_append_printf(identity, " %s %jd %jd", path, (intmax_t)file.st_size,
                           (intmax_t)file.st_mtime);
}

static char *identify(const HostCompiler *clang, const Parts *parts) {
    GString *identity = g_string_new(clang->identity.text);
    g_autofree char *libc = g_build_filename(parts->libraries, "libc.a", NULL);
    add_file(identity, parts->linker);
    add_file(identity, parts->builtins);
    add_file(identity, libc);
    return g_string_free(identity, false);
}

// The same C gives the same module wherever it lies, and whatever else is installed. So the host's
// headers are left out, which Debian's clang would search, and the link has no -O, which would
// run wasm-opt. (With --no-wasm-opt, clang 19 does not link at all.)
static Toolchain *toolchain_new(const HostCompiler *clang, const Parts *parts) {
    g_autoptr(GStrvBuilder) compile = g_strv_builder_new(), link = g_strv_builder_new();
    STRV_BUILDER_ADD(compile, TARGET, "-O2", "-gline-tables-only", "-fdebug-compilation-dir=.",
                     "-nostdlibinc", "-idirafter", parts->headers);
    STRV_BUILDER_ADD(link, TARGET, STACK_FLAG, "-lm", parts->sysroot_flag);
    for (size_t i = 0; i < G_N_ELEMENTS(emulations); i++) {
        g_autofree char *archive = g_strconcat("lib", emulations[i].library, ".a", NULL);
        if (holds(parts->libraries, archive)) {
            STRV_BUILDER_ADD(compile, "-D", emulations[i].macro);
            STRV_BUILDER_ADD(link, "-l", emulations[i].library);
        }
    }
    Toolchain found = {clang, g_strv_builder_end(compile), g_strv_builder_end(link),
                       g_strdupv((char *[]){parts->own_headers, parts->headers, NULL}),
                       identify(clang, parts)};
    return g_memdup2(&found, sizeof found);
}

static bool find_toolchain(const Toolchain **found, GError **error) {
    g_autoptr(GError) cause = NULL;
    const HostCompiler *clang = host_compiler_find(NULL, &cause);
    g_autofree char *any = g_find_program_in_path("cc");
    if (!clang && any) // it is there, and the fault is another, such as the cache's
        return FAIL(error, "%s", cause->message);
    if (!clang || clang->clang_major < HOST_COMPILER_OLDEST_CLANG)
        return refuse("no clang that is new enough is installed", HOST_COMPILER_OLDEST_CLANG,
                      error);
    g_auto(Parts) parts = {0};
    if (!find_parts(clang, &parts, error))
        return false;
    if (find_lack(&parts))
        return refuse(find_lack(&parts), clang->clang_major, error);
    *found = toolchain_new(clang, &parts);
    return true;
}

const Toolchain *toolchain_find(GError **error) {
    static const Toolchain *found;
    return found || find_toolchain(&found, error) ? found : NULL;
}
