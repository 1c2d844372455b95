#include "tests/runtime/cache_folder.h"

#include <glib/gstdio.h>
#include <stdbool.h>

static char *folder;

void cache_folder_make(void) {
    folder = g_dir_make_tmp("vmduel 'a' \"cache\" $HOME XXXXXX", NULL);
    g_setenv("VMDUEL_CACHE", folder, true);
}

void cache_folder_remove(void) {
    const char *command[] = {"/bin/rm", "-rf", folder, NULL};
    g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_DEFAULT, NULL, NULL, NULL, NULL, NULL, NULL);
    g_free(folder);
}

char *cache_folder_path(const char *name) {
    return g_build_filename(folder, name, NULL);
}

unsigned cache_folder_count(const char *pattern) {
    unsigned count = 0;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries));)
        count += g_pattern_match_simple(pattern, name);
    return count;
}
