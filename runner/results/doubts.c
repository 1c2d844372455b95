#include "runner/results/doubts.h"

#include "compiler/front/front.h"
#include "runner/measure/describe.h"
#include "runner/results/ratios.h"
#include "support/paths.h"
#include "vms/engine/defaults.h"

#include <inttypes.h>
#include <math.h>

#define HIGH_NOISE 0.03
#define MUCH_OFF_CPU 0.02

#define ADD_DOUBT(doubts, ...) json_array_append_new(doubts, value_format(__VA_ARGS__))

static bool is_counted(const StoredCell *cell) {
    return cell->log_times && !isnan(field_number(cell->row, "steps"));
}

// The first counted engine at the same optimiser level: perhaps `engine` itself.
static size_t first_peer(const StoredRun *run, size_t case_index, size_t engine) {
    const char *level = field_text(json_array_get(run->engines, engine), "level");
    size_t peer = 0;
    while (!is_counted(stored_run_cell(run, case_index, peer)) ||
           !field_is(json_array_get(run->engines, peer), "level", level))
        peer++;
    return peer;
}

static void check_case(const StoredRun *run, size_t case_index, json_t *unfair) {
    static const char *const shared_work[] = {"calls", "loads", "stores"};
    g_autofree char *label = stored_run_case_label(run, case_index);
    for (size_t engine = 0; engine < run->engine_count; engine++) {
        const StoredCell *cell = stored_run_cell(run, case_index, engine);
        if (!is_counted(cell))
            continue;
        size_t peer = first_peer(run, case_index, engine);
        for (size_t i = 0; i < G_N_ELEMENTS(shared_work); i++) {
            int64_t own = field_integer(cell->row, shared_work[i]);
            int64_t other =
                field_integer(stored_run_cell(run, case_index, peer)->row, shared_work[i]);
            if (own != other)
                ADD_DOUBT(unfair, "Unfair: on %s, %s made %" PRId64 " %s and %s made %" PRId64 ".",
                          label, stored_run_engine_name(run, engine), own, shared_work[i],
                          stored_run_engine_name(run, peer), other);
        }
    }
}

json_t *doubts_unfair(const StoredRun *run) {
    json_t *unfair = json_array();
    for (size_t i = 0; i < run->case_count; i++)
        check_case(run, i, unfair);
    return unfair;
}

json_t *doubts_incomplete(const StoredRun *run) {
    json_t *doubts = json_array();
    g_autoptr(json_t) missing = stored_run_missing_shards(run);
    g_autofree char *numbers = values_join(missing, ", ");
    int64_t shards = field_integer(run->row, "shards");
    if (*numbers)
        ADD_DOUBT(doubts, "Missing shard%s %s of %" PRId64 "; 'vmduel merge' joins them.",
                  json_array_size(missing) > 1 ? "s" : "", numbers, shards);
    FOR_EACH (host, run->hosts) {
        if (field_text(host, "finished"))
            continue;
        g_autofree char *what =
            shards > 1 ? g_strdup_printf("Shard %" PRId64, field_integer(host, "shard"))
                       : g_strdup("The run");
        ADD_DOUBT(doubts, "%s is incomplete%s.", what,
                  field_is(run->row, "kind", "bench") ? "; 'vmduel bench --resume' finishes it"
                                                      : "");
    }
    if (run->engines_differ)
        ADD_DOUBT(doubts, "The shards did not all have the same ISA descriptions and compiler.");
    return doubts;
}

static void doubt_cells(const StoredRun *run, json_t *doubts) {
    size_t cells = run->case_count * run->engine_count;
    size_t failed = 0;
    double least_running = 1;
    for (size_t i = 0; i < cells; i++) {
        const StoredCell *cell = stored_run_cell(run, i / run->engine_count, i % run->engine_count);
        failed += metric_gap(METRIC_TIME, cell) == GAP_FAILED;
        const char *event = NULL;
        json_t *counter = NULL;
        json_object_foreach (json_object_get(cell->row, "counters"), event, counter)
            least_running = fmin(least_running, field_number(counter, "running"));
    }
    if (failed)
        ADD_DOUBT(doubts, "%zu of %zu cell%s failed; the means leave %s out.", failed, cells,
                  cells == 1 ? "" : "s", failed == 1 ? "it" : "them");
    if (least_running < 0.99)
        ADD_DOUBT(
            doubts,
            "Counters were multiplexed: some counted only %.0f%% of the time, and are scaled.",
            100 * least_running);
}

// An engine of the run stands in for the reference where that could not finish.
static void doubt_references(const StoredRun *run, json_t *doubts) {
    g_autofree char *reference = defaults_get("reference");
    FOR_EACH (row, run->cases) {
        const char *judge = field_text(row, "checked_against");
        g_autofree char *label = stored_run_case_label(run, row_index);
        if (judge && !g_str_equal(judge, "expect") && !g_str_equal(judge, reference))
            ADD_DOUBT(doubts, "The outputs of %s were checked only against %s.", label, judge);
    }
}

static void doubt_sharing(const StoredRun *run, json_t *doubts) {
    double sum = 0;
    double count = 0;
    for (size_t i = 0; i < run->case_count * run->engine_count; i++) {
        const StoredCell *cell = stored_run_cell(run, i / run->engine_count, i % run->engine_count);
        FOR_EACH (trial, cell->trials) {
            sum += field_number(trial, "off_cpu");
            count++;
        }
    }
    if (sum > MUCH_OFF_CPU * count)
        ADD_DOUBT(doubts, "Other work took the pinned CPU for %.0f%% of the measured time.",
                  100 * sum / count);
}

static bool is_shipped_training(const json_t *row) {
    g_autofree char *relative =
        g_strdup_printf("workloads/training/%s.vmc", field_text(row, "workload"));
    g_autofree char *path = paths_data(relative);
    g_autoptr(Module) program = vmc_load(path, NULL);
    if (!program)
        return false;
    return g_strcmp0(hash_of_program(program), field_text(row, "source_hash")) == 0;
}

static void doubt_shipped_training(const StoredRun *run, json_t *doubts) {
    g_autoptr(json_t) names = json_array();
    FOR_EACH (row, run->cases)
        if (is_shipped_training(row))
            json_array_append(names, json_object_get(row, "workload"));
    g_autofree char *list = values_join(names, ", ");
    if (*list)
        ADD_DOUBT(doubts, "The shipped training set includes %s; that flatters any fused engine.",
                  list);
}

static void doubt_settings(const StoredRun *run, json_t *doubts) {
    const json_t *settings = json_object_get(run->row, "settings");
    g_autofree char *training = values_join(json_object_get(settings, "training"), ", ");
    g_autoptr(json_t) noise = ratios_noise_floor(run);
    if (field_number(noise, "typical") > HIGH_NOISE)
        ADD_DOUBT(doubts, "Noise is high: %s differed from itself by %.1f%%, and at worst %.1f%%.",
                  field_text(noise, "engine"), 100 * field_number(noise, "typical"),
                  100 * field_number(noise, "worst"));
    if (*training)
        ADD_DOUBT(doubts,
                  "Fusions were mined on %s (--train), not on the shipped training set; that "
                  "flatters any result on those programs.",
                  training);
    else
        doubt_shipped_training(run, doubts);
    if (json_is_true(json_object_get(settings, "quick")))
        ADD_DOUBT(doubts, "This is a quick run, of small cases and few trials.");
    if (run->rounds == 1)
        ADD_DOUBT(doubts, "One trial gives no interval.");
}

// Hosts that share a problem share its sentence.
static void doubt_hosts(const StoredRun *run, json_t *doubts) {
    g_autoptr(json_t) sentences = json_object();
    FOR_EACH (host, run->hosts) {
        const char *no_counters = field_text(host, "no_counters");
        if (no_counters) {
            g_autofree char *sentence = g_strdup_printf(
                "No hardware counters: %s. Mispredictions are modelled, not measured.",
                no_counters);
            json_object_set_new(sentences, sentence, json_null());
        }
        FOR_EACH (fact, json_object_get(host, "facts")) {
            const char *problem = field_text(fact, "problem");
            if (!problem || field_is(fact, "name", "hardware counters"))
                continue;
            g_autofree char *sentence = g_strconcat(problem, ".", NULL);
            sentence[0] = g_ascii_toupper(sentence[0]);
            json_object_set_new(sentences, sentence, json_null());
        }
    }
    const char *sentence = NULL;
    json_t *unused = NULL;
    json_object_foreach (sentences, sentence, unused)
        json_array_append_new(doubts, json_string(sentence));
    FOR_EACH (host, run->hosts) {
        if (!field_is(host, "name", field_text(json_array_get(run->hosts, 0), "name"))) {
            ADD_DOUBT(doubts, "Workloads ran on different hosts: compare their ratios, not their "
                              "times.");
            return;
        }
    }
}

json_t *doubts_all(const StoredRun *run) {
    json_t *doubts = doubts_unfair(run);
    g_autoptr(json_t) gaps = doubts_incomplete(run);
    json_array_extend(doubts, gaps);
    doubt_cells(run, doubts);
    doubt_references(run, doubts);
    doubt_sharing(run, doubts);
    doubt_settings(run, doubts);
    doubt_hosts(run, doubts);
    return doubts;
}
