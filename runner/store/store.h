// The results database. docs/database.md describes its tables.
#pragma once

#include "runner/records/types.h"
#include "support/error.h"

typedef struct Store Store;

typedef enum {
    STORE_EXISTING, // a missing file is an error
    STORE_CREATE,
} StoreMode;

// A file that is not vmduel's, or is from a newer version, is refused untouched.
Store *store_open(const char *path, StoreMode mode, GError **error);
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

const char *store_path(const Store *store);

// Statements run in a transaction, whose first error sticks: later statements do nothing and find
// no rows, and store_end reports it. So the code between needs no checks of its own.
typedef enum { STORE_READ, STORE_WRITE } StoreAccess;
void store_begin(Store *store, StoreAccess access);
bool store_end(Store *store, GError **error);

// Fails the transaction with `cause`, which it takes, unless it has failed already.
void store_fail(Store *store, GError *cause);
#define store_refuse(store, code, ...)                                                             \
    store_fail(store, g_error_new(VMDUEL_ERROR, code, __VA_ARGS__))

// In what follows, `types` has a letter for each parameter: i for int64_t, s for text or NULL,
// and b for GBytes.

// Reads each row as a record, in an array that frees them. Columns are matched by name, and those
// that the query does not give are null.
GPtrArray *store_select(Store *store, const RecordType *type, const char *sql, const char *types,
                        ...);
void *store_select_one(Store *store, const RecordType *type, const char *sql, const char *types,
                       ...); // the first, or NULL

// The first column of the first row; 0 if that is null or there is none.
int64_t store_integer(Store *store, const char *sql, const char *types, ...);
#define store_execute(...) ((void)store_integer(__VA_ARGS__))

// Inserts the record, or replaces the one with the same key, and gives its rowid.
int64_t store_insert(Store *store, const void *record);
// The same, as a whole transaction.
bool store_commit(Store *store, const void *record, GError **error);

// For a query that goes straight to an export: each row as an object. A BLOB reads as base64.
json_t *store_rows(Store *store, const char *sql, const char *types, ...);

// A blob is bulky JSON, such as a listing or a source: compressed, and stored once under its hash.
// These two give the hash.
const char *blobs_put(Store *store, GBytes *json_text);
const char *blobs_put_value(Store *store, const json_t *value);

// The gzip file in base64, or NULL.
json_t *blobs_get(Store *store, const char *hash);

// Puts a blob straight into an object of such texts, without storing it, and gives its hash.
json_t *blobs_embed(json_t *blobs, GBytes *json_text);

void blobs_copy(Store *to, Store *from, const char *hash);

// The schema, for the files of this folder.
enum {
    SCHEMA_APPLICATION = 0x564d4455, // "VMDU"
    SCHEMA_VERSION = 1,
};

// The declared type of a JSON column. It has text affinity, and tells the reader to parse it.
#define SCHEMA_JSON "JSON TEXT"

// The records that belong to one shard of one run. The last is NULL.
extern RecordTypeGetter *const schema_shard_types[];

char *schema_script(void);                             // the SQL that makes a blank database ours
const char *schema_column(const RecordColumn *column); // as CREATE TABLE defines it
