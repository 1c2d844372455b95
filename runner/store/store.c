#include "runner/store/connection.h"
#include "runner/store/schema.h"
#include "support/error.h"
#include "support/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { PATIENCE_MILLISECONDS = 120000 };

// The start of an SQLite file. Its numbers are big-endian.
typedef struct {
    char magic[16];
    char unused[44];
    uint32_t version, vacuum_mode, application;
} FileHeader;

// Reads the header without SQLite, which on opening a file may roll back or checkpoint it.
static bool check_header(const char *path, StoreMode mode, GError **error) {
    FILE *file = fopen(path, "rb");
    if (!file && errno == ENOENT)
        return mode == STORE_CREATE ||
               FAIL(error, "there is no database %s: run 'vmduel bench', or name one with --db",
                    path);
    FileHeader header = {0};
    size_t size = file ? fread(&header, 1, sizeof header, file) : 0;
    int cause = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (cause)
        return FAIL(error, "cannot open %s: %s", path, g_strerror(cause));
    if (size == 0)
        return true;
    if (memcmp(header.magic, "SQLite format 3", sizeof header.magic) != 0 ||
        GUINT32_FROM_BE(header.application) != SCHEMA_APPLICATION)
        return FAIL(error, "%s is not a vmduel database; it was left untouched", path);
    unsigned version = GUINT32_FROM_BE(header.version);
    return version <= SCHEMA_VERSION ||
           FAIL(error,
                "%s is from a newer vmduel (schema %u; this one knows %d); it was left untouched",
                path, version, SCHEMA_VERSION);
}

bool store_note_code(Store *store, int code) {
    if (store->error || code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
        return !store->error;
    int cause =
        code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(store->database) : 0;
    return FAIL(&store->error, "%s: %s%s%s", store->path, sqlite3_errmsg(store->database),
                cause ? ": " : "", cause ? g_strerror(cause) : "");
}

static void run_script(Store *store, const char *sql) {
    if (!store->error)
        store_note_code(store, sqlite3_exec(store->database, sql, NULL, NULL, NULL));
}

void store_begin(Store *store, StoreAccess access) {
    run_script(store, access == STORE_WRITE ? "BEGIN IMMEDIATE" : "BEGIN");
}

bool store_end(Store *store, GError **error) {
    run_script(store, "COMMIT");
    if (!store->error)
        return true;
    sqlite3_exec(store->database, "ROLLBACK", NULL, NULL, NULL);
    g_propagate_error(error, g_steal_pointer(&store->error));
    return false;
}

void store_fail(Store *store, GError *cause) {
    g_propagate_error(store->error ? NULL : &store->error, cause);
}

static bool is_blank(Store *store) {
    g_autoptr(json_t) table = store_row(store, "SELECT name FROM sqlite_schema", "");
    return !table;
}

static bool create_schema(Store *store, GError **error) {
    g_autofree char *marks = g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                             SCHEMA_APPLICATION, SCHEMA_VERSION);
    store_begin(store, STORE_WRITE);
    if (is_blank(store)) { // unless another process got here first
        run_script(store, marks);
        run_script(store, schema_tables);
        run_script(store, schema_views);
    }
    return store_end(store, error);
}

// The journal stays in SQLite's default mode. Unlike a write-ahead log it works on a cluster's
// network file system, and a copy of the one file holds every committed result.
Store *store_open(const char *path, StoreMode mode, GError **error) {
    if (!check_header(path, mode, error))
        return NULL;
    g_autoptr(Store) store = g_new0(Store, 1);
    store->path = g_strdup(path);
    // An absolute path cannot be taken for ":memory:" or a URI.
    g_autofree char *absolute = files_resolve(path);
    int flags = SQLITE_OPEN_READWRITE | (mode == STORE_CREATE ? SQLITE_OPEN_CREATE : 0);
    store_note_code(store, sqlite3_open_v2(absolute, &store->database, flags, NULL));
    sqlite3_busy_timeout(store->database, PATIENCE_MILLISECONDS);

    store_begin(store, STORE_READ);
    bool blank = is_blank(store);
    if (!store_end(store, error))
        return NULL;
    if (blank && mode == STORE_EXISTING) {
        g_set_error(error, VMDUEL_ERROR, ERROR_INPUT, "%s holds no runs", path);
        return NULL;
    }
    return !blank || create_schema(store, error) ? g_steal_pointer(&store) : NULL;
}

void store_close(Store *store) {
    sqlite3_close(store->database);
    g_clear_error(&store->error);
    g_free(store->path);
    g_free(store);
}

const char *store_path(const Store *store) {
    return store->path;
}
