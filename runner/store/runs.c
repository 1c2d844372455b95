#include "runner/store/runs.h"

#include "runner/store/schema.h"
#include "support/error.h"
#include "support/text.h"

#include <string.h>
#include <unistd.h>

static int64_t find_run(Store *store, const char *text, GError **error) {
    g_autoptr(json_t) latest = store_row(store, "SELECT max(id) AS id FROM runs", "");
    int64_t id = field_integer(latest, "id");
    if (!id)
        return FAIL(error, "%s holds no runs", store_path(store));
    if (!text || g_str_equal(text, "latest"))
        return id;
    if (!g_ascii_string_to_signed(text, 10, 0, INT64_MAX, &id, NULL)) {
        g_set_error(error, VMDUEL_ERROR, ERROR_USAGE,
                    "a run is a number from 'vmduel runs' or 'latest', not '%s'", text);
        return 0;
    }
    g_autoptr(json_t) row = store_row(store, "SELECT id FROM runs WHERE id = ?", "i", id);
    return row ? id
               : FAIL(error, "%s has no run %s; 'vmduel runs' lists them", store_path(store), text);
}

int64_t runs_find(Store *store, const char *text) {
    GError *error = NULL;
    int64_t id = find_run(store, text, &error);
    if (error)
        store_fail(store, error);
    return id;
}

int64_t runs_add(Store *store, const json_t *run) {
    g_autoptr(json_t) row = fields_copy(json_pack("{ss}", "note", ""), run,
                                        "kind version command arguments settings baseline shards");
    return store_put(store, "runs", row);
}

// The latest run of the same command, unless it has this shard; else a new run.
static int64_t join_run(Store *store, const json_t *run, int64_t shard) {
    g_autoptr(json_t) open =
        store_row(store,
                  "SELECT latest FROM (SELECT max(id) AS latest FROM runs"
                  "  WHERE command = ? AND version = ? AND shards = ?)"
                  " WHERE NOT EXISTS (SELECT 1 FROM hosts WHERE run = latest AND shard = ?)",
                  "ssii", field_text(run, "command"), field_text(run, "version"),
                  field_integer(run, "shards"), shard);
    return field_integer(open, "latest") ? field_integer(open, "latest") : runs_add(store, run);
}

// A process's number with the moment it started, since numbers are used again. NULL if it is dead.
static char *process_identity(long process) {
    enum { STATE = 0, START_TIME = 19 }; // counted from the end of the name; see proc(5)
    g_autofree char *path = g_strdup_printf("/proc/%ld/stat", process);
    g_autofree char *text = NULL;
    const char *name_end = g_file_get_contents(path, &text, NULL, NULL) ? strrchr(text, ')') : NULL;
    g_auto(GStrv) fields = g_strsplit(name_end ? name_end + 2 : "", " ", -1);
    if (g_strv_length(fields) <= START_TIME || g_str_equal(fields[STATE], "Z"))
        return NULL;
    return g_strdup_printf("%ld:%s", process, fields[START_TIME]);
}

bool runs_is_live(const json_t *host) {
    const char *owner = field_text(host, "owner");
    g_autofree char *now = owner ? process_identity(strtol(owner, NULL, 10)) : NULL;
    return now && g_str_equal(now, owner) && field_is(host, "name", g_get_host_name());
}

void runs_take_over(Store *store, ShardKey key) {
    g_autofree char *owner = process_identity(getpid());
    store_execute(store, "UPDATE hosts SET owner = ? WHERE run = ? AND shard = ?", "sii", owner,
                  key.run, key.shard);
}

static char *timestamp(void) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    return g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
}

void runs_set_note(Store *store, int64_t run, const char *note) {
    g_autoptr(json_t) text = value_text(note);
    store_execute(store, "UPDATE runs SET note = ? WHERE id = ?", "ji", text, run);
}

void runs_add_note(Store *store, int64_t run, const char *note) {
    static const char separator[] = "; ";
    g_autoptr(json_t) row = store_row(store, "SELECT note FROM runs WHERE id = ?", "i", run);
    if (!row || !note || !*note)
        return;
    g_autoptr(GString) joined = g_string_new(field_text(row, "note"));
    g_autofree char *valid = text_valid(note);
    g_auto(GStrv) known = g_strsplit(joined->str, separator, -1);
    g_auto(GStrv) parts = g_strsplit(valid, separator, -1);
    bool is_first = !joined->len;
    for (char **part = parts; *part; part++) {
        if (!g_strv_contains((const char *const *)known, *part)) {
            g_string_append_printf(joined, "%s%s", is_first ? "" : separator, *part);
            is_first = false;
        }
    }
    runs_set_note(store, run, joined->str);
}

ShardKey runs_key(const json_t *row) {
    return (ShardKey){field_integer(row, "run"), field_integer(row, "shard")};
}

json_t *runs_new_row(ShardKey key) {
    return json_pack("{sI sI}", "run", (json_int_t)key.run, "shard", (json_int_t)key.shard);
}

ShardKey runs_start(Store *store, const json_t *run, int64_t shard, const json_t *host,
                    uint32_t seed) {
    ShardKey key = {join_run(store, run, shard), shard};
    runs_add_note(store, key.run, field_text(run, "note"));
    g_autofree char *uuid = g_uuid_string_random();
    g_autofree char *started = timestamp();
    g_autofree char *current = g_get_current_dir();
    g_autofree char *folder = text_escape(current);
    g_autoptr(json_t) row = runs_new_row(key);
    json_object_update(row, (json_t *)host);
    json_object_update_new(row, json_pack("{ss ss so sI}", "uuid", uuid, "started", started,
                                          "folder", value_text(folder), "seed", (json_int_t)seed));
    store_put(store, "hosts", row);
    runs_take_over(store, key);
    return key;
}

void runs_finish(Store *store, ShardKey key) {
    g_autofree char *finished = timestamp();
    store_execute(store, "UPDATE hosts SET finished = ?, owner = NULL WHERE run = ? AND shard = ?",
                  "sii", finished, key.run, key.shard);
}

bool runs_discard(Store *store, ShardKey key, bool keep_run) {
    for (const char *const *table = schema_shard_tables; *table; table++) {
        g_autofree char *sql =
            g_strdup_printf("DELETE FROM %s WHERE run = ? AND shard = ?", *table);
        store_execute(store, sql, "ii", key.run, key.shard);
    }
    g_autoptr(json_t) left = store_row(store, "SELECT run FROM hosts WHERE run = ?", "i", key.run);
    if (keep_run || left)
        return false;
    store_execute(store, "DELETE FROM runs WHERE id = ?", "i", key.run);
    return true;
}
