// What bench asks of a worker process, what it gets back, and both as bytes for the pipe between.
// A job carries its input and its program's main text or binary, so a worker never runs Lua and
// never compiles a program's C.
#pragma once

#include "runner/measure/subject.h"
#include "runner/records/types.h"

typedef enum {
    PASS_CHECK, // run, and give the output with a first idea of the time
    PASS_COUNT, // run the instrumented VM, and give the counts with the listing
    PASS_TIME,  // one trial
    PASS_STAGE, // run, and give the module that the peers are to run
} Pass;

typedef struct {
    Pass pass;
    const char *engine;
    const EngineSettings *settings;
    const Subject *subject;
    double timeout;                             // seconds of processor time for one execution
    const char *description_hash, *source_hash; // as they were when the run began
    const char *output_hash;                    // of the right output; NULL if any will do
    GBytes *staged;                             // that module, for a peer; else NULL
    uint64_t launch_ns;                         // job_launch sets it
    // For PASS_TIME:
    int cpu;
    unsigned layout, executions, repeats;
    bool under_perf;
} Job;

GBytes *job_encode(const Job *job);

// The result lives until the process ends.
const Job *job_decode(GBytes *bytes, GError **error);

// What a worker found. Whatever its pass does not give is null.
// clang-format off: it would join the line of the counts to the next
#define FIGURES_COLUMNS(X)                                                                         \
    X(failure, TEXT, INTERNAL, "")        /* why the cell fails */                                 \
    X(fatal, TEXT, INTERNAL, "")          /* a fault that is not the cell's, and ends the run */   \
    X(wait_status, INTEGER, INTERNAL, "") /* of a worker that died under perf, which hides it */   \
    X(compile_ns, INTEGER, INTERNAL, "")                                                           \
    X(startup_ns, INTEGER, INTERNAL, "")                                                           \
    X(first_ns, INTEGER, INTERNAL, "")                                                             \
    X(time_ns, INTEGER, INTERNAL, "")     /* the shortest execution, or a trial's median */        \
    X(prepare_ns, INTEGER, INTERNAL, "")                                                          \
    X(off_cpu, REAL, INTERNAL, "")                                                                 \
    X(executions, JSON, INTERNAL, "")                                                              \
    X##_COUNTS                                                                                     \
    X(opcodes, JSON, INTERNAL, "")                                                                 \
    X(fusions, JSON, INTERNAL, "")
// clang-format on
DECLARE_RECORD(Figures, figures_type, FIGURES_COLUMNS)

typedef struct {
    Figures *figures;
    GBytes *attachment; // the output, the listing or the module, unless the job failed
    // For a job under perf:
    GPtrArray *events;     // of EventCount, summed over all timed executions; never NULL
    const char *complaint; // why perf itself failed, which is no fault of the cell; or NULL
} Reply;

Reply *reply_new(void);
void reply_free(Reply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reply, reply_free)

// Only the figures and the attachment travel.
GBytes *reply_encode(const Reply *reply);
bool reply_decode(GBytes *bytes, Reply *reply); // false if they were cut short

// Runs the job in a fresh process, under perf if there are `events`. A crash or a time-out is a
// failure of the cell like any other; an error should end the run. SIGPIPE must be ignored.
Reply *job_launch(const Job *job, const char *events, GError **error);

// Does the job in the worker. An execution that outlasts the time-out ends it with SIGPROF.
void job_perform(const Job *job, Reply *reply);
