// A run as it was read from the store: its records, linked into a matrix of cases and engines.
// Its text is interned, so two of its texts are equal just if they are the same pointer. Every list
// that is worked out from a run belongs to the run, and is freed with it.
#pragma once

#include "runner/results/prose.h"
#include "runner/store/store.h"

// Where an engine or a workload came from, which only the run's arguments tell.
typedef struct {
    const char *given;         // as it was typed
    const char *path;          // its file, from the root; or its name, if it is a shipped one
    const char *relative_path; // its file as typed, but in one spelling; NULL if that was absolute
} Provenance;

typedef struct {
    EngineRecord record; // whose name is the engine's label
    size_t index;        // among the run's engines
    Provenance provenance;
    const char *isa_text; // NULL without bytecode
    int64_t swept_value;  // ABSENT unless the run has a sweep
} StoredEngine;

// One engine of the command line, under --sweep.
typedef struct {
    const char *label;
    GPtrArray *points; // of StoredEngine, by rising value
} SweptCurve;

typedef struct {
    CaseRecord record;
    const char *label; // as messages name it: "maze/large"
    Provenance provenance;
    const HostRecord *host;
    const char *output_hash; // of the right output; NULL if no engine gave it
    bool is_finished;        // by any engine
    GPtrArray *cells;        // of StoredCell, by the engine's index
} StoredCase;

typedef enum { STATE_OK, STATE_INCOMPLETE, STATE_FAILED } CellState;

// What perf counted of one event, in one execution.
typedef struct {
    const char *name, *unit;
    double value;
    double running; // the share of the time for which it was counted
} EventCount;

typedef struct {
    CellName name;
    const StoredCase *which;
    const StoredEngine *engine;
    CellState state;
    CellRecord *record; // unless the cell is ok, all is null in it but the status
    GPtrArray *events;  // of EventCount
    GPtrArray *trials;  // of TrialRecord, by round
    double log_times[]; // one for each of the run's rounds, if the cell is ok
} StoredCell;

// How far the first engine's times are from its control's: 0.012 is 1.2%. If that is unknown, there
// is no engine, and the figures are 0.
typedef struct {
    const char *engine;
    double typical, worst;
} NoiseFloor;

typedef struct {
    RunRecord *record;
    const char *started, *finished; // the second is NULL until every shard has finished
    size_t rounds;                  // 0 if nothing was timed, as under --counts
    GPtrArray *hosts;               // of HostRecord, by shard
    const HostRecord *first_host;   // all null if there is none
    GPtrArray *engines;             // of StoredEngine, as the first shard has them
    StoredEngine control;         // the first engine again, to measure the noise; it is in no list
    const StoredEngine *baseline; // has no name if there are no engines
    bool engines_differ;          // between the shards
    GPtrArray *cases;             // of StoredCase
    GPtrArray *workloads;         // of Group, whose members are its cases
    GPtrArray *cells;             // of StoredCell, by case and then by engine
    GPtrArray *curves;            // of CurveRecord
    const char *swept;            // the option that --sweep varies, or NULL
    GPtrArray *swept_curves;      // of SweptCurve
    unsigned failures;            // among the cells
    NoiseFloor noise;

    // A run whose workloads are of several groups has a StoredRun for each in `groups`, with only
    // that group's cases, workloads and cells. Any other run has none, and neither of these texts.
    GPtrArray *groups;
    const char *group;  // the name of such a part
    const char *covers; // what a mean is over: "the real programs", or "A and B together"

    GPtrArray *lists; // all that it owns
} StoredRun;

typedef enum {
    LOAD_TIMES, // enough to compare sizes, steps and times
    LOAD_EVERYTHING,
} LoadDepth;

// Both read in the caller's transaction. If that has failed, the run is empty.
StoredRun *stored_run_load(Store *store, int64_t id, LoadDepth depth);
// Loads everything of the run that the user's text names, or of the latest for NULL.
// `baseline` names one of its engines, or is NULL for the run's own.
StoredRun *stored_run_find(Store *store, const char *text, const char *baseline);
void stored_run_free(StoredRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StoredRun, stored_run_free)

// Gives the list to the run, and returns it. KEPT_LIST makes a new one, which frees its elements
// with `destroy` unless that is NULL.
GPtrArray *stored_run_keep(const StoredRun *run, GPtrArray *list);
#define KEPT_LIST(run, destroy) stored_run_keep(run, g_ptr_array_new_with_free_func(destroy))

static inline StoredCell *cell_of(const StoredCase *which, const StoredEngine *engine) {
    return which->cells->pdata[engine->index];
}

// The count of the event with this name, or NULL.
const EventCount *cell_event(const StoredCell *cell, const char *name);

// NULL if the shard has not been merged in.
const HostRecord *stored_run_host(const StoredRun *run, int64_t shard);

static inline bool stored_run_is_bench(const StoredRun *run) {
    return g_strcmp0(run->record->kind, "bench") == 0;
}

// Sets the provenance of the run's engines and cases, as part of loading it.
void stored_run_recall_provenance(StoredRun *run);

// Then its sweep.
void stored_run_recall_sweep(StoredRun *run);

// Then its groups.
void stored_run_split(StoredRun *run);
