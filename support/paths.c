#include "support/paths.h"

#include <glib.h>

char *paths_home(const char *relative) {
    g_autofree char *executable = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(executable);
    return g_build_filename(folder, relative, NULL);
}

char *paths_data(const char *relative) {
    g_autofree char *share = paths_home("share");
    return g_build_filename(share, relative, NULL);
}
