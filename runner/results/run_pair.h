// Which cell of an earlier run stands for which of a later one, and what of theirs can be compared.
#pragma once

#include "runner/results/metrics.h"

#define NO_COUNTERPART SIZE_MAX

// A case, or an engine, by its index in each of two runs. One of them may be NO_COUNTERPART.
typedef struct {
    size_t before, after;
} Counterparts;

static inline bool counterparts_are_paired(Counterparts pair) {
    return pair.before != NO_COUNTERPART && pair.after != NO_COUNTERPART;
}

// Equal contents go together whatever their names. What is left goes by its file or its label, as
// one thing before and after an edit. Nothing goes by its order.
typedef struct {
    const StoredRun *before, *after;
    // Of Counterparts: the later run's, in its order, and then those that only the earlier has.
    GArray *cases, *engines;
} RunPair;

RunPair run_pair_of(const StoredRun *before, const StoredRun *after);
void run_pair_clear(RunPair *runs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunPair, run_pair_clear)

// The later run's names, as new JSON strings. What only the earlier run has is marked with that
// run's number if its name has gone to something else.
json_t *run_pair_workload(const RunPair *runs, Counterparts cases);
json_t *run_pair_case(const RunPair *runs, Counterparts cases);
json_t *run_pair_engine(const RunPair *runs, Counterparts engines);

// Why two counterparts' figures do not measure the same work, such as "another input"; or NULL.
const char *run_pair_obstacle(const RunPair *runs, Counterparts cases, Metric metric);
