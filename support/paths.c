#include "support/paths.h"

#include "support/error.h"

char *paths_home(const char *relative) {
    g_autofree char *executable = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(executable);
    return g_build_filename(folder, relative, NULL);
}

char *paths_data(const char *relative) {
    g_autofree char *share = paths_home("share");
    return g_build_filename(share, relative, NULL);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *paths_list(const char *relative, const char *suffix, GError **error) {
    g_autofree char *path = paths_data(relative);
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (g_str_has_suffix(name, suffix))
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    bool is_whole = folder && (names->len > 0 || FAIL(error, "%s holds no %s files", path, suffix));
    return is_whole ? g_steal_pointer(&names) : NULL;
}
