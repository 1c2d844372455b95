#include "runner/store/experiment.h"

#include "runner/records/identity.h"

static const char *stored_hash(const RunRecord *run) {
    return field_text(run->settings, "experiment");
}

static char *experiment_hash(const RunRecord *run, const char *content) {
    json_t *settings = json_copy(run->settings);
    json_object_del(settings, "experiment");
    json_object_del(settings, "events");   // a host drops those that it cannot count
    json_object_del(settings, "training"); // names; the mined rows are in the content
    g_autoptr(json_t) all = json_pack("{ss so ss sI}", "content", content, "settings", settings,
                                      "version", run->version, "shards", (json_int_t)run->shards);
    g_autofree char *text = json_dumps(all, JSON_SORT_KEYS);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

void experiment_settle(Store *store, HostRecord *host, const char *content) {
    g_autoptr(RunRecord) run = runs_get(store, host->run);
    bool is_resumed = store_integer(store, "SELECT 1 FROM engines WHERE run = ? AND shard = ?",
                                    "ii", host->run, host->shard);
    if (!run || run->shards == 1 || is_resumed)
        return;
    g_autofree char *hash = experiment_hash(run, content);
    if (g_strcmp0(stored_hash(run), hash) == 0)
        return;
    // The first shard to load claims its run for its experiment.
    bool is_claimed = stored_hash(run) ||
                      store_integer(store, "SELECT 1 FROM engines WHERE run = ?", "i", run->id);
    json_object_set_new(run->settings, "experiment", json_string(hash));
    int64_t partners =
        store_integer(store,
                      "SELECT latest FROM (SELECT max(id) AS latest FROM runs"
                      "  WHERE json_extract(settings, '$.experiment') = ?)"
                      " WHERE NOT EXISTS (SELECT 1 FROM hosts WHERE run = latest AND shard = ?)",
                      "si", hash, host->shard);
    if (!partners && !is_claimed) {
        store_insert(store, run);
        return;
    }
    int64_t home = partners ? partners : runs_add(store, run);
    if (runs_discard(store, host, false))
        runs_add_note(store, home, run->note);
    host->run = home;
    store_insert(store, host);
}

static void shard_free(void *data) {
    Shard *shard = data;
    record_free(shard->host);
    record_free(shard->run);
    g_ptr_array_unref(shard->engines);
    g_free(shard);
}

GPtrArray *experiment_list_shards(Store *store) {
    g_autoptr(GPtrArray) hosts =
        store_select(store, host_type(), "SELECT * FROM hosts ORDER BY run, shard", "");
    GPtrArray *shards = g_ptr_array_new_with_free_func(shard_free);
    EACH (HostRecord, host, hosts) {
        Shard shard = {store, host, runs_get(store, host->run), NULL};
        if (!shard.run)
            continue;
        hosts->pdata[host_index] = NULL;
        shard.engines =
            store_select(store, engine_type(),
                         "SELECT * FROM engines WHERE run = ? AND shard = ? ORDER BY engine_id",
                         "ii", host->run, host->shard);
        g_ptr_array_add(shards, g_memdup2(&shard, sizeof shard));
    }
    return shards;
}

static const char *find_difference(const Shard *a, const Shard *b) {
    if (!g_str_equal(a->run->version, b->run->version))
        return "the version of vmduel differs";
    if (a->engines->len != b->engines->len)
        return "one was stopped before it had loaded its engines";
    EACH (EngineRecord, engine, a->engines) {
        const char *what =
            identity_difference(IDENTITY_ENGINE, engine, b->engines->pdata[engine_index]);
        if (what)
            return record_format("the %s of %s differs", what, engine->name);
    }
    bool has_same_hash = g_strcmp0(stored_hash(a->run), stored_hash(b->run)) == 0;
    return has_same_hash ? NULL : "a program, a script or an input differs";
}

// Shards that were stored without a hash are known by their command and their engines.
bool experiment_is_same(const Shard *a, const Shard *b) {
    return a->run->shards == b->run->shards &&
           (stored_hash(a->run) || g_str_equal(a->run->command, b->run->command)) &&
           !find_difference(a, b);
}

const char *experiment_difference(const Shard *a, const Shard *b) {
    bool is_alike =
        a->run->shards == b->run->shards && g_str_equal(a->run->command, b->run->command);
    return is_alike ? find_difference(a, b) : NULL;
}
