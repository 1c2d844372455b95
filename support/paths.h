// Where the program finds its own files. Each result is the caller's to free.
#pragma once

#include <glib.h>

// A file beside the executable: "modules/..." for what make built, or the JIT's library.
char *paths_home(const char *relative);

// A shipped data file, by its path in the source tree, such as "workloads/maze". Both the build
// folder and an installed copy reach these through a "share" link beside the executable.
char *paths_data(const char *relative);

// The names in a shipped folder that end in `suffix`, in order. It is an error if there are none.
GPtrArray *paths_list(const char *relative, const char *suffix, GError **error);
