#include "runner/store/experiment.h"

#include "runner/store/cell_identity.h"

static const char *stored_hash(const json_t *run) {
    return field_text(json_object_get(run, "settings"), "experiment");
}

static char *experiment_hash(const json_t *run, const char *content) {
    g_autoptr(json_t) settings = json_copy(json_object_get(run, "settings"));
    json_object_del(settings, "experiment");
    json_object_del(settings, "events");   // a host drops those that it cannot count
    json_object_del(settings, "training"); // names; the mined rows are in the content
    g_autoptr(json_t) all = fields_copy(
        json_pack("{ss sO}", "content", content, "settings", settings), run, "version shards");
    g_autofree char *text = json_dumps(all, JSON_SORT_KEYS);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

// The experiment's latest run, unless it has this shard; or 0.
static int64_t find_partners(Store *store, const char *hash, ShardKey key) {
    g_autoptr(json_t) row =
        store_row(store,
                  "SELECT latest FROM (SELECT max(id) AS latest FROM runs"
                  "  WHERE json_extract(settings, '$.experiment') = ?)"
                  " WHERE NOT EXISTS (SELECT 1 FROM hosts WHERE run = latest AND shard = ?)",
                  "si", hash, key.shard);
    return field_integer(row, "latest");
}

static void move_shard(Store *store, ShardKey *key, const json_t *from, int64_t to) {
    store_execute(store, "UPDATE hosts SET run = ? WHERE run = ? AND shard = ?", "iii", to,
                  key->run, key->shard);
    if (runs_discard(store, *key, false))
        runs_add_note(store, to, field_text(from, "note"));
    key->run = to;
}

void experiment_settle(Store *store, ShardKey *key, const char *content) {
    g_autoptr(json_t) run =
        store_row(store,
                  "SELECT *, EXISTS (SELECT 1 FROM engines WHERE run = id) AS has_begun,"
                  "  EXISTS (SELECT 1 FROM engines WHERE run = id AND shard = ?) AS is_resumed"
                  " FROM runs WHERE id = ? AND shards > 1",
                  "ii", key->shard, key->run);
    if (!run || field_integer(run, "is_resumed"))
        return;
    g_autofree char *hash = experiment_hash(run, content);
    if (g_strcmp0(stored_hash(run), hash) == 0)
        return;
    bool is_claimed = stored_hash(run) || field_integer(run, "has_begun");
    json_t *settings = json_object_get(run, "settings");
    json_object_set_new(settings, "experiment", json_string(hash));
    int64_t partners = find_partners(store, hash, *key);
    if (partners || is_claimed)
        move_shard(store, key, run, partners ? partners : runs_add(store, run));
    else
        store_execute(store, "UPDATE runs SET settings = ? WHERE id = ?", "ji", settings, key->run);
}

static json_t *load_engines(Store *store, const json_t *shard) {
    ShardKey key = runs_key(shard);
    return store_rows(store, "SELECT * FROM engines WHERE run = ? AND shard = ? ORDER BY engine_id",
                      "ii", key.run, key.shard);
}

// Shards that were stored without a hash are known by their command and their engines.
json_t *experiment_of_shard(Store *store, const json_t *shard) {
    const char *hash = stored_hash(shard);
    json_t *experiment = json_pack("[s o o]", hash ? hash : field_text(shard, "command"),
                                   field_take(shard, "version"), field_take(shard, "shards"));
    g_autoptr(json_t) engines = load_engines(store, shard);
    FOR_EACH (engine, engines)
        json_array_append_new(experiment, cell_identity_values(IDENTITY_ENGINE, engine));
    return experiment;
}

char *experiment_difference(Store *store, const json_t *shard, const json_t *other) {
    if (!field_is(shard, "command", field_text(other, "command")) ||
        field_integer(shard, "shards") != field_integer(other, "shards"))
        return NULL;
    if (!field_is(shard, "version", field_text(other, "version")))
        return g_strdup("the version of vmduel differs");
    g_autoptr(json_t) engines = load_engines(store, shard);
    g_autoptr(json_t) others = load_engines(store, other);
    if (json_array_size(engines) != json_array_size(others))
        return g_strdup("one was stopped before it had loaded its engines");
    FOR_EACH (engine, engines) {
        const char *what =
            cell_identity_difference(IDENTITY_ENGINE, engine, json_array_get(others, engine_index));
        if (what)
            return g_strdup_printf("the %s of %s differs", what, field_text(engine, "name"));
    }
    return g_strcmp0(stored_hash(shard), stored_hash(other)) == 0
               ? NULL
               : g_strdup("a program, a script or an input differs");
}
