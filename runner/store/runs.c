#include "runner/store/runs.h"

#include "runner/host/cpus.h"
#include "runner/store/store.h"
#include "support/text.h"

#include <string.h>
#include <unistd.h>

int64_t runs_find(Store *store, const char *text) {
    int64_t id = store_integer(store, "SELECT max(id) FROM runs", "");
    if (!id)
        store_refuse(store, ERROR_INPUT, "%s holds no runs", store_path(store));
    else if (!text || g_str_equal(text, "latest"))
        return id;
    else if (!g_ascii_string_to_signed(text, 10, 0, INT64_MAX, &id, NULL))
        store_refuse(store, ERROR_USAGE,
                     "a run is a number from 'vmduel runs' or 'latest', not '%s'", text);
    else if (store_integer(store, "SELECT 1 FROM runs WHERE id = ?", "i", id))
        return id;
    else
        store_refuse(store, ERROR_INPUT, "%s has no run %s; 'vmduel runs' lists them",
                     store_path(store), text);
    return 0;
}

RunRecord *runs_get(Store *store, int64_t id) {
    return store_select_one(store, run_type(), "SELECT * FROM runs WHERE id = ?", "i", id);
}

int64_t runs_add(Store *store, const RunRecord *run) {
    RunRecord copy = *run;
    copy.id = ABSENT;
    copy.note = "";
    return store_insert(store, &copy);
}

// A process's number with the moment it started, since numbers are used again. NULL if it is dead.
static const char *process_identity(long process) {
    enum { STATE = 0, START_TIME = 19 }; // counted from the end of the name; see proc(5)
    g_autofree char *text = host_read("/", record_format("proc/%ld/stat", process));
    const char *name_end = text ? strrchr(text, ')') : NULL;
    g_auto(GStrv) fields = g_strsplit(name_end ? name_end + 2 : "", " ", -1);
    if (g_strv_length(fields) <= START_TIME || g_str_equal(fields[STATE], "Z"))
        return NULL;
    return record_format("%ld:%s", process, fields[START_TIME]);
}

bool runs_is_live(const HostRecord *host) {
    const char *now = host->owner ? process_identity(strtol(host->owner, NULL, 10)) : NULL;
    return now && g_str_equal(now, host->owner) && g_strcmp0(host->name, g_get_host_name()) == 0;
}

void runs_take_over(Store *store, HostRecord *host) {
    host->owner = process_identity(getpid());
    store_insert(store, host);
}

void runs_set_note(Store *store, int64_t run, const char *note) {
    store_execute(store, "UPDATE runs SET note = ? WHERE id = ?", "si", record_text(note), run);
}

void runs_add_note(Store *store, int64_t run, const char *note) {
    static const char separator[] = "; ";
    g_autoptr(RunRecord) stored = runs_get(store, run);
    if (!stored || !note || !*note)
        return;
    g_autoptr(GString) joined = g_string_new(stored->note);
    g_auto(GStrv) known = g_strsplit(joined->str, separator, -1);
    g_auto(GStrv) parts = g_strsplit(record_text(note), separator, -1);
    bool is_first = !joined->len;
    for (char **part = parts; *part; part++) {
        if (!g_strv_contains((const char *const *)known, *part)) {
            g_string_append_printf(joined, "%s%s", is_first ? "" : separator, *part);
            is_first = false;
        }
    }
    runs_set_note(store, run, joined->str);
}

static const char *timestamp(void) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *text = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    return record_text(text);
}

// The shard joins the latest run of the same command, unless that has it already.
void runs_start(Store *store, const RunRecord *run, HostRecord *host) {
    int64_t open =
        store_integer(store,
                      "SELECT latest FROM (SELECT max(id) AS latest FROM runs"
                      "  WHERE command = ? AND version = ? AND shards = ?)"
                      " WHERE NOT EXISTS (SELECT 1 FROM hosts WHERE run = latest AND shard = ?)",
                      "ssii", run->command, run->version, run->shards, host->shard);
    g_autofree char *uuid = g_uuid_string_random();
    g_autofree char *current = g_get_current_dir();
    g_autofree char *folder = text_escape(current);
    host->run = open ? open : runs_add(store, run);
    host->uuid = record_text(uuid);
    host->started = timestamp();
    host->folder = record_text(folder);
    runs_add_note(store, host->run, run->note);
    runs_take_over(store, host);
}

void runs_finish(Store *store, HostRecord *host) {
    host->finished = timestamp();
    host->owner = NULL;
    store_insert(store, host);
}

bool runs_discard(Store *store, const HostRecord *host, bool keep_run) {
    for (RecordTypeGetter *const *type = schema_shard_types; *type; type++) {
        const char *sql =
            record_format("DELETE FROM %s WHERE run = ? AND shard = ?", (*type)()->table);
        store_execute(store, sql, "ii", host->run, host->shard);
    }
    if (keep_run || store_integer(store, "SELECT 1 FROM hosts WHERE run = ?", "i", host->run))
        return false;
    store_execute(store, "DELETE FROM runs WHERE id = ?", "i", host->run);
    return true;
}
