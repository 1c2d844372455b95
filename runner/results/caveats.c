// The reasons to distrust a run.
#include "runner/measure/describe.h"
#include "runner/results/analysis.h"
#include "support/paths.h"
#include "vms/engine/defaults.h"
#include "vms/program/program.h"

#include <inttypes.h>
#include <math.h>

#define HIGH_NOISE 0.03
#define MUCH_OFF_CPU 0.02

static bool is_counted(const StoredCell *cell) {
    return cell->record->counts.steps != ABSENT;
}

// The first counted cell of the case at the same optimiser level: perhaps `cell` itself.
static const StoredCell *first_peer(const StoredCell *cell) {
    EACH (StoredCell, peer, cell->which->cells)
        if (is_counted(peer) && peer->engine->record.level == cell->engine->record.level)
            return peer;
    return cell;
}

static void compare_work(GPtrArray *unfair, const StoredCell *cell, const StoredCell *peer,
                         const char *work, int64_t own, int64_t other) {
    if (own != other)
        PROSE_ADD(unfair, "Unfair: on %s, %s made %" PRId64 " %s and %s made %" PRId64 ".",
                  cell->name.case_label, cell->name.engine, own, work, peer->name.engine, other);
}

GPtrArray *caveats_unfair(const StoredRun *run) {
    GPtrArray *unfair = KEPT_LIST(run, NULL);
    EACH (StoredCell, cell, run->cells) {
        if (!is_counted(cell))
            continue;
        const StoredCell *peer = first_peer(cell);
        const Counts *own = &cell->record->counts;
        const Counts *other = &peer->record->counts;
        compare_work(unfair, cell, peer, "calls", own->calls, other->calls);
        compare_work(unfair, cell, peer, "loads", own->loads, other->loads);
        compare_work(unfair, cell, peer, "stores", own->stores, other->stores);
    }
    return unfair;
}

GPtrArray *caveats_incomplete(const StoredRun *run) {
    GPtrArray *caveats = KEPT_LIST(run, NULL);
    int64_t shards = run->record->shards;
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    for (int64_t shard = 1; shard <= shards; shard++)
        if (!stored_run_host(run, shard))
            PROSE_ADD(missing, "%" PRId64, shard);
    if (missing->len)
        PROSE_ADD(caveats, "Missing shard%s %s of %" PRId64 "; 'vmduel merge' joins them.",
                  PLURAL(missing->len), prose_join(missing, ", "), shards);
    EACH (HostRecord, host, run->hosts)
        if (!host->finished)
            PROSE_ADD(caveats, "%s is incomplete%s.",
                      shards > 1 ? record_format("Shard %" PRId64, host->shard) : "The run",
                      stored_run_is_bench(run) ? "; 'vmduel bench --resume' finishes it" : "");
    if (run->engines_differ)
        PROSE_ADD(caveats, "The shards did not all have the same ISA descriptions and compiler.");
    return caveats;
}

static void check_cells(const StoredRun *run, GPtrArray *caveats) {
    unsigned failed = run->failures;
    if (failed)
        PROSE_ADD(caveats, "%u of %u cell%s failed; the means leave %s out.", failed,
                  run->cells->len, PLURAL(run->cells->len), failed == 1 ? "it" : "them");
    double least_running = 1;
    EACH (StoredCell, cell, run->cells)
        EACH (EventCount, event, cell->events)
            least_running = fmin(least_running, event->running);
    if (least_running < 0.99)
        PROSE_ADD(
            caveats,
            "Counters were multiplexed: some counted only %.0f%% of the time, and are scaled.",
            100 * least_running);
}

// An engine of the run stands in for the reference where that could not finish.
static void check_references(const StoredRun *run, GPtrArray *caveats) {
    g_autofree char *reference = defaults_get("reference");
    g_autofree char *wasm_reference = defaults_get("wasm_reference");
    EACH (StoredCase, which, run->cases) {
        const char *judge = which->record.checked_against;
        const char *const sound[] = {"expect", reference, wasm_reference, NULL};
        if (judge && !g_strv_contains(sound, judge))
            PROSE_ADD(caveats, "The outputs of %s were checked only against %s.", which->label,
                      judge);
    }
}

static void check_noise(const StoredRun *run, GPtrArray *caveats) {
    double off_cpu = 0;
    double trials = 0;
    EACH (StoredCell, cell, run->cells)
        EACH (TrialRecord, trial, cell->trials) {
            off_cpu += trial->off_cpu;
            trials++;
        }
    if (off_cpu > MUCH_OFF_CPU * trials)
        PROSE_ADD(caveats, "Other work took the pinned CPU for %.0f%% of the measured time.",
                  100 * off_cpu / trials);
    if (run->noise.typical > HIGH_NOISE)
        PROSE_ADD(caveats, "Noise is high: %s differed from itself by %.1f%%, and at worst %.1f%%.",
                  run->noise.engine, 100 * run->noise.typical, 100 * run->noise.worst);
}

static bool is_program(const CaseRecord *record, const char *folder, const char *suffix) {
    g_autofree char *path = paths_data(record_format("%s/%s%s", folder, record->workload, suffix));
    g_autoptr(Module) module = g_file_test(path, G_FILE_TEST_EXISTS)
                                   ? program_load(&(ProgramRecipe){.path = path}, NULL, NULL)
                                   : NULL;
    return module && hash_of_program(module) == record->source_hash;
}

static bool is_trained_on(const StoredRun *run, const char *set) {
    EACH (StoredEngine, engine, run->engines)
        if (engine->record.training && g_str_has_prefix(engine->record.training, set))
            return true;
    return false;
}

static bool is_shipped_training(const StoredRun *run, const CaseRecord *record) {
    return is_program(record, TRAINING_VMC_FOLDER, ".vmc") ||
           (is_trained_on(run, TRAINING_MIXED_NAME) && is_program(record, C_PROGRAMS_FOLDER, ".c"));
}

static void check_settings(const StoredRun *run, GPtrArray *caveats) {
    g_autofree char *training =
        values_join(json_object_get(run->record->settings, "training"), ", ");
    g_autoptr(GPtrArray) trained_on = g_ptr_array_new();
    EACH (StoredCase, which, run->cases)
        if (!*training && is_shipped_training(run, &which->record))
            prose_add_once(trained_on, which->record.workload);
    if (*training)
        PROSE_ADD(caveats,
                  "Fusions were mined on %s (--train), not on the shipped training set; that "
                  "flatters any result on those programs.",
                  training);
    if (trained_on->len)
        PROSE_ADD(caveats, "The shipped training set includes %s; that flatters any fused engine.",
                  prose_join(trained_on, ", "));
    if (is_trained_on(run, TRAINING_FALLBACK_NAME))
        PROSE_ADD(caveats, "Fusions were mined on VMC programs only, since those in C could not be "
                           "compiled; that understates what fusion does for WebAssembly.");
    if (json_is_true(json_object_get(run->record->settings, "quick")))
        PROSE_ADD(caveats, "This is a quick run, of small cases%s.",
                  run->rounds ? " and few trials" : "");
    if (run->rounds == 1)
        PROSE_ADD(caveats, "One trial gives no interval.");
}

// Hosts that share a problem share its sentence.
static void check_hosts(const StoredRun *run, GPtrArray *caveats) {
    bool hosts_differ = false;
    EACH (HostRecord, host, run->hosts) {
        hosts_differ |= host->name != run->first_host->name;
        if (host->no_counters)
            prose_add_once(caveats, record_format("No hardware counters: %s. Mispredictions are "
                                                  "modelled, not measured.",
                                                  host->no_counters));
        FOR_EACH (fact, host->facts) {
            const char *problem = field_text(fact, "problem");
            if (problem && *problem && !field_is(fact, "name", "hardware counters"))
                prose_add_once(caveats,
                               record_format("%c%s.", g_ascii_toupper(*problem), problem + 1));
        }
    }
    if (hosts_differ && run->rounds)
        PROSE_ADD(caveats,
                  "Workloads ran on different hosts: compare their ratios, not their times.");
}

GPtrArray *caveats_all(const StoredRun *run) {
    GPtrArray *caveats = caveats_unfair(run);
    g_ptr_array_extend(caveats, caveats_incomplete(run), NULL, NULL);
    check_cells(run, caveats);
    check_references(run, caveats);
    check_noise(run, caveats);
    check_settings(run, caveats);
    check_hosts(run, caveats);
    return caveats;
}
