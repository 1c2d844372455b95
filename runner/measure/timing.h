// The one timing loop, and the harness that runs a subject in it.
#pragma once

#include "runner/measure/subject.h"
#include "vms/peer/process.h"

// This thread's processor time, where clock_nanoseconds() gives the time on the wall.
uint64_t clock_thread_nanoseconds(void);

// Runs the executable once, in a sandbox that is ready. The clock sees the execution alone.
Trap timing_run(const Executable *executable, Sandbox *sandbox, uint64_t (*clock)(void),
                uint64_t *nanoseconds);

// The time of one execution, and that of all else that it needed, such as a reset or compiling.
typedef struct {
    uint64_t run_ns, prepare_ns;
} Timing;

typedef struct {
    unsigned most;      // repetitions
    uint64_t budget_ns; // no repetition starts once this much is spent; 0 for no limit
    double *times;      // gets each repetition's run_ns, unless it is NULL
    Timing shortest;    // gets the least of each part, since interference only ever adds time
} Repetitions;

// Calls `execute`, which does the work once and times it, until a limit is reached or it fails.
typedef bool Execute(void *context, Timing *timing, GError **error);
bool timing_repeat(Execute *execute, void *context, Repetitions *repetitions, GError **error);

// A subject, compiled for an engine, with its sandbox; or else a peer that runs it. It starts as
// zeros.
typedef struct {
    Executable *executable;
    Sandbox *sandbox;
    PeerProcess *peer;
    double timeout;     // the seconds that an execution may take; see harness_set_alarm
    bool counts_events; // whether to switch perf's counters on for each execution
    GBytes *output;     // of the first execution
    Trap trap;          // of the latest
    uint64_t cpu_ns;    // of all so far
    uint64_t first_ns;  // the time of the first execution
    bool is_untimed;    // as CompileOptions has it
} Harness;

bool harness_open(Harness *harness, const Engine *engine, const Subject *subject, unsigned layout,
                  GError **error);
void harness_clear(Harness *harness);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Harness, harness_clear)

// An Execute whose context is a Harness: it resets the sandbox, runs, and calls harness_check.
bool harness_execute(void *context, Timing *timing, GError **error);

// Fails if the latest execution trapped, exited with a status other than 0, or gave another output
// than the first.
#define TRAPPED "trap: "
#define OUTPUT_CHANGED "wrong output: it changed between executions"
bool harness_check(Harness *harness, GError **error);

// Ends the process with SIGPROF after so many seconds of processor time, which stands still while
// the process is suspended. Zero calls that off.
void harness_set_alarm(double seconds);
