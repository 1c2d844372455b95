// Where the program finds its own files. Each result is the caller's to free.
#pragma once

// A file beside the executable: "modules/..." for what make built, or a loadable module.
char *paths_home(const char *relative);

// A shipped data file, by its path in the source tree, such as "workloads/maze". Both the build
// folder and an installed copy reach these through a "share" link beside the executable.
char *paths_data(const char *relative);
