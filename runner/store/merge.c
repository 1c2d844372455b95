#include "runner/store/merge.h"

#include "runner/store/blobs.h"
#include "runner/store/runs.h"
#include "runner/store/schema.h"

#include <inttypes.h>

// One shard in one source.
typedef struct {
    Store *store;
    json_t *row; // its columns of `hosts` and `runs`, and how many trials it has
} Piece;

#define SELECT_PIECES                                                                              \
    "SELECT *, (SELECT count(*) FROM trials WHERE trials.run = hosts.run"                          \
    "  AND trials.shard = hosts.shard) AS trials FROM hosts JOIN runs ON id = run"

static void clear_piece(void *piece) {
    json_decref(((Piece *)piece)->row);
}

static bool is_further(const json_t *a, const json_t *b) {
    return !field_text(b, "finished") &&
           (field_text(a, "finished") || field_integer(a, "trials") > field_integer(b, "trials"));
}

static int newest_first(const void *a, const void *b) {
    return g_strcmp0(field_text(((const Piece *)b)->row, "started"),
                     field_text(((const Piece *)a)->row, "started"));
}

static GArray *list_pieces(GPtrArray *sources) {
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    g_array_set_clear_func(pieces, clear_piece);
    for (unsigned i = sources->len; i-- > 0;) {
        g_autoptr(json_t) rows =
            store_rows(sources->pdata[i], SELECT_PIECES " ORDER BY run DESC", "");
        FOR_EACH (row, rows) {
            Piece piece = {sources->pdata[i], json_incref(row)};
            g_array_append_val(pieces, piece);
        }
    }
    g_array_sort(pieces, newest_first);
    return pieces;
}

static void copy_shared_rows(Store *target, Store *source, ShardKey key) {
    g_autoptr(json_t) blobs = store_rows(source,
                                         "SELECT listing AS hash FROM cells WHERE run = ?1"
                                         " UNION SELECT source FROM cases WHERE run = ?1"
                                         " UNION SELECT picture FROM cases WHERE run = ?1",
                                         "i", key.run);
    FOR_EACH (blob, blobs)
        blobs_copy(target, source, field_text(blob, "hash"));
    g_autoptr(json_t) isas = store_rows(
        source, "SELECT * FROM isas WHERE hash IN (SELECT description FROM engines WHERE run = ?)",
        "i", key.run);
    FOR_EACH (isa, isas)
        store_put(target, "isas", isa);
}

static void copy_piece(Store *target, const Piece *piece, int64_t run) {
    ShardKey key = runs_key(piece->row);
    for (const char *const *table = schema_shard_tables; *table; table++) {
        g_autofree char *sql =
            g_strdup_printf("SELECT * FROM %s WHERE run = ? AND shard = ?", *table);
        g_autoptr(json_t) rows = store_rows(piece->store, sql, "ii", key.run, key.shard);
        FOR_EACH (row, rows) {
            json_object_set_new(row, "run", json_integer(run));
            store_put(target, *table, row);
        }
    }
    copy_shared_rows(target, piece->store, key);
    store_execute(target, "UPDATE runs SET note = ? WHERE id = ? AND note = ''", "si",
                  field_text(piece->row, "note"), run);
}

// `tally` counts the shards added to each run, by the run's number as text.
static void count_shard(json_t *tally, int64_t run, bool added) {
    g_autofree char *key = g_strdup_printf("%" PRId64, run);
    json_object_set_new(tally, key, json_integer(field_integer(tally, key) + added));
}

// Gives whether the target knows the piece.
static bool refresh_piece(Store *target, const Piece *piece, json_t *tally) {
    g_autoptr(json_t) known =
        store_row(target, SELECT_PIECES " WHERE uuid = ?", "s", field_text(piece->row, "uuid"));
    if (!known)
        return false;
    bool replaces = is_further(piece->row, known);
    if (replaces) {
        runs_discard(target, runs_key(known), true);
        copy_piece(target, piece, runs_key(known).run);
    }
    count_shard(tally, runs_key(known).run, replaces);
    return true;
}

// Databases may hold several runs of one experiment. The newest copies of its shards make one
// group, the next newest another, and so on. Gives the groups, newest first.
static GPtrArray *group_pieces(GPtrArray *pieces) {
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(json_t) copies_seen = json_object();
    g_autoptr(json_t) group_numbers = json_object();
    for (unsigned i = 0; i < pieces->len; i++) {
        const json_t *row = ((Piece *)pieces->pdata[i])->row;
        g_autofree char *experiment =
            g_strdup_printf("%" PRId64 " %s %s", field_integer(row, "shards"),
                            field_text(row, "version"), field_text(row, "command"));
        g_autofree char *shard = g_strdup_printf("%" PRId64 " %s", runs_key(row).shard, experiment);
        int64_t age = field_integer(copies_seen, shard);
        json_object_set_new(copies_seen, shard, json_integer(age + 1));
        g_autofree char *group = g_strdup_printf("%" PRId64 " %s", age, experiment);
        if (!json_object_get(group_numbers, group)) {
            json_object_set_new(group_numbers, group, json_integer(groups->len));
            g_ptr_array_add(groups, g_ptr_array_new());
        }
        g_ptr_array_add(groups->pdata[field_integer(group_numbers, group)], pieces->pdata[i]);
    }
    return groups;
}

static void add_group(Store *target, const GPtrArray *group, json_t *tally) {
    Piece *const *pieces = (Piece *const *)group->pdata;
    g_autoptr(json_t) shards = json_array();
    for (unsigned i = 0; i < group->len; i++)
        json_array_append_new(shards, field_take(pieces[i]->row, "shard"));
    int64_t run = runs_join(target, pieces[0]->row, shards);
    for (unsigned i = 0; i < group->len; i++) {
        copy_piece(target, pieces[i], run);
        count_shard(tally, run, true);
    }
}

static json_t *merge_pieces(Store *target, GArray *pieces) {
    g_autoptr(json_t) tally = json_object();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    g_autoptr(GPtrArray) duplicates = g_ptr_array_new();
    for (unsigned i = 0; i < pieces->len; i++) {
        Piece *piece = &g_array_index(pieces, Piece, i);
        if (!g_hash_table_add(seen, (char *)field_text(piece->row, "uuid")))
            g_ptr_array_add(duplicates, piece);
        else if (!refresh_piece(target, piece, tally))
            g_ptr_array_add(fresh, piece);
    }
    g_autoptr(GPtrArray) groups = group_pieces(fresh);
    for (unsigned i = groups->len; i-- > 0;)
        add_group(target, groups->pdata[i], tally);
    for (unsigned i = 0; i < duplicates->len; i++)
        refresh_piece(target, duplicates->pdata[i], tally);
    return store_rows(target,
                      "SELECT CAST(key AS INTEGER) AS run, value AS added FROM json_each(?)"
                      " ORDER BY 1",
                      "j", tally);
}

json_t *merge_stores(Store *target, GPtrArray *sources, GError **error) {
    store_begin(target, STORE_WRITE);
    for (unsigned i = 0; i < sources->len; i++)
        store_begin(sources->pdata[i], STORE_READ);
    g_autoptr(GArray) pieces = list_pieces(sources);
    g_autoptr(json_t) outcome = merge_pieces(target, pieces);

    // The sources end first: one may be the target's own file, and one that failed spoils the copy.
    g_autoptr(GError) failure = NULL;
    for (unsigned i = 0; i < sources->len; i++)
        store_end(sources->pdata[i], failure ? NULL : &failure);
    if (failure)
        store_fail(target, g_steal_pointer(&failure));
    return store_end(target, error) ? g_steal_pointer(&outcome) : NULL;
}
