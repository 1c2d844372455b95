#include "compiler/isa/catalog.h"

#include "support/paths.h"

#include <stdbool.h>
#include <string.h>

static const char *const folders[] = {"vms", "vms/variants", "vms/models"};
static const char suffix[] = ".isa";

static int compare_names(const void *a, const void *b) {
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

GStrv catalog_names(void) {
    GPtrArray *names = g_ptr_array_new();
    for (unsigned i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = paths_data(folders[i]);
        g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
        GPtrArray *found = g_ptr_array_new();
        for (const char *file; folder && (file = g_dir_read_name(folder));)
            if (g_str_has_suffix(file, suffix))
                g_ptr_array_add(found, g_strndup(file, strlen(file) - strlen(suffix)));
        g_ptr_array_sort(found, compare_names);
        g_ptr_array_extend_and_steal(names, found);
    }
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, false);
}

char *catalog_path(const char *name) {
    for (unsigned i = 0; i < G_N_ELEMENTS(folders) && !strchr(name, '/'); i++) {
        g_autofree char *relative = g_strconcat(folders[i], "/", name, suffix, NULL);
        g_autofree char *path = paths_data(relative);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}
