// The evaluator that hands the expression to SQLite.
#include "runner/breakeven/evaluator.h"
#include "runner/breakeven/formula.h"
#include "support/error.h"

#include <sqlite3.h>

typedef struct {
    sqlite3 *connection;
    uint32_t row_count; // the table grows as the queries do
} Database;

static bool fail(const Database *database, GError **error) {
    return FAIL(error, "SQLite: %s", sqlite3_errmsg(database->connection));
}

static void operation(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **values) {
    sqlite3_result_int64(context, op_evaluate(GPOINTER_TO_UINT(sqlite3_user_data(context)),
                                              sqlite3_value_int64(values[0]),
                                              sqlite3_value_int64(values[1])));
}

static bool open_database(Database *database, GError **error) {
    static const Op without_operator[] = {OP_I32_MUL, OP_I32_XOR, OP_I32_ROTL, OP_I32_ROTR};
    if (sqlite3_open_v2(":memory:", &database->connection,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK ||
        sqlite3_exec(database->connection,
                     "PRAGMA journal_mode = OFF;"
                     "CREATE TABLE t (a INTEGER, b INTEGER, c INTEGER, d INTEGER)",
                     NULL, NULL, NULL) != SQLITE_OK)
        return fail(database, error);
    for (size_t i = 0; i < G_N_ELEMENTS(without_operator); i++) {
        Op op = without_operator[i];
        g_autofree char *name = g_strconcat(SQL_FUNCTION_PREFIX, op_name(op), NULL);
        if (sqlite3_create_function(database->connection, name, 2,
                                    SQLITE_UTF8 | SQLITE_DETERMINISTIC, GUINT_TO_POINTER(op),
                                    operation, NULL, NULL) != SQLITE_OK)
            return fail(database, error);
    }
    return true;
}

static bool grow_table(Database *database, const Rows *rows, uint32_t count, GError **error) {
    sqlite3 *connection = database->connection;
    sqlite3_stmt *insert = NULL;
    bool good = sqlite3_exec(connection, "BEGIN", NULL, NULL, NULL) == SQLITE_OK &&
                sqlite3_prepare_v2(connection, "INSERT INTO t VALUES (?, ?, ?, ?)", -1, &insert,
                                   NULL) == SQLITE_OK;
    for (; good && database->row_count < count; database->row_count++) {
        for (int column = 0; column < FORMULA_COLUMNS; column++)
            sqlite3_bind_int64(insert, column + 1, rows->columns[column][database->row_count]);
        good = sqlite3_step(insert) == SQLITE_DONE && sqlite3_reset(insert) == SQLITE_OK;
    }
    good = (good && sqlite3_exec(connection, "COMMIT", NULL, NULL, NULL) == SQLITE_OK) ||
           fail(database, error);
    sqlite3_finalize(insert);
    return good;
}

static bool evaluate(void *context, Timing *timing, GError **error) {
    Query *query = context;
    const Evaluator *self = query->evaluator;
    Database *database = self->state;
    if ((!database->connection && !open_database(database, error)) ||
        (database->row_count < query->count &&
         !grow_table(database, self->rows, query->count, error)))
        return false;
    g_autofree char *expression = sql_expression(query->formula);
    g_autofree char *sql =
        g_strdup_printf("SELECT sum(%s) FROM t WHERE rowid <= %u", expression, query->count);

    sqlite3_stmt *select = NULL;
    uint64_t start = clock_thread_nanoseconds();
    if (sqlite3_prepare_v2(database->connection, sql, -1, &select, NULL) != SQLITE_OK)
        return fail(database, error);
    uint64_t prepared = clock_thread_nanoseconds();
    bool good = sqlite3_step(select) == SQLITE_ROW || fail(database, error);
    *timing =
        (Timing){.prepare_ns = prepared - start, .run_ns = clock_thread_nanoseconds() - prepared};
    query->answer = sqlite3_column_int64(select, 0);
    query->steps = sqlite3_stmt_status(select, SQLITE_STMTSTATUS_VM_STEP, false);
    sqlite3_finalize(select);
    return good;
}

Evaluator evaluator_sqlite(const char *name, const Rows *rows) {
    return (Evaluator){name, rows, evaluate, g_new0(Database, 1), NULL};
}
