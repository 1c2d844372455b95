// One run against another. `compare`, its gate and the report's History all show this, and
// docs/compare.md gives the rules.
#pragma once

#include "runner/compare/isa_diff.h"
#include "runner/results/ratios.h"

enum { COMPARED_METRICS = 1 << METRIC_CODE_BYTES | 1 << METRIC_STEPS | 1 << METRIC_TIME };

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
    RunMatch runs;
    MetricSet metrics;  // only these have ratios and means
    GPtrArray *cells;   // of CellChange
    GPtrArray *engines; // of EngineChange
    GPtrArray *setup;   // of SetupChange
    GPtrArray *isas;    // of IsaEdit
} Comparison;

// The runs and `isas` must outlive the comparison.
Comparison comparison_of(const StoredRun *before, const StoredRun *after, MetricSet metrics,
                         IsaCache *isas);
void comparison_clear(Comparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)

// Two of its parts alone, as new arrays.
GPtrArray *compare_cells(const RunMatch *runs, MetricSet metrics);
GPtrArray *compare_setups(const RunMatch *runs); // settings, hosts, engines and cases

// The cell's figure in one of the runs, or NaN.
double cell_change_figure(const CellChange *cell, Side side, Metric metric);

// A ratio as "+12.5%", with the digits that keep a small change from reading as none.
const char *summary_percent(const Ratio *ratio);

// Each of these gives a new list of sentences.
GPtrArray *summary_findings(const Comparison *comparison); // what moved, and what did not
GPtrArray *summary_gaps(const Comparison *comparison);     // what was not compared, and why
// The reasons why the later run may not pass, if it may rise by `limit` percent.
GPtrArray *gate_objections(const Comparison *comparison, double limit);
