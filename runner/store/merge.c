// First decides which run each shard belongs to, and then copies.
#include "runner/store/merge.h"

#include "runner/store/blobs.h"
#include "runner/store/experiment.h"
#include "runner/store/schema.h"

#include <inttypes.h>

// A run of the target, as it is to be.
typedef struct {
    int64_t id;        // 0 until it is stored
    GPtrArray *pieces; // of Piece
    json_t *notes;     // of each run in the sources that has a part in it
} Run;

// One shard in one database.
typedef struct {
    Store *store;
    json_t *row; // its columns of `hosts` and `runs`, and the count and the sum of its trials
    json_t *experiment;
    Run *run; // where it is to be, or NULL
} Piece;

typedef struct {
    Store *target;
    GPtrArray *pieces; // every one, to free them
    GPtrArray *runs;   // the target's, newest first, and then the new ones
    GHashTable *kept;  // the best copy so far of each shard, by its uuid
} Merge;

static void free_piece(Piece *piece) {
    json_decref(piece->row);
    json_decref(piece->experiment);
    g_free(piece);
}

static void free_run(Run *run) {
    g_ptr_array_unref(run->pieces);
    json_decref(run->notes);
    g_free(run);
}

static Piece *first_piece(const GPtrArray *pieces) {
    return pieces->pdata[0];
}

// Oldest run first.
static GPtrArray *read_pieces(Merge *merge, Store *store) {
    g_autoptr(json_t) rows =
        store_rows(store,
                   "SELECT * FROM hosts JOIN runs ON id = run LEFT JOIN (SELECT run, shard,"
                   "  count(*) AS trials, sum(time_ns) AS time_ns FROM trials GROUP BY run, shard)"
                   " USING (run, shard) ORDER BY run, shard",
                   "");
    GPtrArray *pieces = g_ptr_array_new();
    FOR_EACH (row, rows) {
        Piece *piece = g_new(Piece, 1);
        *piece = (Piece){store, json_incref(row), experiment_of_shard(store, row), NULL};
        g_ptr_array_add(merge->pieces, piece);
        g_ptr_array_add(pieces, piece);
    }
    return pieces;
}

static Run *add_run(Merge *merge, int64_t id) {
    Run *run = g_new(Run, 1);
    *run = (Run){id, g_ptr_array_new(), json_array()};
    g_ptr_array_add(merge->runs, run);
    return run;
}

static void keep(Merge *merge, Piece *piece, Run *run) {
    piece->run = run;
    g_ptr_array_add(run->pieces, piece);
    g_hash_table_replace(merge->kept, (char *)field_text(piece->row, "uuid"), piece);
}

static void read_target(Merge *merge) {
    g_autoptr(GPtrArray) pieces = read_pieces(merge, merge->target);
    Run *run = NULL;
    for (unsigned i = pieces->len; i-- > 0;) {
        Piece *piece = pieces->pdata[i];
        if (!run || run->id != runs_key(piece->row).run)
            run = add_run(merge, runs_key(piece->row).run);
        keep(merge, piece, run);
    }
}

// A batch is the shards that one run of a source has of one experiment. They stay together.
static void read_batches(Merge *merge, Store *source, GPtrArray *batches) {
    g_autoptr(GPtrArray) pieces = read_pieces(merge, source);
    unsigned first_of_run = batches->len;
    for (unsigned i = 0; i < pieces->len; i++) {
        Piece *piece = pieces->pdata[i];
        if (i && runs_key(piece->row).run != runs_key(((Piece *)pieces->pdata[i - 1])->row).run)
            first_of_run = batches->len;
        unsigned batch = first_of_run;
        while (batch < batches->len &&
               !json_equal(first_piece(batches->pdata[batch])->experiment, piece->experiment))
            batch++;
        if (batch == batches->len)
            g_ptr_array_add(batches, g_ptr_array_new());
        g_ptr_array_add(batches->pdata[batch], piece);
    }
}

static const char *latest_start(const GPtrArray *pieces) {
    const char *latest = NULL;
    for (unsigned i = 0; i < pieces->len; i++) {
        const char *started = field_text(((Piece *)pieces->pdata[i])->row, "started");
        latest = g_strcmp0(started, latest) > 0 ? started : latest;
    }
    return latest;
}

static int by_size_and_start(const void *a, const void *b) {
    const GPtrArray *one = *(GPtrArray *const *)a;
    const GPtrArray *other = *(GPtrArray *const *)b;
    return one->len != other->len ? (int)one->len - (int)other->len
                                  : g_strcmp0(latest_start(one), latest_start(other));
}

static bool is_further(const json_t *a, const json_t *b) {
    return !field_text(b, "finished") &&
           (field_text(a, "finished") || field_integer(a, "trials") > field_integer(b, "trials"));
}

// The copy of this shard that is kept so far, or NULL. Copies of an interrupted shard that were
// finished apart hold different trials, so one becomes a shard in its own right.
static Piece *find_copy(const Merge *merge, Piece *piece) {
    const char *uuid = field_text(piece->row, "uuid");
    Piece *copy = g_hash_table_lookup(merge->kept, uuid);
    int64_t time = field_integer(piece->row, "time_ns");
    if (!copy || !field_text(copy->row, "finished") || !field_text(piece->row, "finished") ||
        field_integer(copy->row, "time_ns") == time)
        return copy;
    json_object_set_new(piece->row, "uuid", value_format("%s/%" PRId64, uuid, time));
    return g_hash_table_lookup(merge->kept, field_text(piece->row, "uuid"));
}

static bool has_room(const Run *run, const GPtrArray *pieces) {
    for (unsigned i = 0; i < run->pieces->len; i++) {
        const Piece *member = run->pieces->pdata[i];
        for (unsigned j = 0; j < pieces->len; j++) {
            const Piece *piece = pieces->pdata[j];
            if (runs_key(member->row).shard == runs_key(piece->row).shard ||
                !json_equal(member->experiment, piece->experiment))
                return false;
        }
    }
    return run->pieces->len > 0;
}

// What a stored run lacks is not filled in once the experiment has been repeated in full.
static Run *choose_run(Merge *merge, const GPtrArray *pieces) {
    const Piece *piece = first_piece(pieces);
    bool is_superseded = false;
    for (unsigned i = 0; i < merge->runs->len; i++) {
        Run *run = merge->runs->pdata[i];
        if (!(run->id && is_superseded) && has_room(run, pieces))
            return run;
        unsigned stored = 0;
        for (unsigned j = 0; j < run->pieces->len; j++) {
            const Piece *member = run->pieces->pdata[j];
            stored +=
                member->store == merge->target && json_equal(member->experiment, piece->experiment);
        }
        is_superseded |= stored == field_integer(piece->row, "shards");
    }
    return add_run(merge, 0);
}

// Puts a copy that got further in the place of the kept one, and gives whether it could. It cannot
// if the kept one was stopped before it had loaded, and so may have the wrong partners.
static bool replace(Merge *merge, Piece *copy, Piece *piece, json_t *notes) {
    Run *run = copy->run;
    bool stays =
        field_integer(piece->row, "shards") == 1 || json_equal(copy->experiment, piece->experiment);
    g_ptr_array_remove(run->pieces, copy);
    if (copy->store == merge->target)
        runs_discard(merge->target, runs_key(copy->row), stays || run->pieces->len);
    if (stays) {
        keep(merge, piece, run);
    } else if (!run->pieces->len) {
        json_array_append_new(notes, field_take(copy->row, "note"));
        json_array_extend(notes, run->notes);
    }
    return stays;
}

static void place_batch(Merge *merge, const GPtrArray *batch) {
    g_autoptr(json_t) notes = json_pack("[o]", field_take(first_piece(batch)->row, "note"));
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    Run *home = NULL;
    for (unsigned i = 0; i < batch->len; i++) {
        Piece *piece = batch->pdata[i];
        Piece *copy = find_copy(merge, piece);
        if (!copy || (is_further(piece->row, copy->row) && !replace(merge, copy, piece, notes))) {
            g_ptr_array_add(fresh, piece);
        } else {
            home = copy->run;
            json_array_extend(home->notes, notes);
        }
    }
    if (!fresh->len)
        return;
    Run *run = home && has_room(home, fresh) ? home : choose_run(merge, fresh);
    for (unsigned i = 0; i < fresh->len; i++)
        keep(merge, fresh->pdata[i], run);
    json_array_extend(run->notes, notes);
}

static void copy_shared_rows(Store *target, Store *source, ShardKey key) {
    g_autoptr(json_t) blobs =
        store_rows(source,
                   "SELECT listing AS hash FROM cells WHERE run = ?1 AND shard = ?2"
                   " UNION SELECT source FROM cases WHERE run = ?1 AND shard = ?2"
                   " UNION SELECT picture FROM cases WHERE run = ?1 AND shard = ?2",
                   "ii", key.run, key.shard);
    FOR_EACH (blob, blobs)
        blobs_copy(target, source, field_text(blob, "hash"));
    g_autoptr(json_t) isas = store_rows(
        source, "SELECT * FROM isas WHERE hash IN (SELECT description FROM engines WHERE run = ?)",
        "i", key.run);
    FOR_EACH (isa, isas)
        store_put(target, "isas", isa);
}

static void copy_piece(Store *target, const Piece *piece) {
    ShardKey key = runs_key(piece->row);
    for (const char *const *table = schema_shard_tables; *table; table++) {
        g_autofree char *sql =
            g_strdup_printf("SELECT * FROM %s WHERE run = ? AND shard = ?", *table);
        g_autoptr(json_t) rows = store_rows(piece->store, sql, "ii", key.run, key.shard);
        FOR_EACH (row, rows) {
            json_object_set_new(row, "run", json_integer(piece->run->id));
            json_object_update_existing_new(row, fields_copy(json_object(), piece->row, "uuid"));
            store_put(target, *table, row);
        }
    }
    copy_shared_rows(target, piece->store, key);
}

// Gives the number of shards that were copied.
static int write_run(Store *target, Run *run) {
    if (!run->id)
        run->id = runs_add(target, first_piece(run->pieces)->row);
    int added = 0;
    for (unsigned i = 0; i < run->pieces->len; i++) {
        const Piece *piece = run->pieces->pdata[i];
        if (piece->store != target) {
            copy_piece(target, piece);
            added++;
        }
    }
    for (size_t i = json_array_size(run->notes); i-- > 0;)
        runs_add_note(target, run->id, json_string_value(json_array_get(run->notes, i)));
    return added;
}

// The stored runs by number, and then the new ones from the oldest on.
static int in_order_of_writing(const void *a, const void *b) {
    const Run *one = *(Run *const *)a;
    const Run *other = *(Run *const *)b;
    if (!one->id && !other->id)
        return g_strcmp0(latest_start(one->pieces), latest_start(other->pieces));
    return !one->id ? 1 : !other->id ? -1 : one->id < other->id ? -1 : 1;
}

static json_t *write_runs(Merge *merge) {
    json_t *outcomes = json_array();
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    for (unsigned i = merge->runs->len; i-- > 0;) {
        Run *run = merge->runs->pdata[i];
        if (run->pieces->len && json_array_size(run->notes))
            g_ptr_array_add(runs, run);
    }
    g_ptr_array_sort(runs, in_order_of_writing);
    for (unsigned i = 0; i < runs->len; i++) {
        Run *run = runs->pdata[i];
        int added = write_run(merge->target, run);
        json_array_append_new(outcomes,
                              json_pack("{sI si}", "run", (json_int_t)run->id, "added", added));
    }
    return outcomes;
}

// The largest batches choose their runs first, and of those the newest.
static json_t *merge_all(Store *target, GPtrArray *sources) {
    g_autoptr(GPtrArray) pieces = g_ptr_array_new_with_free_func((GDestroyNotify)free_piece);
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)free_run);
    g_autoptr(GHashTable) kept = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) batches =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    Merge merge = {target, pieces, runs, kept};
    read_target(&merge);
    for (unsigned i = 0; i < sources->len; i++)
        read_batches(&merge, sources->pdata[i], batches);
    g_ptr_array_sort(batches, by_size_and_start);
    for (unsigned i = batches->len; i-- > 0;)
        place_batch(&merge, batches->pdata[i]);
    return write_runs(&merge);
}

json_t *merge_stores(Store *target, GPtrArray *sources, GError **error) {
    store_begin(target, STORE_WRITE);
    for (unsigned i = 0; i < sources->len; i++)
        store_begin(sources->pdata[i], STORE_READ);
    g_autoptr(json_t) outcomes = merge_all(target, sources);

    // The sources end first: one may be the target's own file, and one that failed spoils the copy.
    g_autoptr(GError) failure = NULL;
    for (unsigned i = 0; i < sources->len; i++)
        store_end(sources->pdata[i], failure ? NULL : &failure);
    if (failure)
        store_fail(target, g_steal_pointer(&failure));
    return store_end(target, error) ? g_steal_pointer(&outcomes) : NULL;
}
