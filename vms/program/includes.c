#include "vms/program/includes.h"

#include "support/files.h"
#include "vms/program/packages.h"

#include <string.h>

// A backslash escapes a space or a "#", or continues the line, and "$" is doubled.
GStrv includes_parse(const char *rule) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(GString) name = g_string_new(NULL);
    for (const char *next = strchrnul(rule, ' '); *next; next++) {
        bool is_escaped = next[1] && (*next == '\\' || (*next == '$' && next[1] == '$'));
        next += is_escaped;
        if (*next == '\n' ? !is_escaped && next[1] : is_escaped || *next != ' ') {
            g_string_append_c(name, *next);
        } else if (name->len > 0) {
            g_strv_builder_add(names, name->str);
            g_string_truncate(name, 0);
        }
    }
    return g_strv_builder_end(names);
}

char *includes_locate(const char *folder, const char *name) {
    return g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);
}

// clang lists a backslash in a name as a slash. So if any folder on the way holds such a name,
// the file that was read may not be the one that is listed.
static bool check_spelling(const char *path, const char *folder, GError **error) {
    g_autofree char *prefix = g_build_filename(folder, "/", NULL);
    const char *start = path + (g_str_has_prefix(path, prefix) ? strlen(prefix) - 1 : 0);
    for (const char *slash = start; (slash = strchr(slash, '/')); slash++) {
        g_autofree char *parent = g_strndup(path, slash + 1 - path);
        g_autoptr(GDir) entries = g_dir_open(parent, 0, NULL);
        for (const char *entry; entries && (entry = g_dir_read_name(entries));)
            if (strchr(entry, '\\'))
                return FAIL(error,
                            "cannot tell what a script's C includes beside %s%s, whose name "
                            "holds a backslash",
                            parent, entry);
    }
    return true;
}

bool includes_check(const Toolchain *toolchain, const GPtrArray *packages, const Sources *reach,
                    const char *folder, const char *name, GError **error) {
    g_autofree char *path = includes_locate(folder, name);
    if (!sources_are_confined(reach) || g_str_equal(path, "/dev/null"))
        return files_check_readable(path, error);
    bool is_given = packages_supply(packages, path);
    for (char **headers = toolchain->header_folders; *headers && !is_given; headers++)
        is_given = files_is_inside(path, *headers);
    return (is_given || sources_check_reach(reach, path, error)) &&
           files_check_readable(path, error) && check_spelling(path, folder, error);
}
