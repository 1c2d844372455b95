// What store.c and statements.c share.
#pragma once

#include "runner/store/store.h"

#include <sqlite3.h>

struct Store {
    sqlite3 *database;
    char *path;
    GError *error; // the transaction's first
};

// Keeps SQLite's last error, unless `code` is one of success. Gives whether all is still well.
bool store_note_code(Store *store, int code);
