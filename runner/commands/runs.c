// `vmduel runs`: one line for each stored run.
#include "runner/cli/table.h"
#include "runner/commands/commands.h"
#include "runner/store/store.h"

#include <inttypes.h>

static const char query[] =
    "SELECT id, started, complete, command, note, shards,"
    "  (SELECT count(*) FROM hosts WHERE run = id) AS present,"
    "  (SELECT count(*) FROM results WHERE run = id) AS cells,"
    "  (SELECT count(*) FROM results WHERE run = id AND status = 'ok') AS good"
    " FROM run_list ORDER BY id";

static void add_row(Table *table, const json_t *row) {
    int64_t present = field_integer(row, "present");
    int64_t shards = field_integer(row, "shards");
    int64_t cells = field_integer(row, "cells");
    int64_t good = field_integer(row, "good");
    table_cell(table, STYLE_PLAIN, "%" PRId64, field_integer(row, "id"));
    table_text(table, field_text(row, "started"));
    if (present < shards)
        table_cell(table, STYLE_WARNING, "incomplete: %" PRId64 " of %" PRId64 " shards", present,
                   shards);
    else if (!field_integer(row, "complete"))
        table_cell(table, STYLE_WARNING, "incomplete");
    else if (good < cells)
        table_cell(table, STYLE_BAD, "%" PRId64 " failed", cells - good);
    else
        table_text(table, "complete");
    table_cell(table, STYLE_PLAIN, "%" PRId64 "/%" PRId64, good, cells);
    table_text(table, field_text(row, "command"));
    table_text(table, field_text(row, "note"));
}

static ExitStatus run(G_GNUC_UNUSED char **operands, GError **error) {
    g_autoptr(Store) store = store_open(store_options_path(), STORE_EXISTING, error);
    if (!store)
        return STATUS_FAILED;
    store_begin(store, STORE_READ);
    g_autoptr(json_t) rows = store_rows(store, query, "");
    if (!store_end(store, error))
        return STATUS_FAILED;

    g_autoptr(Table) table = table_new();
    table_column(table, ALIGN_RIGHT, "run");
    table_columns(table, ALIGN_LEFT, "started", "state");
    table_column(table, ALIGN_RIGHT, "cells ok");
    table_columns(table, ALIGN_LEFT, "command", "note");
    FOR_EACH (row, rows)
        add_row(table, row);
    table_print(table);
    return STATUS_DONE;
}

const Command runs_command = {
    .name = "runs",
    .summary = "List the stored runs.",
    .examples = "  vmduel runs\n"
                "  vmduel runs --db cluster.db\n",
    .shared = SHARED_STORE,
    .run = run,
};
