// `vmduel merge`: gathers other databases into one.
#include "runner/cli/output.h"
#include "runner/cli/terminal.h"
#include "runner/commands/commands.h"
#include "runner/results/analysis.h"
#include "runner/store/experiment.h"

#include <inttypes.h>

// Names the runs that look as if they had this one's missing shards, and says why they have not.
static void explain_gaps(Store *store, int64_t run) {
    g_autoptr(GPtrArray) shards = experiment_list_shards(store);
    const Shard *own = NULL;
    EACH (Shard, shard, shards)
        own = !own && shard->run->id == run ? shard : own;
    int64_t latest = run; // of the runs looked at; one shard of each is enough
    EACH (Shard, other, shards) {
        if (other->run->id == latest ||
            store_integer(store, "SELECT 1 FROM hosts WHERE run = ? AND shard = ?", "ii", run,
                          other->host->shard))
            continue;
        latest = other->run->id;
        const char *difference = own ? experiment_difference(own, other) : NULL;
        if (difference)
            terminal_note("run %" PRId64 " takes no shard from run %" PRId64 ", as %s", run, latest,
                          difference);
    }
}

static void describe_run(Store *store, const MergedRun *outcome) {
    g_autoptr(StoredRun) run = stored_run_load(store, outcome->run, LOAD_TIMES);
    int64_t id = run->record->id;
    printf("run %" PRId64 ": %u of %" PRId64 " shards, %u of them added now\n", id, run->hosts->len,
           run->record->shards, outcome->added);
    const GPtrArray *caveats = caveats_incomplete(run);
    EACH (char, caveat, caveats)
        terminal_warning("run %" PRId64 ": %s", id, caveat);
    if (run->hosts->len < run->record->shards)
        explain_gaps(store, id);
}

static ExitStatus run(char **operands, GError **error) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)store_close);
    for (; *operands; operands++) {
        Store *source = NULL;
        if (!output_check_journals(*operands, error) ||
            !(source = store_open(*operands, STORE_EXISTING, error)))
            return STATUS_FAILED;
        g_ptr_array_add(sources, source);
    }
    g_autoptr(Store) target = store_open(store_options_path(), STORE_CREATE, error);
    g_autoptr(GPtrArray) outcomes = target ? merge_stores(target, sources, error) : NULL;
    if (!outcomes)
        return STATUS_FAILED;
    store_begin(target, STORE_READ);
    EACH (MergedRun, outcome, outcomes)
        describe_run(target, outcome);
    return store_end(target, error) ? STATUS_DONE : STATUS_FAILED;
}

const Command merge_command = {
    .name = "merge",
    .operands = "DB...",
    .summary = "Copy the runs of other databases, joining shards into one run.",
    .examples = "  vmduel merge shard-*.db\n"
                "  vmduel merge laptop.db server.db --db all.db\n",
    .shared = SHARED_STORE,
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .run = run,
};
