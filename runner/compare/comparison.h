// One run against another. `compare`, its gate and the report's History all show this, and
// docs/compare.md gives the rules.
#pragma once

#include "runner/compare/matching.h"
#include "runner/results/ratios.h"

enum { COMPARED_METRICS = 1 << METRIC_CODE_BYTES | 1 << METRIC_STEPS | 1 << METRIC_TIME };

// What an edit did to an ISA: a setting or a row that was added, removed or changed.
typedef struct {
    const char *change, *sort; // as in docs/compare.md
    const char *name;
    const char *side[SIDES]; // its definition; NULL where the ISA lacks it
} IsaLine;

GPtrArray *isa_diff(const IsaRecord *before, const IsaRecord *after); // a new array of IsaLine
const char *isa_diff_summary(const GPtrArray *lines);

// The index of the ISA's first mined row; those before it are the ones that its description lists.
size_t isa_first_mined_row(const IsaRecord *isa);

// Remembers ISAs and their differences for the next pair of runs. It reads in the caller's
// transaction.
typedef struct {
    Store *store;
    GData *known; // an ISA under its hash, and a difference under two
} IsaCache;

void isa_cache_clear(IsaCache *cache);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IsaCache, isa_cache_clear)

// Engines that differ only in their options share one edit.
typedef struct {
    GPtrArray *engines; // their labels
    const GPtrArray *lines;
} IsaEdit;

// An IsaEdit for each ISA that differs among the matched engines.
GPtrArray *isa_edits(const StoredRun *after, const GPtrArray *matches, IsaCache *cache);

// In both of these, a ratio is the later run's figure over the earlier one's.
typedef struct {
    CellName name;
    const CaseMatch *cases;
    const EngineMatch *engines;
    const StoredCell *side[SIDES]; // NULL where the run has no such cell
    Ratio ratios[METRIC_COUNT];
} CellChange;

typedef struct {
    const char *engine;
    Ratio means[METRIC_COUNT];
} EngineChange;

typedef struct {
    const char *what;
    const char *side[SIDES]; // NULL where the run lacks it
} SetupChange;

typedef struct {
    const StoredRun *side[SIDES];
    GPtrArray *case_matches, *engine_matches;
    MetricSet metrics;  // only these have ratios and means
    GPtrArray *cells;   // of CellChange
    GPtrArray *engines; // of EngineChange
    GPtrArray *setup;   // of SetupChange
    GPtrArray *isas;    // of IsaEdit
} Comparison;

// It lasts as long as the runs and `isas` do.
Comparison comparison_of(const StoredRun *before, const StoredRun *after, MetricSet metrics,
                         IsaCache *isas);

// Two of its parts, which need only the runs, their matches and the metrics.
GPtrArray *compare_cells(const Comparison *comparison);
GPtrArray *compare_setups(const Comparison *comparison); // settings, hosts, engines and cases

// A ratio as "+12.5%", with the digits that keep a small change from reading as none.
const char *summary_percent(const Ratio *ratio);

// Each of these gives a list of sentences.
GPtrArray *summary_findings(const Comparison *comparison); // what moved, and what did not
GPtrArray *summary_gaps(const Comparison *comparison);     // what was not compared, and why
// The reasons why the later run may not pass, if it may rise by `limit` percent.
GPtrArray *gate_objections(const Comparison *comparison, double limit);

// A trend is a Comparison of each of `runs`, oldest first, with the last of them. These have only
// the set-up, and the last run's cells with their times. The caller frees the array.
GPtrArray *trend_of(const GPtrArray *runs);
// Why the earlier run's figure is not plotted, or NULL. How the last run fared does not matter.
const char *trend_gap(const CellChange *cell, Metric metric);
// Sentences on all that is not plotted, which belong to `run`.
GPtrArray *trend_omissions(const StoredRun *run, const GPtrArray *trend, Metric metric);
