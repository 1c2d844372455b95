#include "runner/cli/store_options.h"

static char *path;

const GOptionEntry store_options[] = {
    {"db", 0, 0, G_OPTION_ARG_FILENAME, (void *)&path,
     "The results database (default: $VMDUEL_DB, else vmduel.db)", "FILE"},
    {0},
};

const char *store_options_path(void) {
    const char *from_environment = g_getenv("VMDUEL_DB");
    if (path)
        return path;
    return from_environment && *from_environment ? from_environment : "vmduel.db";
}
