// Where a run is measured, and which stored run an interrupted one goes on with.
#include "runner/bench/bench.h"
#include "runner/host/cpus.h"
#include "runner/version.h"

#include <inttypes.h>

bool placement_choose_cpu(int *cpu, const HostRecord *resumed, unsigned shard, GError **error) {
    cpu_set_t allowed = cpus_allowed();
    g_autofree char *list = cpus_format(&allowed);
    const char *kind = resumed ? resumed->core_kind : NULL;
    if (*cpu >= 0 && !CPU_ISSET(*cpu, &allowed))
        return FAIL(error, "cannot pin to CPU %d: this process may use only %s", *cpu, list);
    if (*cpu < 0 && resumed && CPU_ISSET(resumed->cpu, &allowed))
        *cpu = (int)resumed->cpu;
    if (*cpu < 0)
        *cpu = cpus_choose("/", &allowed, kind, shard - 1);
    if (*cpu >= 0 && (!kind || g_str_equal(kind, cpus_kind("/", *cpu))))
        return true;
    if (!kind)
        return FAIL(error, "cannot find a CPU to pin to");
    return FAIL(error,
                "run %" PRId64 " began on a core of the kind '%s', and cannot resume on another",
                resumed->run, kind);
}

bool placement_pin(int cpu, GError **error) {
    return placement_choose_cpu(&cpu, NULL, 1, error) && cpus_pin(cpu, error);
}

static bool check_resumable(Store *store, const HostRecord *host, GError **error) {
    g_autoptr(RunRecord) run = runs_get(store, host->run);
    if (runs_is_live(host))
        return FAIL(error, "run %" PRId64 " is still going, in process %ld", host->run,
                    strtol(host->owner, NULL, 10));
    if (g_strcmp0(host->name, g_get_host_name()) != 0 ||
        g_strcmp0(host->processor, facts_processor("/")) != 0)
        return FAIL(error,
                    "run %" PRId64 " began on %s (%s); times from two hosts are never pooled, so "
                    "resume it there",
                    host->run, host->name, host->processor);
    return !run || g_str_equal(run->version, VMDUEL_VERSION) ||
           FAIL(error, "run %" PRId64 " was begun by vmduel %s, and only that can resume it",
                run->id, run->version);
}

// The unfinished shards come first. If none of them can be resumed, the first one's obstacle is the
// error; only if there are none is a finished one given.
static HostRecord *pick_shard(Store *store, GPtrArray *candidates) {
    GError *obstacle = NULL;
    EACH (HostRecord, host, candidates) {
        if (host->finished && !obstacle)
            return g_ptr_array_steal_index(candidates, host_index);
        if (!host->finished && check_resumable(store, host, obstacle ? NULL : &obstacle)) {
            g_clear_error(&obstacle);
            runs_take_over(store, host);
            return g_ptr_array_steal_index(candidates, host_index);
        }
    }
    if (obstacle)
        store_fail(store, obstacle);
    return NULL;
}

// Options that match no run are more likely a slip than a wish to start afresh.
static void refuse_other_command(Store *store, const char *command) {
    g_autoptr(HostRecord) host = store_select_one(
        store, host_type(),
        "SELECT hosts.* FROM hosts JOIN runs ON id = run"
        " WHERE kind = 'bench' AND finished IS NULL AND command != ? ORDER BY run DESC",
        "s", command);
    g_autoptr(RunRecord) run = host && !runs_is_live(host) ? runs_get(store, host->run) : NULL;
    if (run)
        store_refuse(store, ERROR_USAGE,
                     "the incomplete run %" PRId64 " is '%s'; give --resume those "
                     "workloads and options, or none",
                     run->id, run->command);
}

bool placement_resume(Bench *bench, const char *command, RunRecord **run, GError **error) {
    Store *store = bench->store;
    store_begin(store, STORE_WRITE);
    g_autoptr(GPtrArray) candidates =
        store_select(store, host_type(),
                     "SELECT hosts.* FROM hosts JOIN runs ON id = run"
                     " WHERE kind = 'bench' AND command = coalesce(?1, command)"
                     "  AND (?2 = 0 OR (shard = ?2 AND shards = ?3))"
                     " ORDER BY finished IS NOT NULL, run DESC, shard",
                     "sii", command, (int64_t)bench->config.shard, (int64_t)bench->config.shards);
    bench->host = pick_shard(store, candidates);
    if (bench->host)
        *run = runs_get(store, bench->host->run);
    else
        refuse_other_command(store, command);
    return store_end(store, error);
}
