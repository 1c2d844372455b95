#include "vms/trace/trace.h"

#include "compiler/isa/encoding.h"

#include <signal.h>
#include <time.h>

enum { NOTES = 1 << 16, SAMPLE_NANOSECONDS = 50 * 1000 };

// Finds the point that a note stands for.
typedef struct {
    const uint8_t *code;
    TracePoint *points;
    uint32_t *point_at; // by offset >> grain
    unsigned grain;     // each point's offset is a multiple of 1 << grain
} Map;

typedef struct {
    const TracePoint *last; // NULL before the first dispatch
    unsigned exit;          // by which it was left, if a point has said so
} Position;

typedef struct {
    VmProbe probe;
    Trace *trace;
    Map map;
    Predictors *predictors;
    Position position;
    bool has_timer;
    timer_t timer;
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

static Map map_points(const Trace *trace) {
    size_t size, offsets = 0;
    Map map = {g_bytes_get_data(trace->code, &size), .points = (TracePoint *)trace->points->data};
    for (guint i = 0; i < trace->points->len; i++)
        offsets |= map.points[i].offset;
    map.grain = (unsigned)__builtin_ctzl(offsets | size);
    map.point_at = g_new(uint32_t, size >> map.grain);
    for (guint i = 0; i < trace->points->len; i++)
        map.point_at[map.points[i].offset >> map.grain] = i;
    return map;
}

static TracePoint *point_of(Map map, uint32_t note) {
    return &map.points[map.point_at[(note - VM_POINT(map.code)) >> map.grain]];
}

static void count_misses(uint64_t *counts, unsigned missed) {
    for (Model model = 0; model < MODEL_COUNT; model++)
        counts[model] += missed >> model & 1;
}

// Shows the predictors what the processor would have seen between the last point and this one: each
// conditional branch up to the one that was taken, and then the indirect jump. A threaded handler
// has such a jump for each way out of it, so the handler and the exit together name the site. An
// escape's handler has only the jump to its members', which the VM does not note.
static Position model_step(Trace *trace, Predictors *predictors, Position position,
                           TracePoint *point) {
    enum { EXITS = 16 };
    const TracePoint *last = position.last;
    if (point->exit)
        return (Position){last, point->exit};
    uint32_t site = 0;
    if (last) {
        uint32_t sites = (last->member ?: last->handler) * EXITS;
        unsigned exit = position.exit;
        if (last->branches || exit) {
            exit = exit ?: point != last + 1 && !trace->tells_exits;
            for (unsigned branch = 1; branch <= (exit ?: last->branches); branch++)
                count_misses(trace->branch_misses,
                             predictors_branch(predictors, sites + branch, branch == exit));
        }
        site = trace->has_one_site ? 0 : sites + exit + 1;
    }
    count_misses(point->misses, predictors_dispatch(predictors, site, point->handler));
    if (point->member)
        count_misses(point->misses,
                     predictors_dispatch(predictors, point->handler * EXITS + 1, point->member));
    return (Position){point, 0};
}

static void start_timer(const Follower *follower, long first_nanoseconds) {
    timer_settime(follower->timer, 0,
                  &(struct itimerspec){{0, SAMPLE_NANOSECONDS}, {0, first_nanoseconds}}, NULL);
}

static void follow(Follower *follower) {
    Map map = follower->map;
    Position position = follower->position;
    for (const uint32_t *note = follower->notes, *end = follower->probe.next; note < end; note++) {
        TracePoint *point = point_of(map, *note);
        point->visits++;
        if (follower->predictors)
            position = model_step(follower->trace, follower->predictors, position, point);
    }
    follower->position = position;
}

// Most of the time is spent here, where a sample would be dropped. So the timer stands still.
static void drain(VmProbe *probe) {
    Follower *follower = (Follower *)probe;
    struct itimerspec left;
    follower->is_draining = true;
    bool is_paused = follower->has_timer &&
                     timer_settime(follower->timer, 0, &(struct itimerspec){0}, &left) == 0;
    follow(follower);
    probe->next = follower->notes;
    follower->is_draining = false;
    if (is_paused)
        start_timer(follower, left.it_value.tv_nsec ?: SAMPLE_NANOSECONDS);
}

static void take_sample(int signal G_GNUC_UNUSED) {
    Follower *follower = sampled;
    if (follower && !follower->is_draining && follower->probe.next > follower->notes)
        point_of(follower->map, follower->probe.next[-1])->samples++;
}

// The processor-time clocks tick too slowly for a run of a few milliseconds.
static void start_sampling(Follower *follower) {
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = take_sample, .sa_flags = SA_RESTART},
              NULL);
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGPROF};
    follower->has_timer = timer_create(CLOCK_MONOTONIC, &event, &follower->timer) == 0;
    if (!follower->has_timer)
        return;
    sampled = follower;
    start_timer(follower, SAMPLE_NANOSECONDS);
}

Trap trace_run(Trace *trace, Sandbox *sandbox) {
    g_autofree Follower *follower = g_new0(Follower, 1);
    follower->probe = (VmProbe){follower->notes, follower->notes + NOTES, drain};
    follower->trace = trace;
    follower->map = map_points(trace);
    follower->predictors = trace->models ? predictors_new() : NULL;
    if (trace->samples)
        start_sampling(follower);
    Trap trap = sandbox_run(
        sandbox, vm_call,
        &(VmCall){trace->vm, follower->map.code + trace->entry, &follower->probe, trace->entries});
    if (follower->has_timer) {
        timer_delete(follower->timer);
        sampled = NULL;
    }
    follow(follower);
    predictors_free(follower->predictors);
    g_free(follower->map.point_at);
    return trap;
}
