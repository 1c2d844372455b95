// SQL statements whose parameters and rows are JSON values.
#include "runner/store/connection.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

static sqlite3_stmt *prepare(Store *store, const char *sql) {
    sqlite3_stmt *statement = NULL;
    if (!store->error)
        store_note_code(store, sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL));
    return statement;
}

static int bind_value(sqlite3_stmt *statement, int index, const json_t *value) {
    if (!value || json_is_null(value))
        return sqlite3_bind_null(statement, index);
    switch (json_typeof(value)) {
    case JSON_INTEGER: return sqlite3_bind_int64(statement, index, json_integer_value(value));
    case JSON_REAL: return sqlite3_bind_double(statement, index, json_real_value(value));
    case JSON_TRUE:
    case JSON_FALSE: return sqlite3_bind_int(statement, index, json_is_true(value));
    case JSON_STRING:
        return sqlite3_bind_text(statement, index, json_string_value(value), -1, SQLITE_TRANSIENT);
    default: return sqlite3_bind_text(statement, index, json_dumps(value, JSON_COMPACT), -1, free);
    }
}

static int bind_blob(sqlite3_stmt *statement, int index, GBytes *bytes) {
    return sqlite3_bind_blob64(statement, index, g_bytes_get_data(bytes, NULL),
                               g_bytes_get_size(bytes), SQLITE_STATIC);
}

static int bind_argument(sqlite3_stmt *statement, int index, char type, va_list *arguments) {
    switch (type) {
    case 'i': return sqlite3_bind_int64(statement, index, va_arg(*arguments, int64_t));
    case 'j': return bind_value(statement, index, va_arg(*arguments, const json_t *));
    case 'b': return bind_blob(statement, index, va_arg(*arguments, GBytes *));
    default:
        return sqlite3_bind_text(statement, index, va_arg(*arguments, const char *), -1,
                                 SQLITE_STATIC);
    }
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
    if (g_strcmp0(sqlite3_column_decltype(statement, index), "JSON TEXT") != 0)
        return value_text(text);
    json_t *parsed = json_loads(text, 0, NULL);
    return parsed ? parsed : json_null();
}

static bool step(Store *store, sqlite3_stmt *statement) {
    int code = store->error ? SQLITE_DONE : sqlite3_step(statement);
    return store_note_code(store, code) && code == SQLITE_ROW;
}

static sqlite3_stmt *prepare_with(Store *store, const char *sql, const char *types,
                                  va_list *arguments) {
    sqlite3_stmt *statement = prepare(store, sql);
    for (int i = 0; types[i] && !store->error; i++)
        store_note_code(store, bind_argument(statement, i + 1, types[i], arguments));
    return statement;
}

// Declares `statement`, prepared from the parameters of the function that it stands in.
#define PREPARE(statement)                                                                         \
    va_list arguments;                                                                             \
    va_start(arguments, types);                                                                    \
    g_autoptr(sqlite3_stmt) statement = prepare_with(store, sql, types, &arguments);               \
    va_end(arguments)

static void *read_record(sqlite3_stmt *statement, const RecordType *type) {
    void *record = record_new(type);
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        const RecordColumn *column = record_column(type, sqlite3_column_name(statement, i));
        g_autoptr(json_t) value = column ? read_column(statement, i) : NULL;
        if (value)
            record_set_value(record, column, value);
    }
    return record;
}

GPtrArray *store_select(Store *store, const RecordType *type, const char *sql, const char *types,
                        ...) {
    PREPARE(statement);
    GPtrArray *records = g_ptr_array_new_with_free_func(record_free);
    while (step(store, statement))
        g_ptr_array_add(records, read_record(statement, type));
    return records;
}

void *store_select_one(Store *store, const RecordType *type, const char *sql, const char *types,
                       ...) {
    PREPARE(statement);
    return step(store, statement) ? read_record(statement, type) : NULL;
}

int64_t store_integer(Store *store, const char *sql, const char *types, ...) {
    PREPARE(statement);
    return step(store, statement) ? sqlite3_column_int64(statement, 0) : 0;
}

static json_t *read_object(sqlite3_stmt *statement) {
    json_t *row = json_object();
    for (int i = 0; i < sqlite3_column_count(statement); i++)
        json_object_set_new(row, sqlite3_column_name(statement, i), read_column(statement, i));
    return row;
}

json_t *store_rows(Store *store, const char *sql, const char *types, ...) {
    PREPARE(statement);
    json_t *rows = json_array();
    while (step(store, statement))
        json_array_append_new(rows, read_object(statement));
    return rows;
}

json_t *store_row(Store *store, const char *sql, const char *types, ...) {
    PREPARE(statement);
    return step(store, statement) ? read_object(statement) : NULL;
}

void store_execute(Store *store, const char *sql, const char *types, ...) {
    PREPARE(statement);
    step(store, statement);
}

int64_t store_insert(Store *store, const void *record) {
    const RecordType *type = RECORD_TYPE(record);
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(GString) marks = g_string_new(NULL);
    for (const RecordColumn *column = type->columns; column->name; column++) {
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", column->name);
        g_string_append(marks, marks->len ? ", ?" : "?");
    }
    g_autofree char *sql = g_strdup_printf("INSERT OR REPLACE INTO %s (%s) VALUES (%s)",
                                           type->table, names->str, marks->str);
    g_autoptr(sqlite3_stmt) statement = prepare(store, sql);
    for (int i = 0; type->columns[i].name && !store->error; i++) {
        g_autoptr(json_t) value = record_value(record, &type->columns[i]);
        store_note_code(store, bind_value(statement, i + 1, value));
    }
    step(store, statement);
    return sqlite3_last_insert_rowid(store->database);
}

static char *insertion(const char *table, json_t *row) {
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendf(sql, "INSERT OR REPLACE INTO \"%w\"", table);
    const char *column = NULL;
    const char *separator = " (";
    json_t *value = NULL;
    json_object_foreach (row, column, value) {
        sqlite3_str_appendf(sql, "%s\"%w\"", separator, column);
        separator = ", ";
    }
    for (size_t i = 0; i < json_object_size(row); i++)
        sqlite3_str_appendall(sql, i ? ", ?" : ") VALUES (?");
    sqlite3_str_appendall(sql, ")");
    return sqlite3_str_finish(sql);
}

int64_t store_put(Store *store, const char *table, const json_t *row) {
    char *sql = insertion(table, (json_t *)row);
    sqlite3_stmt *statement = prepare(store, sql);
    sqlite3_free(sql);
    int index = 0;
    const char *column = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)row, column, value) {
        if (statement)
            store_note_code(store, bind_value(statement, ++index, value));
    }
    step(store, statement);
    sqlite3_finalize(statement);
    return sqlite3_last_insert_rowid(store->database);
}
