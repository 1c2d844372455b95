// Writes a shard's engines, cases and empty cells, or holds them against those it has already.
#include "runner/bench/bench.h"
#include "runner/store/blobs.h"
#include "runner/store/cell_identity.h"

#include <inttypes.h>

static json_t *new_row(const Bench *bench, const char *key, unsigned id) {
    json_t *row = runs_new_row(bench->key);
    json_object_set_new(row, key, json_integer(id));
    return row;
}

// Gives whether the row was stored before. It must then be unchanged.
static bool check_stored(const Bench *bench, const char *query, unsigned id, const json_t *row,
                         const char *what, IdentityParts parts) {
    g_autoptr(json_t) stored =
        store_row(bench->store, query, "iii", bench->key.run, bench->key.shard, (int64_t)id);
    const char *difference = stored ? cell_identity_difference(parts, stored, row) : NULL;
    if (difference)
        store_fail(bench->store,
                   g_error_new(VMDUEL_ERROR, ERROR_INPUT,
                               "cannot resume run %" PRId64 ": the %s of %s has changed",
                               bench->key.run, difference, what));
    return stored != NULL;
}

static void record_engine(const Bench *bench, unsigned id) {
    const BenchEngine *engine = bench->matrix->engines->pdata[id];
    g_autoptr(json_t) row = new_row(bench, "engine_id", id);
    json_object_update_new(row, identity_of_engine(engine->engine));
    json_object_set_new(row, "name", value_text(engine->name));
    json_object_set_new(row, "is_control", json_boolean(engine->is_control));
    if (check_stored(bench, "SELECT * FROM engines WHERE run = ? AND shard = ? AND engine_id = ?",
                     id, row, engine->name, IDENTITY_ENGINE))
        return;
    store_put(bench->store, "engines", row);
    if (*engine->description.text) {
        g_autoptr(json_t) isa = identity_of_isa(engine->engine);
        store_put(bench->store, "isas", isa);
    }
}

static void insert_case(const Bench *bench, const BenchCase *which, json_t *row) {
    g_autoptr(json_t) source = identity_of_source(which->subject->program);
    json_object_set_new(row, "source", blobs_put_value(bench->store, source));
    if (which->picture)
        json_object_set_new(row, "picture", blobs_put_value(bench->store, which->picture));
    store_put(bench->store, "cases", row);
    for (unsigned engine = 0; engine < bench->matrix->engines->len; engine++) {
        g_autoptr(json_t) cell = new_row(bench, "case_id", which->id);
        json_object_set_new(cell, "engine_id", json_integer(engine));
        json_object_set_new(cell, "status", json_string("incomplete"));
        store_put(bench->store, "cells", cell);
    }
}

static void record_case(const Bench *bench, BenchCase *which) {
    g_autoptr(json_t) row = new_row(bench, "case_id", which->id);
    json_object_update(row, which->row);
    if (!check_stored(bench, "SELECT * FROM cases WHERE run = ? AND shard = ? AND case_id = ?",
                      which->id, row, which->label, IDENTITY_CASE))
        insert_case(bench, which, row);
    which->cells = store_rows(
        bench->store, "SELECT * FROM cells WHERE run = ? AND case_id = ? ORDER BY engine_id", "ii",
        bench->key.run, (int64_t)which->id);
}

bool bench_record(const Bench *bench, GError **error) {
    store_begin(bench->store, STORE_WRITE);
    for (unsigned i = 0; i < bench->matrix->engines->len; i++)
        record_engine(bench, i);
    for (unsigned i = 0; i < bench->matrix->cases->len; i++)
        record_case(bench, bench->matrix->cases->pdata[i]);
    return store_end(bench->store, error);
}
