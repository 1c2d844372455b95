// A bench run, and its stages. Each stage takes up where the store says that it stands, and commits
// as it goes, so a resumed run takes the same path as a new one.
#pragma once

#include "runner/host/facts.h"
#include "runner/measure/job.h"
#include "runner/store/runs.h"

// What the run is to measure, and how.
typedef struct {
    const char *const *workloads; // as given, perhaps with "all"; none for the study's
    char **engines;
    const EngineSettings *settings;
    const char *input;  // a file, or NULL
    const char *events; // for perf, beside the default ones; or NULL
    bool quick;
    unsigned trials;     // 0: only count, with nothing timed or pinned
    unsigned executions; // 0: as many as fill a trial
    double pause, timeout;
    unsigned shard, shards;
    uint32_t seed;
    int cpu;
} BenchConfig;

// The last engine of a timed run is the control: the first one again, to measure the noise.
typedef struct {
    Engine *engine;
    EngineRecord *record;
    GArray *layouts; // that its trials take in turn; the seed decides them, so a resumed run agrees
} BenchEngine;

// Reads --on, or for NULL the engines that vms/defaults.ini names for `command`.
bool bench_read_engines(const char *list, const char *command, BenchConfig *config, GError **error);

// Builds all of the engine's layouts for a subject, so that no trial has to call the C compiler.
bool bench_build_layouts(const BenchEngine *engine, const Subject *subject, GError **error);

typedef struct {
    CaseRecord *record;
    const char *label; // "maze/large"
    Subject *subject;
    GBytes *expected; // NULL until the reference engine has given it
    Reply *reference; // that engine's, once it has been needed
    Reply *staged;    // the module for the peers, likewise
    json_t *picture;  // or NULL
    GPtrArray *cells; // of Cell, by engine
} BenchCase;

// Events that fit the processor's counters together, so that none has to be multiplexed.
typedef struct {
    const char *events; // a list for perf
    GPtrArray *names;   // of the counts that it is to give
} EventPass;

typedef struct {
    GPtrArray *passes;    // of EventPass
    CounterAccess access; // to the default events
    GPtrArray *notes;     // of sentences, on events that are not counted as they were asked for
} EventSchedule;

// `events`, which may be NULL, come on top of the default ones. It is an error if perf refuses
// one of them. SIGPIPE must be ignored. The schedule lives until the process ends.
bool event_schedule_make(EventSchedule *schedule, int cpu, bool with_defaults, const char *events,
                         GError **error);

// A process makes one run, so this and all that it holds live until the process ends.
typedef struct {
    BenchConfig config;
    Store *store;
    HostRecord *host; // of the shard that this process measures
    EventSchedule events;
    GPtrArray *engines, *cases; // of BenchEngine, and of this shard's BenchCase
    const char *content;        // the hash of the engines and of every shard's cases, once loaded
    GPtrArray *skipped;         // of sentences, on the workloads that the run goes on without
    bool has_refusal;           // whether one of those is itself at fault
} Bench;

// One case on one engine.
typedef struct {
    const Bench *bench;
    BenchCase *which;
    const BenchEngine *engine;
    CellRecord *record;
} Cell;

bool cell_is_open(const Cell *cell); // neither finished nor failed

// Only PASS_TIME heeds the round.
Job cell_job(const Cell *cell, Pass pass, unsigned round);

// Marks the cell as failed, and says so.
void cell_fail(const Cell *cell, const char *failure);

// Gives whether the reply is good, and fails the cell if it is not.
bool cell_accept(const Cell *cell, const Reply *reply);

// Makes ready what a peer's jobs need, or fails its cell. Other cells need nothing.
bool staging_prepare(const Cell *cell, GError **error);

// Holds a good reply to PASS_CHECK against the right output, and fails the reply if they differ.
bool oracle_check(const Cell *cell, Reply *reply, GError **error);

// The passes under perf, which follow a cell's timed rounds and set its `counters`. If perf fails
// the cell keeps its timings, and the shard gets a note.
bool event_passes_run(const Cell *cell, GError **error);
double event_passes_cost(const Cell *cell); // the nanoseconds that they are expected to take

// The stages, in their order.

// Loads the engines and the cases of these Workloads. All Lua runs here, before anything is timed.
bool bench_load(Bench *bench, GPtrArray *workloads, GError **error);

// Stores what was loaded or, if the shard has that already, checks that it is the same. Gives each
// case its cells.
bool bench_record(const Bench *bench, GError **error);

// Stores with the shard, and prints, which workloads were skipped and why.
bool bench_note_skipped(const Bench *bench, GError **error);

// Stores with the shard, and prints, which events cannot be counted as they were asked for.
bool bench_note_event_gaps(const Bench *bench, GError **error);

// The untimed passes: builds the VMs, checks each output, counts, and sizes the trials. A run that
// has no trials does them on every core.
bool bench_check(const Bench *bench, GError **error);

// The timed rounds, then perf's events.
bool bench_time(const Bench *bench, GError **error);

bool bench_finish(const Bench *bench, GError **error);

// Checks the CPU that the user asked for, or chooses one if `*cpu` is negative. `resumed` is the
// shard, or NULL for a new one; it must stay on its kind of core.
bool placement_choose_cpu(int *cpu, const HostRecord *resumed, unsigned shard, GError **error);

// Pins this process to that CPU, for a command that measures by itself.
bool placement_pin(int cpu, GError **error);

// Finds the shard to resume among the runs with this command, or among all for NULL, and with the
// configuration's shard unless that is 0. An unfinished one comes first, and this process then owns
// it. It becomes the bench's `host`, and `*run` its run; both stay NULL if there is none.
bool placement_resume(Bench *bench, const char *command, RunRecord **run, GError **error);
