// The results database. docs/database.md describes its tables.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

typedef struct Store Store;

typedef enum {
    STORE_EXISTING, // a missing file is an error
    STORE_CREATE,
} StoreMode;

// A file that is not vmduel's, or is from a newer version, is refused untouched.
Store *store_open(const char *path, StoreMode mode, GError **error);
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)
