#include "runner/measure/timing.h"

#include "runner/measure/perf.h"

#include <math.h>
#include <signal.h>
#include <sys/time.h>

// A tool that throttles a process may suspend every execution.
enum { MOST_ATTEMPTS = 3 };

uint64_t clock_thread_nanoseconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

Trap timing_run(const Executable *executable, Sandbox *sandbox, uint64_t (*clock)(void),
                uint64_t *nanoseconds) {
    uint64_t start = clock();
    Trap trap = executable_run(executable, sandbox);
    *nanoseconds = clock() - start;
    return trap;
}

bool timing_repeat(Execute *execute, void *context, Repetitions *repetitions, GError **error) {
    Timing *shortest = &repetitions->shortest;
    *shortest = (Timing){UINT64_MAX, UINT64_MAX};
    uint64_t budget = repetitions->budget_ns ? repetitions->budget_ns : UINT64_MAX, spent = 0;
    for (unsigned i = 0; i < repetitions->most && spent < budget; i++) {
        Timing timing;
        if (!execute(context, &timing, error))
            return false;
        if (repetitions->times)
            repetitions->times[i] = (double)timing.run_ns;
        shortest->run_ns = MIN(shortest->run_ns, timing.run_ns);
        shortest->prepare_ns = MIN(shortest->prepare_ns, timing.prepare_ns);
        spent += timing.run_ns + timing.prepare_ns;
    }
    return true;
}

bool harness_open(Harness *harness, const Engine *engine, const Subject *subject, unsigned layout,
                  GError **error) {
    CompileOptions options = subject_compile_options(subject, layout);
    options.is_untimed = harness->is_untimed;
    return (harness->executable = engine_compile(engine, subject->module, &options, error)) &&
           (harness->sandbox = subject_sandbox(subject, engine, error));
}

void harness_clear(Harness *harness) {
    g_clear_pointer(&harness->output, g_bytes_unref);
    g_clear_pointer(&harness->peer, peer_process_free);
    g_clear_pointer(&harness->sandbox, sandbox_free);
    g_clear_pointer(&harness->executable, executable_free);
}

void harness_set_alarm(double seconds) {
    struct itimerval timer = {
        .it_value = {.tv_sec = (time_t)seconds, .tv_usec = lround(floor(fmod(seconds, 1) * 1e6))}};
    setitimer(ITIMER_PROF, &timer, NULL);
}

static bool keep_output(Harness *harness, const void *bytes, size_t size, GError **error) {
    if (!harness->output)
        harness->output = g_bytes_new(bytes, size);
    g_autoptr(GBytes) output = g_bytes_new_static(bytes, size);
    return g_bytes_equal(output, harness->output) || FAIL(error, OUTPUT_CHANGED);
}

bool harness_check(Harness *harness, GError **error) {
    if (harness->trap != TRAP_NONE) {
        g_autofree char *end = sandbox_describe(harness->sandbox, harness->trap);
        return FAIL(error, "%s%s", harness->trap == TRAP_EXIT ? "" : TRAPPED, end);
    }
    size_t size = 0;
    const uint8_t *bytes = sandbox_output(harness->sandbox, &size);
    return keep_output(harness, bytes, size, error);
}

// Whether the process was suspended, as by Ctrl-Z, since the last call. A blocked SIGCONT still
// lets it go on, and then stays pending.
static bool was_suspended(void) {
    sigset_t resumption;
    sigemptyset(&resumption);
    sigaddset(&resumption, SIGCONT);
    sigprocmask(SIG_BLOCK, &resumption, NULL);
    return sigtimedwait(&resumption, NULL, &(struct timespec){0}) == SIGCONT;
}

static bool switch_counters(const Harness *harness, bool on, GError **error) {
    return !harness->counts_events || perf_switch(on) ||
           FAIL(error, "error: perf stopped answering");
}

// The order of these steps matters. The wall clock, whose time is the result, is innermost, so that
// it sees none of the system calls of the others. perf's counters come next, for the same reason.
static bool attempt_here(Harness *harness, uint64_t *run_ns, uint64_t *cpu_ns, GError **error) {
    executable_reset(harness->executable, harness->sandbox);
    harness_set_alarm(harness->timeout);
    uint64_t cpu_start = clock_thread_nanoseconds();
    bool is_counted = switch_counters(harness, true, error);
    harness->trap = timing_run(harness->executable, harness->sandbox, clock_nanoseconds, run_ns);
    is_counted = is_counted && switch_counters(harness, false, error);
    *cpu_ns = clock_thread_nanoseconds() - cpu_start;
    harness_set_alarm(0);
    return is_counted && harness_check(harness, error);
}

// The same steps, but the peer reads the wall clock, and resets itself after the execution.
static bool attempt_on_peer(Harness *harness, uint64_t *run_ns, uint64_t *cpu_ns, GError **error) {
    uint64_t cpu_start = peer_process_cpu_nanoseconds(harness->peer);
    if (!switch_counters(harness, true, error) ||
        !peer_process_execute(harness->peer, run_ns, error) ||
        !switch_counters(harness, false, error))
        return false;
    *cpu_ns = peer_process_cpu_nanoseconds(harness->peer) - cpu_start;
    g_autoptr(GBytes) output = peer_process_collect(harness->peer, error);
    return output &&
           keep_output(harness, g_bytes_get_data(output, NULL), g_bytes_get_size(output), error);
}

// An execution that was suspended is done again, unless it is for the counters, which stood still.
bool harness_execute(void *context, Timing *timing, GError **error) {
    Harness *harness = context;
    uint64_t start = clock_nanoseconds(), cpu_ns = 0;
    int attempts = 0;
    bool is_first = !harness->output;
    was_suspended();
    do {
        if (!(harness->peer ? attempt_on_peer : attempt_here)(harness, &timing->run_ns, &cpu_ns,
                                                              error))
            return false;
    } while (was_suspended() && !harness->counts_events && ++attempts < MOST_ATTEMPTS);
    harness->cpu_ns += cpu_ns;
    if (is_first)
        harness->first_ns = timing->run_ns;
    timing->prepare_ns = MAX(clock_nanoseconds() - start, timing->run_ns) - timing->run_ns;
    return true;
}
