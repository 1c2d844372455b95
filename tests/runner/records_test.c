// The lists of columns, and all that follows from them.
#include "runner/measure/job.h"
#include "runner/store/store.h"
#include "tests/support/cli.h"
#include "tests/support/must.h"

#include <math.h>

TestSuite(records, .fini = cli_clean_up);

static void restore_released(void) {
    g_autofree char *dump = g_shell_quote(cli_source_path("tests/results/version-1.sql"));
    cli_expect(0, cli_shell("sqlite3 -bail old.db < %s", dump));
}

// A line for each column, key and reference of each table and view. An old database gains its
// columns at the end, so their order does not count.
static const char *describe_schema(const char *file) {
    static const char query[] =
        "SELECT t.name, t.sql LIKE '%WITHOUT ROWID', c.name, c.type, c.[notnull], c.dflt_value, "
        "c.pk "
        "FROM sqlite_schema t, "
        "pragma_table_info(t.name) c ORDER BY 1, 3;"
        "SELECT t.name, k.* FROM sqlite_schema t, pragma_foreign_key_list(t.name) k ORDER BY 1, 2;"
        "SELECT t.name, i.* FROM sqlite_schema t, pragma_index_list(t.name) i ORDER BY 1, 2;";
    return cli_expect(0, cli_shell("sqlite3 %s \"%s\"", file, query)).out;
}

Test(records, they_make_the_schema_of_version_1_with_some_more_columns) {
    static const char *const added[] = {"cases ADD arguments JSON TEXT",
                                        "cases ADD compiler TEXT",
                                        "cases ADD packages TEXT",
                                        "cases ADD workload_group TEXT",
                                        "engines ADD version TEXT",
                                        "engines ADD training TEXT",
                                        "cells ADD startup_ns INTEGER",
                                        "cells ADD first_ns INTEGER",
                                        "trials ADD startup_ns INTEGER",
                                        "trials ADD first_ns INTEGER",
                                        "engines ADD stack_caching TEXT",
                                        "engines ADD value_model TEXT",
                                        "cells ADD tag_tests INTEGER",
                                        "cells ADD references_taken INTEGER",
                                        "cells ADD references_dropped INTEGER",
                                        "cells ADD allocations INTEGER"};
    restore_released();
    for (size_t i = 0; i < G_N_ELEMENTS(added); i++)
        cli_expect(0, cli_shell("sqlite3 old.db 'ALTER TABLE %s'", added[i]));
    store_close(MUST(store_open, cli_path("new.db"), STORE_CREATE));
    cli_expect_text(describe_schema("new.db"), "|frame_writes|INTEGER|");
    cr_expect_str_eq(describe_schema("new.db"), describe_schema("old.db"));
}

static CellRecord *first_cell(Store *store) {
    store_begin(store, STORE_READ);
    CellRecord *cell = store_select_one(store, cell_type(),
                                        "SELECT * FROM cells ORDER BY run, case_id, engine_id", "");
    MUST(store_end, store);
    return cell;
}

Test(records, a_database_that_is_older_than_a_counter_gains_its_column) {
    restore_released();
    cli_expect(0, cli_shell("sqlite3 old.db 'ALTER TABLE cells DROP COLUMN calls'"));
    g_autoptr(Store) store = MUST(store_open, cli_path("old.db"), STORE_EXISTING);
    g_autoptr(CellRecord) before = first_cell(store);
    cr_expect_eq(before->counts.calls, ABSENT);
    cr_expect_gt(before->counts.steps, 0);

    before->counts.calls = 0;
    MUST(store_commit, store, before);
    g_autoptr(CellRecord) after = first_cell(store);
    cr_expect_arr_eq(&after->counts, &before->counts, sizeof(Counts));
    cr_expect(json_equal(after->opcodes, before->opcodes));
}

Test(records, a_reply_carries_every_counter_and_tells_null_from_zero) {
    g_autoptr(Reply) sent = reply_new();
    int64_t next = 0;
#define COUNT(name, ...) sent->figures->counts.name = next++ << 40;
    COUNTERS(COUNT)
    sent->figures->failure = "caf\xE9";
    g_autoptr(GBytes) bytes = reply_encode(sent);
    g_autoptr(Reply) received = reply_new();
    cr_assert(reply_decode(bytes, received));
    const Figures *figures = received->figures;
    cr_expect_arr_eq(&figures->counts, &sent->figures->counts, sizeof(Counts));
    cr_expect_str_eq(figures->failure, "caf\\xE9");
    cr_expect(figures->time_ns == ABSENT && isnan(figures->off_cpu) && !figures->fatal &&
              !figures->opcodes);

    g_autoptr(GBytes) cut = g_bytes_new_from_bytes(bytes, 0, g_bytes_get_size(bytes) / 2);
    g_autoptr(Reply) partial = reply_new();
    cr_expect_not(reply_decode(cut, partial));
}
