#include "vms/trace/trace.h"

#include "compiler/isa/encoding.h"

#include <signal.h>
#include <time.h>

enum { NOTES = 4096, SAMPLE_NANOSECONDS = 50 * 1000 };

typedef struct {
    VmProbe probe;
    Trace *trace;
    const uint8_t *code;
    unsigned grain;     // each point's offset is a multiple of 1 << grain
    uint32_t *point_at; // by offset >> grain
    Predictors *predictors;
    const TracePoint *last;
    unsigned exit; // by which it was left, if a point has said so
    volatile bool is_draining;
    uint32_t notes[NOTES];
} Follower;

static Follower *volatile sampled;

// The members' handlers are numbered on from the rows'. Gives the first number of each row's.
static uint32_t *number_members(const Isa *isa) {
    uint32_t *firsts = g_new(uint32_t, isa->row_count), next = isa->row_count;
    for (unsigned i = 0; i < isa->row_count; next += isa->rows[i++]->member_count)
        firsts[i] = next;
    return firsts;
}

Trace trace_of_bytecode(const Bytecode *bytecode, VmEntry *probe) {
    g_autofree uint32_t *first_members = number_members(bytecode->isa);
    Trace trace = {probe, g_bytes_new_static(bytecode->bytes, bytecode->size),
                   bytecode_start(bytecode) - bytecode->bytes,
                   .points = g_array_new(false, false, sizeof(TracePoint)),
                   .entries = bytecode->entries};
    for (uint32_t i = 0; i < bytecode->instruction_count; i++) {
        const Row *row = bytecode->instructions[i].row;
        TracePoint point = {bytecode->instructions[i].address * isa_unit_bytes(bytecode->isa), i,
                            row->index, row->role,
                            .branches = row->effect.control == CONTROL_BRANCH};
        point.more_steps = row_steps(row) - 1;
        if (point.more_steps) {
            const Row *parent = bytecode->isa->rows[row->index];
            unsigned choice = (unsigned)(row - parent->members);
            point.handler = (row->prefix ?: parent->owner ?: parent)->index;
            point.member = first_members[row->index] + choice - choice % parent->form_count +
                           (row->prefix ? parent->form_count - 1 : 0);
        }
        g_array_append_val(trace.points, point);
    }
    return trace;
}

void trace_clear(Trace *trace) {
    g_bytes_unref(trace->code);
    g_clear_pointer(&trace->points, g_array_unref);
}

static void index_points(Follower *follower) {
    const GArray *points = follower->trace->points;
    size_t size, offsets = 0;
    follower->code = g_bytes_get_data(follower->trace->code, &size);
    for (guint i = 0; i < points->len; i++)
        offsets |= g_array_index(points, TracePoint, i).offset;
    follower->grain = (unsigned)__builtin_ctzl(offsets | size);
    follower->point_at = g_new(uint32_t, size >> follower->grain);
    for (guint i = 0; i < points->len; i++)
        follower->point_at[g_array_index(points, TracePoint, i).offset >> follower->grain] = i;
}

static TracePoint *point_of(const Follower *follower, uint32_t note) {
    uint32_t index = follower->point_at[(note - VM_POINT(follower->code)) >> follower->grain];
    return &g_array_index(follower->trace->points, TracePoint, index);
}

static void count_misses(uint64_t *counts, unsigned missed) {
    for (Model model = 0; model < MODEL_COUNT; model++)
        counts[model] += missed >> model & 1;
}

// Shows the predictors what the processor would have seen between the last point and this one: each
// conditional branch up to the one that was taken, and then the indirect jump. A threaded handler
// has such a jump for each way out of it, so the handler and the exit together name the site. An
// escape's handler has only the jump to its members', which the VM does not note.
static void model_step(Follower *follower, TracePoint *point) {
    enum { EXITS = 16 };
    Predictors *predictors = follower->predictors;
    const TracePoint *last = follower->last;
    if (point->exit) {
        follower->exit = point->exit;
        return;
    }
    unsigned exit = follower->exit ? follower->exit
                                   : last && last->branches && point != last + 1 &&
                                         !follower->trace->tells_exits;
    uint32_t sites = last ? (last->member ?: last->handler) * EXITS : 0;
    for (unsigned branch = 1; last && branch <= (exit ? exit : last->branches); branch++)
        count_misses(follower->trace->branch_misses,
                     predictors_branch(predictors, sites + branch, branch == exit));
    uint32_t site = follower->trace->has_one_site || !last ? 0 : sites + exit + 1;
    count_misses(point->misses, predictors_dispatch(predictors, site, point->handler));
    if (point->member)
        count_misses(point->misses,
                     predictors_dispatch(predictors, point->handler * EXITS + 1, point->member));
    follower->last = point;
    follower->exit = 0;
}

static void drain(VmProbe *probe) {
    Follower *follower = (Follower *)probe;
    follower->is_draining = true;
    for (const uint32_t *note = follower->notes, *end = probe->next; note < end; note++) {
        TracePoint *point = point_of(follower, *note);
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
        point_of(follower, follower->probe.next[-1])->samples++;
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
    index_points(follower);
    follower->predictors = trace->models ? predictors_new() : NULL;
    timer_t timer;
    bool is_sampling = trace->samples && start_sampling(follower, &timer);
    Trap trap = sandbox_run(
        sandbox, vm_call,
        &(VmCall){trace->vm, follower->code + trace->entry, &follower->probe, trace->entries});
    if (is_sampling) {
        timer_delete(timer);
        sampled = NULL;
    }
    drain(&follower->probe);
    predictors_free(follower->predictors);
    g_free(follower->point_at);
    return trap;
}
