// Each load asks the preprocessor which files it reads. So a new header that hides an older one is
// noticed, and a file that is out of reach is refused before clang can quote from it.
#include "vms/program/c_build.h"

#include "support/files.h"
#include "support/limits.h"
#include "support/parallel.h"
#include "support/strv.h"
#include "vms/program/includes.h"
#include "vms/program/packages.h"
#include "vms/runtime/cache.h"

#include <string.h>

// One source file.
typedef struct {
    char *name;     // as the compiler sees it from its folder
    char *object;   // its path
    GStrv includes; // with the source itself; NULL if clang could not list them
    char *messages;
} Unit;

typedef struct {
    const Toolchain *toolchain;
    const Sources *reach;
    const Scratch *scratch;
    char *folder; // the main source's, where clang works
    GStrv flags, link_flags;
    GArray *units;
    const GPtrArray *packages;
    char *overlay; // the file that shows them to clang; NULL if there are none
} Build;

static void unit_clear(void *data) {
    Unit *unit = data;
    g_free(unit->name);
    g_free(unit->object);
    g_strfreev(unit->includes);
    g_free(unit->messages);
}

static void build_clear(Build *build) {
    g_free(build->folder);
    g_strfreev(build->flags);
    g_strfreev(build->link_flags);
    g_array_unref(build->units);
    g_free(build->overlay);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Build, build_clear)

static Unit *unit_at(const Build *build, unsigned index) {
    return &g_array_index(build->units, Unit, index);
}

// To clang, a word that begins with "-" is an option, with "@" a file of options, and with "=" or
// "$" perhaps a path in the sysroot.
static char *as_operand(const char *path) {
    return g_strconcat(!*path || strchr("-@=$", *path) ? "./" : "", path, NULL);
}

// Takes a path that starts from `origin`, and gives one that starts from `folder`. It stays
// relative if it can: names go into the module, which should be the same wherever the program lies.
static char *name_from(const char *folder, const char *origin, const char *path) {
    g_autofree char *inside = g_build_filename(folder, "/", NULL);
    g_autofree char *outside = g_build_filename(origin, "/", NULL);
    if (g_path_is_absolute(path) || !g_str_has_prefix(inside, outside))
        return includes_locate(origin, path);
    GString *name = g_string_new(path);
    for (const char *next = inside + strlen(outside); (next = strchr(next, '/')); next++)
        g_string_prepend(name, "../");
    return g_string_free(name, false);
}

static GStrv make_flags(const Build *build, const ProgramRecipe *recipe) {
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    strv_builder_add_all(flags, (const char *const *)build->toolchain->compile_flags);
    STRV_BUILDER_ADD(flags, "-fdiagnostics-absolute-paths", "-fno-crash-diagnostics");
    if (sources_are_confined(build->reach))
        g_strv_builder_add(flags, "-fno-gnu-inline-asm"); // the assembler can read files too
    for (const char *const *folder = recipe->include; folder && *folder; folder++) {
        g_autofree char *name = name_from(build->folder, recipe->folder, *folder);
        g_autofree char *operand = as_operand(name);
        STRV_BUILDER_ADD(flags, "-I", operand);
    }
    for (const char *const *define = recipe->defines; define && *define; define++)
        STRV_BUILDER_ADD(flags, "-D", *define);
    return g_strv_builder_end(flags);
}

// The linker heeds the last size that it is given.
static GStrv make_link_flags(const Toolchain *toolchain, const ProgramRecipe *recipe) {
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    g_autofree char *stack = g_strdup_printf("-Wl,-z,stack-size=%u", recipe->stack_size);
    strv_builder_add_all(flags, (const char *const *)toolchain->link_flags);
    if (recipe->stack_size)
        g_strv_builder_add(flags, stack);
    return g_strv_builder_end(flags);
}

static bool check_defines(const char *const *defines, GError **error) {
    for (; defines && *defines; defines++)
        if (!g_regex_match_simple("^[A-Za-z_]\\w*(\\([\\w, .]*\\))?(=[^\\r\\n]*)?\\z", *defines,
                                  G_REGEX_RAW, 0))
            return FAIL(error, "a define is NAME or NAME=VALUE, on one line, not '%s'", *defines);
    return true;
}

static bool add_unit(Build *build, const char *name, GError **error) {
    g_autofree char *path = includes_locate(build->folder, name);
    g_autoptr(GBytes) start =
        sources_check_reach(build->reach, path, error) ? files_read(path, 1, error) : NULL;
    if (!start)
        return false;
    g_autofree char *object = g_strdup_printf("%u.o", build->units->len);
    Unit unit = {.name = as_operand(name), .object = scratch_path(build->scratch, object)};
    g_array_append_val(build->units, unit);
    return true;
}

static bool add_units(Build *build, const ProgramRecipe *recipe, GError **error) {
    g_autofree char *base = g_path_get_basename(recipe->path);
    bool is_added = add_unit(build, base, error);
    for (const char *const *source = recipe->sources; is_added && source && *source; source++) {
        g_autofree char *name = name_from(build->folder, recipe->folder, *source);
        is_added = add_unit(build, name, error);
    }
    return is_added;
}

static bool show_packages(Build *build, GError **error) {
    if (build->packages->len == 0)
        return true;
    g_autofree char *text = packages_overlay(build->packages);
    build->overlay = scratch_path(build->scratch, "packages.yaml");
    return g_file_set_contents(build->overlay, text, -1, error);
}

// Gives whether clang succeeded. `output` may be NULL.
static bool run_clang(const Build *build, GStrvBuilder *arguments, char **output, char **messages,
                      GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) rest = g_strv_builder_end(arguments);
    g_strv_builder_add(builder, build->toolchain->clang->path);
    strv_builder_add_all(builder, (const char *const *)rest);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_autoptr(GError) cause = NULL;
    if (scratch_run_in(build->scratch, build->folder, (const char *const *)command, output,
                       messages, &cause))
        return true;
    if (!*messages || !**messages)
        return FAIL(error, "%s failed: %s", build->toolchain->clang->name, cause->message);
    g_set_error_literal(error, VMDUEL_ERROR, ERROR_LOCATED, *messages);
    return false;
}

// The driver hands a source's base name to the compiler proper, which would take "@a.c" for a file
// of options. So such a source is included in an empty one.
static GStrvBuilder *arguments_for(const Build *build, const Unit *unit) {
    GStrvBuilder *arguments = g_strv_builder_new();
    g_autofree char *base = g_path_get_basename(unit->name);
    strv_builder_add_all(arguments, (const char *const *)build->flags);
    if (build->overlay)
        STRV_BUILDER_ADD(arguments, "-ivfsoverlay", build->overlay, "-isystem", PACKAGES_FOLDER);
    if (*base == '@')
        STRV_BUILDER_ADD(arguments, "-include", unit->name, "-xc", "/dev/null");
    else
        STRV_BUILDER_ADD(arguments, "-xc", unit->name);
    return arguments;
}

// A source with errors is still listed. Compiling it then reports them, with all the rest.
static bool scan_unit(unsigned index, void *context, GError **error) {
    const Build *build = context;
    Unit *unit = unit_at(build, index);
    g_autoptr(GStrvBuilder) arguments = arguments_for(build, unit);
    STRV_BUILDER_ADD(arguments, "-M", "-MG", "-MT", "unit", "-ferror-limit=0");
    g_autofree char *rule = NULL, *messages = NULL;
    run_clang(build, arguments, &rule, &messages, NULL);
    unit->includes = rule && *rule ? includes_parse(rule) : NULL;
    return unit->includes || !sources_are_confined(build->reach) ||
           FAIL(error, "clang cannot list what %s includes; 'vmduel run' on it shows why",
                unit->name);
}

static bool check_includes(const Build *build, GError **error) {
    for (unsigned i = 0; i < build->units->len; i++)
        for (char **name = unit_at(build, i)->includes; name && *name; name++)
            if (!includes_check(build->toolchain, build->packages, build->reach, build->folder,
                                *name, error))
                return false;
    return true;
}

// A pragma can tell compiling from scanning, so what was really read takes the list's place.
static bool compile_unit(unsigned index, void *context, GError **error) {
    const Build *build = context;
    Unit *unit = unit_at(build, index);
    g_autoptr(GStrvBuilder) arguments = arguments_for(build, unit);
    STRV_BUILDER_ADD(arguments, "-c", "-o", unit->object, "-MD", "-MF", "-", "-MT", "unit");
    g_autofree char *rule = NULL;
    if (!run_clang(build, arguments, &rule, &unit->messages, error))
        return false;
    g_strfreev(unit->includes);
    unit->includes = includes_parse(rule);
    return true;
}

// wasi-libc prints and parses a long double only with another library, which makes every other
// float's conversion slow too. So that is for objects with a format or a symbol that may need it.
static bool may_convert_long_doubles(const Unit *unit) {
    g_autoptr(GBytes) object = files_read(unit->object, LIMIT_MODULE_BYTES, NULL);
    g_autoptr(GRegex) sign =
        g_regex_new("%[-+ #'0-9.*$]*L[aefgAEFG]|(str|wcs)told", G_REGEX_RAW, 0, NULL);
    return object && g_regex_match_full(sign, g_bytes_get_data(object, NULL),
                                        (gssize)g_bytes_get_size(object), 0, 0, NULL, NULL);
}

static GBytes *compile_and_link(Build *build, char **warnings, GError **error) {
    if (!parallel_run(compile_unit, build->units->len, build, error) ||
        !check_includes(build, error))
        return NULL;
    g_autoptr(GString) said = g_string_new(NULL);
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    bool has_long_doubles = false;
    for (unsigned i = 0; i < build->units->len; i++) {
        g_strv_builder_add(arguments, unit_at(build, i)->object);
        g_string_append(said, unit_at(build, i)->messages);
        has_long_doubles |= may_convert_long_doubles(unit_at(build, i));
    }
    if (has_long_doubles)
        g_strv_builder_add(arguments, "-lc-printscan-long-double");
    g_autofree char *path = scratch_path(build->scratch, "program.wasm"), *messages = NULL;
    strv_builder_add_all(arguments, (const char *const *)build->link_flags);
    STRV_BUILDER_ADD(arguments, "-o", path);
    if (!run_clang(build, arguments, NULL, &messages, error))
        return NULL;
    g_string_append(said, messages);
    *warnings = said->len ? g_strdup(g_strchomp(said->str)) : NULL;
    return files_read(path, LIMIT_MODULE_BYTES + 1, error);
}

static void hash_words(GChecksum *hash, char *const *words) {
    for (; *words; words++)
        g_checksum_update(hash, (const guchar *)*words, (gssize)strlen(*words) + 1);
    g_checksum_update(hash, (const guchar *)"\n", 1);
}

// NULL if a file cannot be read, as when a header is missing.
static char *entry_name(const Build *build) {
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_MD5);
    hash_words(hash, (char *[]){build->toolchain->identity, NULL});
    hash_words(hash, build->flags);
    hash_words(hash, build->link_flags);
    for (unsigned i = 0; i < build->units->len; i++) {
        const Unit *unit = unit_at(build, i);
        if (!unit->includes)
            return NULL;
        for (char **name = unit->includes; *name; name++) {
            g_autofree char *path = includes_locate(build->folder, *name);
            g_autoptr(GBytes) text = files_read(path, LIMIT_MODULE_BYTES, NULL);
            if (!text)
                return NULL;
            g_autofree char *sum = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, text);
            hash_words(hash, (char *[]){unit->name, *name, sum, NULL});
        }
    }
    return g_strconcat("program-", g_checksum_get_string(hash), ".wasm", NULL);
}

static GBytes *find_or_make(Build *build, const CacheWriter *writer, char **warnings,
                            GError **error) {
    g_autofree char *name = entry_name(build);
    GBytes *binary = name ? cache_read(name) : NULL;
    if (binary || !(binary = compile_and_link(build, warnings, error)))
        return binary;
    g_autofree char *name_now = entry_name(build); // the files or their list may have changed
    if (name && g_strcmp0(name, name_now) == 0)
        g_free(cache_writer_put(writer, name, g_bytes_get_data(binary, NULL),
                                g_bytes_get_size(binary), NULL));
    return binary;
}

GBytes *c_build(const Toolchain *toolchain, const ProgramRecipe *recipe, const GPtrArray *packages,
                const Sources *reach, char **warnings, GError **error) {
    g_autofree char *path = files_resolve(recipe->path), *parent = g_path_get_dirname(recipe->path);
    g_autoptr(CacheWriter) writer =
        check_defines(recipe->defines, error) ? cache_writer_new(path, error) : NULL;
    if (!writer)
        return NULL;
    g_auto(Build) build = {toolchain,
                           reach,
                           cache_writer_scratch(writer),
                           files_resolve(parent),
                           .units = g_array_new(false, false, sizeof(Unit)),
                           .packages = packages};
    g_array_set_clear_func(build.units, unit_clear);
    build.flags = make_flags(&build, recipe);
    build.link_flags = make_link_flags(toolchain, recipe);
    return show_packages(&build, error) && add_units(&build, recipe, error) &&
                   parallel_run(scan_unit, build.units->len, &build, error) &&
                   check_includes(&build, error)
               ? find_or_make(&build, writer, warnings, error)
               : NULL;
}
