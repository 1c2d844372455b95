// What is said of a run as a whole: its means, who won, why it may be doubted, what each difference
// between its engines is worth, and where its curves cross.
#pragma once

#include "runner/results/ratios.h"

// The geometric mean over the workloads, which weigh the same; the cases of one share its weight.
// It is partial if it lacks a case that some engine finished.
Ratio mean_of(Pairing pairing);

// The mean over just the cases that have a ratio in `scope`. The pairing must have them all.
Ratio mean_within(Pairing pairing, Pairing scope);

// How the workloads of a mean differ among themselves.
typedef struct {
    int64_t workloads;
    // Those below and above the baseline; for a time, clearly so. ABSENT with too few trials.
    int64_t wins, losses;
    double least, most;
    Interval across; // with the workloads as the observations
} Spread;

// The mean must exist.
Spread spread_of(Pairing pairing);

// Who won, by how much and how surely, from measured times alone: the "verdict" of an export. A run
// without times is ranked by its steps, and says nothing of speed.
typedef struct {
    const char *headline, *detail, *scope; // the last two may be NULL
    GPtrArray *ranked, *unranked;          // the engines' labels; the fastest is first
} Ranking;

Ranking ranking_of(const StoredRun *run, const StoredEngine *baseline);

// From the least grave to the most.
typedef enum {
    GROUPS_UNTOLD, // there is one group or one engine, or there are no intervals
    GROUPS_AGREE,
    GROUPS_DIFFER_IN_MARGIN, // some two engines' ratio has intervals that do not overlap
    GROUPS_DIFFER_IN_ORDER,  // and it lies on both sides of 1
    GROUPS_DIFFER_IN_WINNER, // and each of the two is the fastest of a group
} Disagreement;

// Whether the run's groups of workloads tell the same story of its engines' times.
typedef struct {
    Disagreement kind;
    const char *sentence; // NULL with one group or one engine, or without times
} Agreement;

Agreement agreement_of(const StoredRun *run);
const char *disagreement_name(Disagreement kind); // "margin", "order", "winner" or NULL

// Reasons to distrust the run, as lists of sentences: the "doubts" of an export. The first has the
// cases in which ISAs at one optimiser level made different guest calls, loads or stores. The
// second has the shards that are missing, unfinished or unlike the others. The third has those two,
// in that order, and then every other reason.
GPtrArray *caveats_unfair(const StoredRun *run);
GPtrArray *caveats_incomplete(const StoredRun *run);
GPtrArray *caveats_all(const StoredRun *run);

// An ablation splits the distance between two engines into the effects of the factors that they
// differ in, as far as the run's other engines allow. These are the "routes" of an export.

// A bit for each factor: the machine, the dispatch, and so on.
typedef unsigned Factors;

// An option that only one of the two engines has, such as dispatch beside `native`, is part of the
// difference in machine.
Factors factors_between(const StoredEngine *engine, const StoredEngine *other);

// A new list of "machine", "dispatch" and so on.
GPtrArray *factors_names(Factors factors);

// A new list of engines for --on, from `engine` to `other`, each one factor from the one before.
GPtrArray *factors_separate(const StoredEngine *engine, const StoredEngine *other);

typedef struct {
    const StoredEngine *from, *to;
    GPtrArray *factors;  // their names
    Ratio time;          // over the cases of the whole route
    const char *command; // which would measure each factor alone; NULL if there is only one
} Leg;

typedef struct {
    GPtrArray *factors, *legs;
} Route;

Route ablation_route(const StoredRun *run, const StoredEngine *baseline,
                     const StoredEngine *engine);

// Of the curves of `vmduel breakeven`: the number of rows from which an evaluator is ahead of its
// rival.
typedef struct {
    double rows;     // NaN if there is none
    const char *gap; // why there is none though there is a rival, or NULL
} Breakeven;

// The formula can rule a break-even out. Measuring can only fail to reach it.
Breakeven breakeven_predicted(bool has_rival, double rows);
Breakeven breakeven_observed(bool has_rival, double rows);

// Whether the evaluator prepares according to the rows, so that it has no one cost of preparing.
bool breakeven_adapts(const char *evaluator);

// One evaluator on one expression, as "breakeven" in docs/export.md describes it.
typedef struct {
    int64_t nodes;
    const char *evaluator, *engine, *against; // the last two may be NULL
    double prepare_ns, row_ns;
    Breakeven predicted, observed;
} StoredCurve;

StoredCurve stored_curve_read(const CurveRecord *record);
