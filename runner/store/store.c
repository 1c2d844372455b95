#include "runner/store/store.h"

#include "support/files.h"

#include <errno.h>
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

enum { PATIENCE_MILLISECONDS = 120000 };

struct Store {
    sqlite3 *database;
    const char *path;
    GError *error; // the transaction's first
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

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

// Keeps SQLite's last error, unless `code` is one of success. Gives whether all is still well.
static bool note_code(Store *store, int code) {
    if (store->error || code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
        return !store->error;
    int cause =
        code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(store->database) : 0;
    return FAIL(&store->error, "%s: %s%s%s", store->path, sqlite3_errmsg(store->database),
                cause ? ": " : "", cause ? g_strerror(cause) : "");
}

static void run_script(Store *store, const char *sql) {
    if (!store->error)
        note_code(store, sqlite3_exec(store->database, sql, NULL, NULL, NULL));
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

bool store_commit(Store *store, const void *record, GError **error) {
    store_begin(store, STORE_WRITE);
    store_insert(store, record);
    return store_end(store, error);
}

void store_fail(Store *store, GError *cause) {
    g_propagate_error(store->error ? NULL : &store->error, cause);
}

static bool is_blank(Store *store) {
    return !store_integer(store, "SELECT count(*) FROM sqlite_schema", "");
}

// The journal stays in SQLite's default mode. Unlike a write-ahead log it works on a cluster's
// network file system, and a copy of the one file holds every committed result.
Store *store_open(const char *path, StoreMode mode, GError **error) {
    if (!check_header(path, mode, error))
        return NULL;
    g_autoptr(Store) store = g_new0(Store, 1);
    store->path = g_intern_string(path);
    // An absolute path cannot be taken for ":memory:" or a URI.
    g_autofree char *absolute = files_resolve(path);
    int flags = SQLITE_OPEN_READWRITE | (mode == STORE_CREATE ? SQLITE_OPEN_CREATE : 0);
    note_code(store, sqlite3_open_v2(absolute, &store->database, flags, NULL));
    sqlite3_busy_timeout(store->database, PATIENCE_MILLISECONDS);

    store_begin(store, STORE_READ);
    bool was_blank = is_blank(store);
    if (was_blank && mode == STORE_EXISTING)
        store_refuse(store, ERROR_INPUT, "%s holds no runs", path);
    bool is_open = store_end(store, error);
    if (is_open && was_blank) {
        g_autofree char *script = schema_script();
        store_begin(store, STORE_WRITE);
        if (is_blank(store)) // unless another process got here first
            run_script(store, script);
        is_open = store_end(store, error);
    }
    return is_open ? g_steal_pointer(&store) : NULL;
}

void store_close(Store *store) {
    sqlite3_close(store->database);
    g_clear_error(&store->error);
    g_free(store);
}

const char *store_path(const Store *store) {
    return store->path;
}

static int bind_value(sqlite3_stmt *statement, int index, const json_t *value) {
    switch (json_typeof(value)) {
    case JSON_NULL: return sqlite3_bind_null(statement, index);
    case JSON_INTEGER: return sqlite3_bind_int64(statement, index, json_integer_value(value));
    case JSON_REAL: return sqlite3_bind_double(statement, index, json_real_value(value));
    case JSON_STRING:
        return sqlite3_bind_text(statement, index, json_string_value(value), -1, SQLITE_TRANSIENT);
    default: return sqlite3_bind_text(statement, index, json_dumps(value, JSON_COMPACT), -1, free);
    }
}

static int bind_argument(sqlite3_stmt *statement, int index, char type, va_list *arguments) {
    if (type == 'i')
        return sqlite3_bind_int64(statement, index, va_arg(*arguments, int64_t));
    if (type == 's')
        return sqlite3_bind_text(statement, index, va_arg(*arguments, const char *), -1, NULL);
    GBytes *bytes = va_arg(*arguments, GBytes *);
    return sqlite3_bind_blob64(statement, index, g_bytes_get_data(bytes, NULL),
                               g_bytes_get_size(bytes), NULL);
}

static json_t *read_column(sqlite3_stmt *statement, int index) {
    switch (sqlite3_column_type(statement, index)) {
    case SQLITE_NULL: return json_null();
    case SQLITE_INTEGER: return json_integer(sqlite3_column_int64(statement, index));
    case SQLITE_FLOAT: return value_number(sqlite3_column_double(statement, index));
    case SQLITE_BLOB: {
        const guchar *bytes = sqlite3_column_blob(statement, index);
        g_autofree char *text = g_base64_encode(bytes, sqlite3_column_bytes(statement, index));
        return json_string_nocheck(text);
    }
    default: break;
    }
    const char *text = (const char *)sqlite3_column_text(statement, index);
    if (g_strcmp0(sqlite3_column_decltype(statement, index), SCHEMA_JSON) != 0)
        return value_text(text);
    json_t *parsed = json_loads(text, 0, NULL);
    return parsed ? parsed : json_null();
}

static bool step(Store *store, sqlite3_stmt *statement) {
    int code = store->error ? SQLITE_DONE : sqlite3_step(statement);
    return note_code(store, code) && code == SQLITE_ROW;
}

static sqlite3_stmt *prepare(Store *store, const char *sql, const char *types, va_list *arguments) {
    sqlite3_stmt *statement = NULL;
    if (!store->error)
        note_code(store, sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL));
    for (int i = 0; types[i] && !store->error; i++)
        note_code(store, bind_argument(statement, i + 1, types[i], arguments));
    return statement;
}

// Declares `statement`, prepared from the parameters of the function that it stands in.
#define PREPARE(statement)                                                                         \
    va_list arguments;                                                                             \
    va_start(arguments, types);                                                                    \
    g_autoptr(sqlite3_stmt) statement = prepare(store, sql, types, &arguments);                    \
    va_end(arguments)

static GPtrArray *read_records(Store *store, sqlite3_stmt *statement, const RecordType *type,
                               unsigned most) {
    int count = sqlite3_column_count(statement);
    g_autofree const RecordColumn **columns = g_new0(const RecordColumn *, count);
    for (int i = 0; i < count; i++)
        EACH_COLUMN (column, type)
            if (g_str_equal(column->name, sqlite3_column_name(statement, i)))
                columns[i] = column;
    GPtrArray *records = g_ptr_array_new_with_free_func(record_free);
    while (records->len < most && step(store, statement)) {
        void *record = record_new(type);
        g_ptr_array_add(records, record);
        for (int i = 0; i < count; i++) {
            g_autoptr(json_t) value = columns[i] ? read_column(statement, i) : NULL;
            if (value)
                record_set_value(record, columns[i], value);
        }
    }
    return records;
}

GPtrArray *store_select(Store *store, const RecordType *type, const char *sql, const char *types,
                        ...) {
    PREPARE(statement);
    return read_records(store, statement, type, UINT_MAX);
}

void *store_select_one(Store *store, const RecordType *type, const char *sql, const char *types,
                       ...) {
    PREPARE(statement);
    g_autoptr(GPtrArray) records = read_records(store, statement, type, 1);
    return records->len ? g_ptr_array_steal_index(records, 0) : NULL;
}

int64_t store_integer(Store *store, const char *sql, const char *types, ...) {
    PREPARE(statement);
    return step(store, statement) ? sqlite3_column_int64(statement, 0) : 0;
}

json_t *store_rows(Store *store, const char *sql, const char *types, ...) {
    PREPARE(statement);
    json_t *rows = json_array();
    while (step(store, statement)) {
        json_t *row = json_object();
        for (int i = 0; i < sqlite3_column_count(statement); i++)
            json_object_set_new(row, sqlite3_column_name(statement, i), read_column(statement, i));
        json_array_append_new(rows, row);
    }
    return rows;
}

// A database may be older than a counter, and gains its column when that is first written.
static void add_if_missing(Store *store, const char *table, const RecordColumn *column) {
    if (sqlite3_table_column_metadata(store->database, NULL, table, column->name, NULL, NULL, NULL,
                                      NULL, NULL) == SQLITE_ERROR)
        run_script(store, record_format("ALTER TABLE %s ADD %s", table, schema_column(column)));
}

int64_t store_insert(Store *store, const void *record) {
    const RecordType *type = RECORD_TYPE(record);
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(GString) marks = g_string_new(NULL);
    EACH_COLUMN (column, type) {
        add_if_missing(store, type->table, column);
        g_string_append_printf(names, "%s\"%s\"", names->len ? ", " : "", column->name);
        g_string_append(marks, marks->len ? ", ?" : "?");
    }
    const char *sql = record_format("INSERT OR REPLACE INTO %s (%s) VALUES (%s)", type->table,
                                    names->str, marks->str);
    g_autoptr(sqlite3_stmt) statement = prepare(store, sql, "", NULL);
    for (int i = 0; type->columns[i].name && !store->error; i++) {
        g_autoptr(json_t) value = record_value(record, &type->columns[i]);
        note_code(store, bind_value(statement, i + 1, value));
    }
    step(store, statement);
    return sqlite3_last_insert_rowid(store->database);
}
