#include "vms/trace/trace.h"

#include "compiler/isa/encoding.h"

#include <signal.h>
#include <time.h>

enum { NOTES = 4096, SAMPLE_NANOSECONDS = 50 * 1000 };

typedef struct {
    VmProbe probe;
    Trace *trace;
    Predictors *predictors;
    const Stop *last;
    unsigned exit; // by which it was left, if a stop has said so
    volatile bool is_draining;
    uint32_t notes[NOTES];
} Follower;

static Follower *volatile sampled;

Trace *trace_new(const uint8_t *code, size_t size, unsigned grain, uint32_t stop_count) {
    Trace *trace = g_new(Trace, 1);
    *trace = (Trace){.code = code,
                     .grain = grain,
                     .stop_at = g_new(uint32_t, size >> grain),
                     .stops = g_new0(Stop, stop_count),
                     .stop_count = stop_count};
    return trace;
}

void trace_set_stop(Trace *trace, uint32_t index, size_t offset, Stop stop) {
    trace->stop_at[offset >> trace->grain] = index;
    trace->stops[index] = stop;
}

Trace *trace_of_bytecode(const Bytecode *bytecode) {
    size_t unit = isa_unit_bytes(bytecode->isa);
    Trace *trace = trace_new(bytecode->bytes, bytecode->size, (unsigned)__builtin_ctzl(unit),
                             bytecode->instruction_count);
    for (uint32_t i = 0; i < trace->stop_count; i++) {
        const Row *row = bytecode->instructions[i].row;
        trace_set_stop(
            trace, i, bytecode->instructions[i].address * unit,
            (Stop){.handler = row->index, .branches = row->effect.control == CONTROL_BRANCH});
    }
    return trace;
}

void trace_free(Trace *trace) {
    if (!trace)
        return;
    g_free(trace->stop_at);
    g_free(trace->stops);
    g_free(trace);
}

static Stop *stop_of(const Trace *trace, uint32_t note) {
    return &trace->stops[trace->stop_at[(note - (uint32_t)(uintptr_t)trace->code) >> trace->grain]];
}

static void count_misses(uint64_t *counts, unsigned missed) {
    for (Model model = 0; model < MODEL_COUNT; model++)
        counts[model] += missed >> model & 1;
}

// A threaded handler has an indirect jump for each way out of it.
static void model_step(Follower *follower, Stop *stop) {
    enum { EXITS = 16 };
    const Stop *last = follower->last;
    if (stop->exit) {
        follower->exit = stop->exit;
        return;
    }
    unsigned exit = follower->exit ? follower->exit
                                   : last && last->branches && stop != last + 1 &&
                                         !follower->trace->tells_exits;
    for (unsigned branch = 1; last && branch <= (exit ? exit : last->branches); branch++)
        count_misses(follower->trace->branch_misses,
                     predictors_branch(follower->predictors, last->handler * EXITS + branch,
                                       branch == exit));
    uint32_t site = follower->trace->has_one_site || !last ? 0 : last->handler * EXITS + exit + 1;
    count_misses(stop->misses, predictors_dispatch(follower->predictors, site, stop->handler));
    follower->last = stop;
    follower->exit = 0;
}

static void drain(VmProbe *probe) {
    Follower *follower = (Follower *)probe;
    follower->is_draining = true;
    for (const uint32_t *note = follower->notes, *end = probe->next; note < end; note++) {
        Stop *stop = stop_of(follower->trace, *note);
        stop->visits++;
        if (follower->predictors)
            model_step(follower, stop);
    }
    probe->next = follower->notes;
    follower->is_draining = false;
}

static void take_sample(int signal G_GNUC_UNUSED) {
    Follower *follower = sampled;
    if (follower && !follower->is_draining && follower->probe.next > follower->notes)
        stop_of(follower->trace, follower->probe.next[-1])->samples++;
}

// The processor-time clocks tick too slowly for a run of a few milliseconds.
static bool start_sampling(Follower *follower, timer_t *timer) {
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = take_sample, .sa_flags = SA_RESTART},
              NULL);
    if (timer_create(CLOCK_MONOTONIC,
                     &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGPROF},
                     timer) != 0)
        return false;
    sampled = follower;
    struct timespec period = {0, SAMPLE_NANOSECONDS};
    timer_settime(*timer, 0, &(struct itimerspec){period, period}, NULL);
    return true;
}

Trap trace_run(Trace *trace, VmEntry *vm, const uint8_t *entry, Sandbox *sandbox) {
    g_autofree Follower *follower = g_new0(Follower, 1);
    follower->probe = (VmProbe){follower->notes, follower->notes + NOTES, drain};
    follower->trace = trace;
    follower->predictors = trace->models ? predictors_new() : NULL;
    timer_t timer;
    bool is_sampling = trace->samples && start_sampling(follower, &timer);
    Trap trap = sandbox_run(sandbox, vm_call, &(VmCall){vm, entry, &follower->probe});
    if (is_sampling) {
        timer_delete(timer);
        sampled = NULL;
    }
    drain(&follower->probe);
    g_clear_pointer(&follower->predictors, predictors_free);
    return trap;
}
