// Makes a shard's cells, and the jobs for them. The cells, with their engines and cases, are
// written to the store or else held against those that it has already.
#include "runner/bench/bench.h"
#include "runner/cli/terminal.h"
#include "runner/measure/describe.h"
#include "runner/records/identity.h"
#include "vms/engine/layouts.h"

#include <inttypes.h>

// Gives whether the record was stored before. It must then be unchanged.
static bool check_stored(const Bench *bench, const char *query, int64_t id, const void *record,
                         const char *what, IdentityParts parts) {
    const HostRecord *host = bench->host;
    void *stored = store_select_one(bench->store, RECORD_TYPE(record), query, "iii", host->run,
                                    host->shard, id);
    bool is_stored = stored != NULL;
    const char *difference = stored ? identity_difference(parts, stored, record) : NULL;
    record_free(stored);
    if (difference)
        store_refuse(bench->store, ERROR_INPUT,
                     "cannot resume run %" PRId64 ": the %s of %s has changed", host->run,
                     difference, what);
    return is_stored;
}

static void record_engine(const Bench *bench, const BenchEngine *engine) {
    EngineRecord *record = engine->record;
    record->run = bench->host->run;
    record->shard = bench->host->shard;
    if (check_stored(bench, "SELECT * FROM engines WHERE run = ? AND shard = ? AND engine_id = ?",
                     record->engine_id, record, record->name, IDENTITY_ENGINE))
        return;
    store_insert(bench->store, record);
    g_autoptr(IsaRecord) isa = record->description ? describe_isa(engine->engine) : NULL;
    if (isa)
        store_insert(bench->store, isa);
}

// Reads the cell, which starts with nothing but its key and its status.
static CellRecord *open_cell(Store *store, const CaseRecord *which, int64_t engine) {
    store_execute(store,
                  "INSERT OR IGNORE INTO cells (run, shard, case_id, engine_id, status)"
                  " VALUES (?, ?, ?, ?, ?)",
                  "iiiis", which->run, which->shard, which->case_id, engine, CELL_INCOMPLETE);
    return store_select_one(store, cell_type(),
                            "SELECT * FROM cells WHERE run = ? AND case_id = ? AND engine_id = ?",
                            "iii", which->run, which->case_id, engine);
}

static void record_case(const Bench *bench, BenchCase *which) {
    Store *store = bench->store;
    CaseRecord *record = which->record;
    g_autoptr(json_t) source = describe_source(which->subject->module);
    record->run = bench->host->run;
    record->shard = bench->host->shard;
    record->source = blobs_put_value(store, source);
    record->picture = which->picture ? blobs_put_value(store, which->picture) : NULL;
    if (!check_stored(bench, "SELECT * FROM cases WHERE run = ? AND shard = ? AND case_id = ?",
                      record->case_id, record, which->label, IDENTITY_CASE))
        store_insert(store, record);
    EACH (BenchEngine, engine, bench->engines) {
        Cell cell = {bench, which, engine, open_cell(store, record, engine_index)};
        g_ptr_array_add(which->cells, g_memdup2(&cell, sizeof cell));
    }
}

bool bench_record(const Bench *bench, GError **error) {
    store_begin(bench->store, STORE_WRITE);
    EACH (BenchEngine, engine, bench->engines)
        record_engine(bench, engine);
    EACH (BenchCase, which, bench->cases)
        record_case(bench, which);
    return store_end(bench->store, error);
}

bool bench_finish(const Bench *bench, GError **error) {
    progress_hide();
    store_begin(bench->store, STORE_WRITE);
    runs_finish(bench->store, bench->host);
    return store_end(bench->store, error);
}

bool cell_is_open(const Cell *cell) {
    return g_str_equal(cell->record->status, CELL_INCOMPLETE);
}

Job cell_job(const Cell *cell, Pass pass, unsigned round) {
    const Reply *staged = engine_peer(cell->engine->engine) ? cell->which->staged : NULL;
    return (Job){
        .pass = pass,
        .engine = cell->engine->engine->name,
        .settings = &cell->engine->engine->settings,
        .subject = cell->which->subject,
        .timeout = cell->bench->config.timeout,
        .description_hash = cell->engine->record->description,
        .source_hash = cell->which->record->source_hash,
        .output_hash = cell->record->output_hash,
        .staged = staged ? staged->attachment : NULL,
        .cpu = cell->bench->config.cpu,
        .layout = pass == PASS_TIME ? layouts_of_round(cell->engine->layouts, round) : 0,
        .executions = cell->record->executions,
        .repeats = cell->record->repeats,
    };
}

void cell_fail(const Cell *cell, const char *failure) {
    cell->record->status = failure;
    terminal_error("%s on %s: %s", cell->which->label, cell->engine->record->name, failure);
}

bool cell_accept(const Cell *cell, const Reply *reply) {
    const char *failure = reply->figures->failure;
    if (failure)
        cell_fail(cell, failure);
    return !failure;
}
