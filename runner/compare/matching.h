// Which cell of an earlier run stands for which of a later one, and what of theirs can be compared.
#pragma once

#include "runner/results/metrics.h"

typedef enum { BEFORE = 0, AFTER = 1, SIDES } Side;

// One case, or one engine, in two runs. It is NULL on the side of a run that lacks it.
//
// The names are the later run's. What only the earlier run has is marked with that run's number if
// its name has gone to something else.
typedef struct {
    StoredCase *side[SIDES];
    const char *workload, *name, *label;
} CaseMatch;

typedef struct {
    StoredEngine *side[SIDES];
    const char *name;
} EngineMatch;

// Equal contents go together whatever their names. What is left goes by its file or its label, as
// one thing before and after an edit. Nothing goes by its order.
//
// A list has the later run's in its order, and then those that only the earlier has. Like all that
// is worked out from two runs, it belongs to the later one.
GPtrArray *match_cases(const StoredRun *before, const StoredRun *after);
GPtrArray *match_engines(const StoredRun *before, const StoredRun *after);

#define IN_BOTH(match) ((match)->side[BEFORE] && (match)->side[AFTER])

// Whether the case is in both runs, with another program.
bool match_is_edited(const CaseMatch *cases);

// Why the figures of a case in both runs do not measure the same work, such as "another input"; or
// NULL.
const char *match_obstacle(const CaseMatch *cases, Metric metric);
