#include "vms/trace/trace.h"

#include "compiler/isa/encoding.h"

#include <signal.h>
#include <time.h>

enum { NOTES = 4096, SAMPLE_NANOSECONDS = 50 * 1000 };

typedef struct {
    VmProbe probe;
    Trace *trace;
    Predictors *predictors;
    const TracePoint *last;
    unsigned exit; // by which it was left, if a point has said so
    volatile bool is_draining;
    uint32_t notes[NOTES];
} Follower;

static Follower *volatile sampled;

Trace *trace_new(VmEntry *vm, GBytes *code, size_t alignment, uint32_t point_count) {
    const uint8_t *base = g_bytes_get_data(code, NULL);
    unsigned grain = (unsigned)__builtin_ctzl(alignment);
    Trace *trace = g_new(Trace, 1);
    *trace = (Trace){vm,
                     code,
                     base,
                     base,
                     grain,
                     .point_at = g_new(uint32_t, g_bytes_get_size(code) >> grain),
                     .points = g_new0(TracePoint, point_count),
                     .point_count = point_count};
    return trace;
}

void trace_set_point(Trace *trace, uint32_t index, size_t offset, TracePoint point) {
    trace->point_at[offset >> trace->grain] = index;
    trace->points[index] = point;
}

Trace *trace_of_bytecode(const Bytecode *bytecode, VmEntry *probe) {
    size_t unit = isa_unit_bytes(bytecode->isa);
    Trace *trace = trace_new(probe, g_bytes_new_static(bytecode->bytes, bytecode->size), unit,
                             bytecode->instruction_count);
    trace->entry = bytecode_start(bytecode);
    for (uint32_t i = 0; i < trace->point_count; i++) {
        const Row *row = bytecode->instructions[i].row;
        trace_set_point(trace, i, bytecode->instructions[i].address * unit,
                        (TracePoint){i, row->index, row->role,
                                     .branches = row->effect.control == CONTROL_BRANCH});
    }
    return trace;
}

void trace_free(Trace *trace) {
    if (!trace)
        return;
    g_bytes_unref(trace->code);
    g_free(trace->point_at);
    g_free(trace->points);
    g_free(trace);
}

static TracePoint *point_of(const Trace *trace, uint32_t note) {
    return &trace->points[trace->point_at[(note - (uint32_t)(uintptr_t)trace->base) >>
                                          trace->grain]];
}

static void count_misses(uint64_t *counts, unsigned missed) {
    for (Model model = 0; model < MODEL_COUNT; model++)
        counts[model] += missed >> model & 1;
}

// Shows the predictors what the processor would have seen between the last point and this one: each
// conditional branch up to the one that was taken, and then the indirect jump. A threaded handler
// has such a jump for each way out of it, so the handler and the exit together name the site.
static void model_step(Follower *follower, TracePoint *point) {
    enum { EXITS = 16 };
    const TracePoint *last = follower->last;
    if (point->exit) {
        follower->exit = point->exit;
        return;
    }
    unsigned exit = follower->exit ? follower->exit
                                   : last && last->branches && point != last + 1 &&
                                         !follower->trace->tells_exits;
    for (unsigned branch = 1; last && branch <= (exit ? exit : last->branches); branch++)
        count_misses(follower->trace->branch_misses,
                     predictors_branch(follower->predictors, last->handler * EXITS + branch,
                                       branch == exit));
    uint32_t site = follower->trace->has_one_site || !last ? 0 : last->handler * EXITS + exit + 1;
    count_misses(point->misses, predictors_dispatch(follower->predictors, site, point->handler));
    follower->last = point;
    follower->exit = 0;
}

static void drain(VmProbe *probe) {
    Follower *follower = (Follower *)probe;
    follower->is_draining = true;
    for (const uint32_t *note = follower->notes, *end = probe->next; note < end; note++) {
        TracePoint *point = point_of(follower->trace, *note);
        point->visits++;
        if (follower->predictors)
            model_step(follower, point);
    }
    probe->next = follower->notes;
    follower->is_draining = false;
}

static void take_sample(int signal G_GNUC_UNUSED) {
    Follower *follower = sampled;
    if (follower && !follower->is_draining && follower->probe.next > follower->notes)
        point_of(follower->trace, follower->probe.next[-1])->samples++;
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

Trap trace_run(Trace *trace, Sandbox *sandbox) {
    g_autofree Follower *follower = g_new0(Follower, 1);
    follower->probe = (VmProbe){follower->notes, follower->notes + NOTES, drain};
    follower->trace = trace;
    follower->predictors = trace->models ? predictors_new() : NULL;
    timer_t timer;
    bool is_sampling = trace->samples && start_sampling(follower, &timer);
    Trap trap = sandbox_run(sandbox, vm_call, &(VmCall){trace->vm, trace->entry, &follower->probe});
    if (is_sampling) {
        timer_delete(timer);
        sampled = NULL;
    }
    drain(&follower->probe);
    g_clear_pointer(&follower->predictors, predictors_free);
    return trap;
}
