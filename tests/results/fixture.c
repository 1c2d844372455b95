#include "tests/results/fixture.h"

#include "runner/statistics/statistics.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>

Store *fixture_open(const char *file) {
    g_autoptr(GError) error = NULL;
    Store *store = store_open(cli_path(file), STORE_CREATE, &error);
    cr_assert_not_null(store, "%s", error ? error->message : "");
    return store;
}

static void commit(Store *store) {
    g_autoptr(GError) error = NULL;
    cr_assert(store_end(store, &error), "%s", error ? error->message : "");
}

static void put(Store *store, const char *table, ShardKey key, json_t *columns) {
    g_autoptr(json_t) row = runs_new_row(key);
    json_object_update_new(row, columns);
    store_put(store, table, row);
}

static void put_cell(Store *store, ShardKey key, int id, const FixtureCase *which, int engine) {
    const double *times = which->times[engine];
    put(store, "cells", key,
        json_pack("{si si ss si si si si si so}", "case_id", id, "engine_id", engine, "status",
                  "ok", "steps", which->steps[engine % 2], "code_bytes", 100, "calls", 1, "loads",
                  2, "stores", 3, "time_ns",
                  value_rounded(statistics_median(times, FIXTURE_ROUNDS))));
    for (int round = 0; round < FIXTURE_ROUNDS; round++)
        put(store, "trials", key,
            json_pack("{si si si si si si si so s[o]}", "case_id", id, "engine_id", engine, "round",
                      round, "place", engine, "layout", round, "repeats", 1, "compile_ns", 5,
                      "time_ns", value_rounded(times[round]), "executions",
                      value_rounded(times[round])));
}

ShardKey fixture_add_shard(const char *file, unsigned shard, unsigned shards,
                           const FixtureCase *cases) {
    static const char *const engines[] = {"a", "b", "a (control)"};
    g_autoptr(Store) store = fixture_open(file);
    g_autoptr(json_t) run = json_pack("{ss ss ss s{si} si ss}", "kind", "bench", "version", "1",
                                      "command", "vmduel bench", "settings", "trials",
                                      FIXTURE_ROUNDS, "shards", shards, "note", "");
    g_autoptr(json_t) host = json_pack("{ss ss}", "name", file, "processor", "abacus");
    store_begin(store, STORE_WRITE);
    ShardKey key = runs_start(store, run, shard, host, 7);
    for (int engine = 0; engine < 3; engine++)
        put(store, "engines", key,
            json_pack("{si ss sb ss}", "engine_id", engine, "name", engines[engine], "is_control",
                      engine == 2, "level", "O2"));
    for (int id = 10 * (int)shard; cases->workload; cases++, id++) {
        put(store, "cases", key,
            json_pack("{si ss ss}", "case_id", id, "workload", cases->workload, "name",
                      cases->name));
        for (int engine = 0; engine < 3; engine++)
            put_cell(store, key, id, cases, engine);
    }
    runs_finish(store, key);
    commit(store);
    return key;
}

void fixture_add_run(const FixtureCase *cases) {
    fixture_add_shard("vmduel.db", 1, 1, cases);
}

void fixture_add_hashed_run(const FixtureCase *cases, const char *const *changes) {
    int64_t run = fixture_add_shard("vmduel.db", 1, 1, cases).run;
    g_autoptr(Store) store = fixture_open("vmduel.db");
    store_begin(store, STORE_WRITE);
    store_execute(store, "UPDATE cases SET source_hash = workload, input_hash = name WHERE run = ?",
                  "i", run);
    store_execute(store, "UPDATE engines SET description = name WHERE run = ?", "i", run);
    store_execute(store, "UPDATE cells SET output_hash = 'right' WHERE run = ?", "i", run);
    for (; changes && *changes; changes++)
        store_execute(store, *changes, "i", run);
    commit(store);
}

void fixture_sql(const char *file, const char *sql) {
    g_autoptr(Store) store = fixture_open(file);
    store_begin(store, STORE_WRITE);
    store_execute(store, sql, "");
    commit(store);
}
