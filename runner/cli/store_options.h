// The options of a command that has SHARED_STORE.
#pragma once

#include <glib.h>

extern const GOptionEntry store_options[];

// The database: --db, else $VMDUEL_DB, else vmduel.db in the current folder.
const char *store_options_path(void);
