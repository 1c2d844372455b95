#include "vms/program/packages.h"

#include "support/files.h"
#include "support/limits.h"
#include "support/paths.h"

#define TABLE "workloads/packages.txt"

static char *under_root(const char *path) {
    const char *root = g_getenv("VMDUEL_PACKAGE_ROOT");
    g_autofree char *whole = g_build_filename(root && *root ? root : "/", path, NULL);
    return g_canonicalize_filename(whole, NULL);
}

static void add_row(GArray *table, char *line) {
    g_auto(GStrv) words = g_regex_split_simple("\\s+", g_strstrip(line), G_REGEX_RAW, 0);
    if (*line == '#' || g_strv_length(words) < 3)
        return;
    Package package = {g_strdup(words[0]), under_root(words[1]), g_strdupv(words + 2)};
    g_array_append_val(table, package);
}

// Of Package. It lives until the process ends.
static const GArray *read_table(GError **error) {
    static GArray *table;
    g_autofree char *path = paths_data(TABLE), *text = NULL;
    if (table || !g_file_get_contents(path, &text, NULL, error))
        return table;
    table = g_array_new(false, false, sizeof(Package));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        add_row(table, *line);
    return table;
}

static bool is_installed(const Package *package) {
    for (char **file = package->files; *file; file++) {
        g_autofree char *path = g_build_filename(package->folder, *file, NULL);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return false;
    }
    return true;
}

static bool add_named(GPtrArray *packages, const char *name, const char *source_path,
                      GError **error) {
    const GArray *table = read_table(error);
    for (unsigned i = 0; table && i < table->len; i++) {
        Package *package = &g_array_index(table, Package, i);
        if (!g_str_equal(package->name, name))
            continue;
        if (!is_installed(package)) {
            g_set_error(error, VMDUEL_ERROR, ERROR_ABSENT,
                        "the package %s is not installed; 'make setup' or 'apt-get install %s' "
                        "adds it",
                        name, name);
            return false;
        }
        if (!g_ptr_array_find(packages, package, NULL))
            g_ptr_array_add(packages, package);
        return true;
    }
    return table && FAIL(error, "%s names the package '%s', which is not in vmduel's " TABLE,
                         source_path, name);
}

GPtrArray *packages_named_in(const char *source_path, GError **error) {
    g_autoptr(GBytes) text = files_read(source_path, LIMIT_MODULE_BYTES, error);
    if (!text)
        return NULL;
    g_autoptr(GPtrArray) packages = g_ptr_array_new();
    g_autoptr(GRegex) pragma =
        g_regex_new("^\\h*#\\h*pragma\\h+vmduel\\h+package\\h+\"?([\\w.+-]+)",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    size_t size = 0;
    const char *start = g_bytes_get_data(text, &size);
    g_regex_match_full(pragma, size ? start : "", (gssize)size, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (!add_named(packages, name, source_path, error))
            return NULL;
    }
    return g_steal_pointer(&packages);
}

static bool supplies(const Package *package, const char *path) {
    g_autofree char *wanted = files_resolve(path);
    for (char **file = package->files; *file; file++) {
        g_autofree char *given = g_build_filename(package->folder, *file, NULL);
        g_autofree char *resolved = files_resolve(given);
        if (g_str_equal(wanted, resolved) || files_is_inside(path, given))
            return true;
    }
    return false;
}

bool packages_supply(const GPtrArray *packages, const char *path) {
    for (unsigned i = 0; i < packages->len; i++)
        if (supplies(packages->pdata[i], path))
            return true;
    return false;
}

char *packages_find_file(const char *name) {
    const GArray *table = read_table(NULL);
    for (unsigned i = 0; table && i < table->len; i++) {
        const Package *package = &g_array_index(table, Package, i);
        g_autofree char *path = g_build_filename(package->folder, name, NULL);
        if (supplies(package, path) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

// Several of these libraries state no version in their own files.
static char *find_version(const Package *package) {
    g_autofree char *database = under_root("/var/lib/dpkg"), *versions = NULL;
    const char *command[] = {"dpkg-query", "--admindir",  database, "--showformat=${Version}\\n",
                             "--show",     package->name, NULL};
    g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
                 NULL, NULL, &versions, NULL, NULL, NULL);
    size_t length = versions ? strcspn(versions, "\n") : 0; // each architecture has a line
    return length ? g_strndup(versions, length) : g_strdup("(version unknown)");
}

const char *packages_describe(const GPtrArray *packages) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < packages->len; i++) {
        const Package *package = packages->pdata[i];
        g_autofree char *version = find_version(package);
        g_string_append_printf(text, "%s%s %s", i ? ", " : "", package->name, version);
    }
    return text->len ? g_intern_string(text->str) : NULL;
}

char *packages_overlay(const GPtrArray *packages) {
    GString *yaml = g_string_new("version: 0\nroots:\n");
    for (unsigned i = 0; i < packages->len; i++) {
        const Package *package = packages->pdata[i];
        for (char **file = package->files; *file; file++) {
            g_autofree char *path = g_build_filename(package->folder, *file, NULL);
            g_autoptr(GString) quoted = g_string_new(path);
            g_string_replace(quoted, "'", "''", 0);
            g_string_append_printf(
                yaml, "- {name: '" PACKAGES_FOLDER "/%s', type: %s, external-contents: '%s'}\n",
                *file, g_file_test(path, G_FILE_TEST_IS_DIR) ? "directory-remap" : "file",
                quoted->str);
        }
    }
    return g_string_free(yaml, false);
}
