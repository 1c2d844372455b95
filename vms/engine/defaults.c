#include "vms/engine/defaults.h"

#include "support/paths.h"

#include <glib.h>

char *defaults_get(const char *key) {
    g_autofree char *path = paths_data("vms/defaults.ini");
    g_autoptr(GKeyFile) file = g_key_file_new();
    char *value = NULL;
    if (g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL))
        value = g_key_file_get_string(file, "defaults", key, NULL);
    return value ? value : g_strdup("");
}
