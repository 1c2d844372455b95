// What bench asks of a worker process, what it gets back, and both as bytes for the pipe between.
// A job carries its input and its program's main text, so a worker never runs Lua.
#pragma once

#include "runner/measure/identity.h"
#include "runner/measure/subject.h"

typedef enum {
    PASS_CHECK, // run: "time_ns", "reset_ns", "compile_ns", and the output
    PASS_COUNT, // run the instrumented VM: the counts as columns of `cells`, and the listing
    PASS_TIME,  // one trial: "compile_ns", "off_cpu", and "executions", an array of times
} Pass;

typedef struct {
    Pass pass;
    double timeout;           // seconds of processor time for one execution
    Hash description, source; // as they were when the run began
    Hash output;              // the right one; unused by PASS_CHECK
    // For PASS_TIME:
    int cpu;
    unsigned layout, executions, repeats;
    bool under_perf;
} JobOrders;

typedef struct {
    JobOrders orders;
    const char *engine;
    const EngineSettings *settings;
    const Subject *subject;
} Job;

GBytes *job_encode(const Job *job);

// The result lives until the process ends.
const Job *job_decode(GBytes *bytes, GError **error);

typedef struct {
    // "status" is "ok" or why the cell fails. A fault that is not the cell's is under "fatal".
    // A worker that died under perf, which would hide how, has its "wait_status" here.
    json_t *figures;
    GBytes *attachment; // never NULL
} Reply;

Reply *reply_new(json_t *figures, GBytes *attachment); // takes both; `attachment` may be NULL
void reply_free(Reply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reply, reply_free)

// Takes `status`.
Reply *reply_new_failure(json_t *status);
Reply *reply_new_fatal(const GError *cause);
bool reply_is_ok(const Reply *reply);

GBytes *reply_encode(const Reply *reply);
Reply *reply_decode(GBytes *bytes); // NULL if they were cut short

// Reads to the end, or writes everything, and closes the descriptor.
GBytes *pipe_receive(int descriptor);
bool pipe_send(int descriptor, GBytes *bytes);
