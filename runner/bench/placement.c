#include "runner/bench/placement.h"

#include "runner/cli/command.h"
#include "runner/host/cpus.h"
#include "runner/host/facts.h"
#include "runner/version.h"

#include <inttypes.h>

bool placement_choose_cpu(int *cpu, const json_t *resumed, unsigned shard, GError **error) {
    cpu_set_t allowed = cpus_allowed();
    g_autofree char *list = cpus_format(&allowed);
    const char *kind = field_text(resumed, "core_kind");
    if (*cpu >= 0 && !CPU_ISSET(*cpu, &allowed))
        return FAIL(error, "cannot pin to CPU %d: this process may use only %s", *cpu, list);
    if (*cpu < 0 && resumed && CPU_ISSET(field_integer(resumed, "cpu"), &allowed))
        *cpu = (int)field_integer(resumed, "cpu");
    if (*cpu < 0)
        *cpu = cpus_choose("/", &allowed, kind, shard - 1);
    if (*cpu >= 0 && (!kind || g_str_equal(kind, cpus_kind("/", *cpu))))
        return true;
    if (!kind)
        return FAIL(error, "cannot find a CPU to pin to");
    return FAIL(error,
                "run %" PRId64 " began on a core of the kind '%s', and cannot resume on another",
                field_integer(resumed, "run"), kind);
}

bool placement_pin(int cpu, GError **error) {
    return placement_choose_cpu(&cpu, NULL, 1, error) && cpus_pin(cpu, error);
}

static bool check_resumable(const json_t *shard, GError **error) {
    int64_t run = field_integer(shard, "run");
    g_autofree char *processor = facts_processor("/");
    if (runs_is_live(shard))
        return FAIL(error, "run %" PRId64 " is still going, in process %ld", run,
                    strtol(field_text(shard, "owner"), NULL, 10));
    if (!field_is(shard, "name", g_get_host_name()) || !field_is(shard, "processor", processor))
        return FAIL(error,
                    "run %" PRId64 " began on %s (%s); times from two hosts are never pooled, so "
                    "resume it there",
                    run, field_text(shard, "name"), field_text(shard, "processor"));
    return field_is(shard, "version", VMDUEL_VERSION) ||
           FAIL(error, "run %" PRId64 " was begun by vmduel %s, and only that can resume it", run,
                field_text(shard, "version"));
}

static json_t *pick_shard(Store *store, const json_t *candidates) {
    GError *obstacle = NULL;
    FOR_EACH (shard, candidates) {
        if (field_text(shard, "finished") && obstacle)
            break;
        if (field_text(shard, "finished"))
            return json_incref(shard);
        if (check_resumable(shard, obstacle ? NULL : &obstacle)) {
            g_clear_error(&obstacle);
            runs_take_over(store, runs_key(shard));
            return json_incref(shard);
        }
    }
    if (obstacle)
        store_fail(store, obstacle);
    return NULL;
}

// Options that match no run are more likely a slip than a wish to start afresh.
static void refuse_other_command(Store *store, const char *command) {
    g_autoptr(json_t) other =
        store_row(store,
                  "SELECT run, command, owner, name FROM hosts JOIN runs ON id = run"
                  " WHERE kind = 'bench' AND finished IS NULL AND command != ? ORDER BY run DESC",
                  "s", command);
    if (other && !runs_is_live(other))
        store_fail(store, g_error_new(VMDUEL_ERROR, ERROR_USAGE,
                                      "the incomplete run %" PRId64 " is '%s'; give --resume those "
                                      "workloads and options, or none",
                                      field_integer(other, "run"), field_text(other, "command")));
}

bool placement_resume(Store *store, const char *command, const Plan *plan, json_t **found,
                      GError **error) {
    store_begin(store, STORE_WRITE);
    g_autoptr(json_t) candidates = store_rows(
        store,
        "SELECT run, shard, shards, finished, owner, seed, folder, name, processor, cpu, core_kind,"
        "  no_counters, version, arguments FROM hosts JOIN runs ON id = run"
        " WHERE kind = 'bench' AND command = coalesce(?1, command)"
        "  AND (?2 = 0 OR (shard = ?2 AND shards = ?3))"
        " ORDER BY finished IS NOT NULL, run DESC, shard",
        "sii", command, (int64_t)plan->shard, (int64_t)plan->shards);
    *found = pick_shard(store, candidates);
    if (!*found)
        refuse_other_command(store, command);
    return store_end(store, error);
}
