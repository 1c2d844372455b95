#include "vms/trace.h"

#include "compiler/isa/encoding.h"

#include <signal.h>
#include <time.h>

enum { NOTES = 4096, SAMPLE_NANOSECONDS = 50 * 1000 };

typedef struct {
    VmProbe probe;
    Trace *trace;
    Predictors *predictors;
    const Stop *last;
    volatile bool is_draining;
    uint32_t notes[NOTES];
} Follower;

static Follower *volatile sampled;

Trace *trace_of_bytecode(const Bytecode *bytecode) {
    unsigned unit = isa_unit_bytes(bytecode->isa);
    Trace *trace = g_new(Trace, 1);
    *trace = (Trace){.code = bytecode->bytes,
                     .grain = (unsigned)__builtin_ctz(unit),
                     .stop_count = bytecode->instruction_count,
                     .has_one_site = true};
    trace->stop_at = g_new(uint32_t, bytecode->size >> trace->grain);
    trace->stops = g_new0(Stop, trace->stop_count);
    for (uint32_t i = 0; i < trace->stop_count; i++) {
        const BytecodeInstruction *instruction = &bytecode->instructions[i];
        trace->stop_at[instruction->address * unit >> trace->grain] = i;
        trace->stops[i].handler = instruction->row->index;
        trace->stops[i].branches = instruction->row->effect.control == CONTROL_BRANCH;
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

// A threaded handler that branches has two indirect jumps, one for each way out.
static void model_step(Follower *follower, Stop *stop) {
    const Stop *last = follower->last;
    bool taken = last && last->branches && stop != last + 1;
    if (last && last->branches)
        count_misses(follower->trace->branch_misses,
                     predictors_branch(follower->predictors, last->handler, taken));
    uint32_t site = follower->trace->has_one_site || !last ? 0 : 2 * last->handler + 1 + taken;
    count_misses(stop->misses, predictors_dispatch(follower->predictors, site, stop->handler));
    follower->last = stop;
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
