#include "tests/results/fixture.h"

#include "runner/statistics/statistics.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>
#include <math.h>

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

static void put_cell(Store *store, const CaseRecord *key, const FixtureCase *which, int engine) {
    const double *times = which->times[engine];
    g_autoptr(CellRecord) cell = record_new(cell_type());
    cell->run = key->run;
    cell->shard = key->shard;
    cell->case_id = key->case_id;
    cell->engine_id = engine;
    cell->status = CELL_OK;
    cell->counts.steps = which->steps[engine % 2];
    cell->counts.code_bytes = 100;
    cell->counts.calls = 1;
    cell->counts.loads = 2;
    cell->counts.stores = 3;
    cell->time_ns = llround(statistics_median(times, FIXTURE_ROUNDS));
    store_insert(store, cell);
    for (int round = 0; round < FIXTURE_ROUNDS; round++) {
        g_autoptr(json_t) executions = json_pack("[o]", value_rounded(times[round]));
        TrialRecord trial = {trial_type(),
                             key->run,
                             key->shard,
                             key->case_id,
                             engine,
                             round,
                             .place = engine,
                             .layout = round,
                             .repeats = 1,
                             .compile_ns = 5,
                             .time_ns = llround(times[round]),
                             .off_cpu = NAN,
                             .executions = executions};
        store_insert(store, &trial);
    }
}

ShardKey fixture_add_shard(const char *file, unsigned shard, unsigned shards,
                           const FixtureCase *cases) {
    static const char *const engines[] = {"a", "b", "a (control)"};
    g_autoptr(Store) store = fixture_open(file);
    g_autoptr(json_t) settings = json_pack("{si}", "trials", FIXTURE_ROUNDS);
    RunRecord run = {run_type(),           .kind = "bench",
                     .version = "1",       .command = "vmduel bench",
                     .settings = settings, .shards = shards};
    HostRecord host = {host_type(),  .shard = shard,        .seed = 7,
                       .name = file, .processor = "abacus", .cpu = ABSENT};
    store_begin(store, STORE_WRITE);
    runs_start(store, &run, &host);
    for (int engine = 0; engine < 3; engine++)
        store_insert(store, &(EngineRecord){engine_type(), host.run, shard, engine, engines[engine],
                                            .is_control = engine == 2, .level = "O2"});
    for (int id = 10 * (int)shard; cases->workload; cases++, id++) {
        CaseRecord which = {case_type(),
                            host.run,
                            shard,
                            id,
                            cases->workload,
                            cases->name,
                            .memory_bytes = ABSENT,
                            .input_bytes = ABSENT};
        store_insert(store, &which);
        for (int engine = 0; engine < 3; engine++)
            put_cell(store, &which, cases, engine);
    }
    runs_finish(store, &host);
    commit(store);
    return (ShardKey){host.run, shard};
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
