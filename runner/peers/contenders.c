#include "runner/peers/contenders.h"

#include "runner/cli/terminal.h"
#include "runner/measure/timing.h"
#include "support/shuffle.h"
#include "vms/engine/layouts.h"

#include <math.h>

// The contenders on one case.
typedef struct {
    const GPtrArray *contenders;
    const BenchConfig *config;
    Workload *workload;
    const WorkloadCase *which;
    const Subject *subject;
    GBytes *expected; // until it is known, the next engine to run sets it
    Trap trap;        // of the latest warm-up on one of our engines
    WasmProgram *wasm;
} Contest;

// Warms up with one execution, as the peers do, and then times `count`.
static bool time_engine(Contest *contest, const Engine *engine, unsigned layout, double *times,
                        unsigned count, GError **error) {
    g_auto(Harness) harness = {0};
    bool has_run = harness_open(&harness, engine, contest->subject, layout, error) &&
                   harness_execute(&harness, &(Timing){0}, error);
    contest->trap = harness.trap;
    if (!has_run)
        return false;
    if (!contest->expected)
        contest->expected = g_bytes_ref(harness.output);
    if (!g_bytes_equal(harness.output, contest->expected))
        return FAIL(error, "wrong output");
    return timing_repeat(harness_execute, &harness, &(Repetitions){.most = count, .times = times},
                         error);
}

static bool time_lua(const Contest *contest, double *time, GError **error) {
    *time = NAN;
    if (!contest->workload->has_expect)
        return true;
    uint64_t nanoseconds = 0;
    g_autoptr(GBytes) output = workload_expect(contest->workload, contest->which,
                                               contest->subject->input, &nanoseconds, error);
    *time = (double)nanoseconds;
    return output != NULL;
}

static bool time_peer(Contest *contest, const Contender *peer, double *times, GError **error) {
    if (!contest->wasm)
        contest->wasm =
            wasm_build(contest->subject, contest->expected, contest->config->executions, error);
    return contest->wasm &&
           wasm_time(contest->wasm, (const char *const *)peer->command, times, error);
}

static bool take_turn(Contest *contest, const Contender *contender, unsigned round,
                      GError **error) {
    const BenchEngine *ours = contender->engine;
    if (!ours && !contender->command)
        return time_lua(contest, &contender->times[round], error);
    unsigned count = contest->config->executions;
    g_autofree double *times = g_new(double, count);
    if (ours ? !time_engine(contest, ours->engine, layouts_of_round(ours->layouts, round), times,
                            count, error)
             : !time_peer(contest, contender, times, error))
        return false;
    contender->times[round] = statistics_median(times, count);
    return true;
}

static bool blame(const Contest *contest, const char *contender, GError **error) {
    g_prefix_error(error, "%s on %s: ", contest->workload->name, contender);
    return false;
}

static bool find_expected(Contest *contest, GError **error) {
    if (contest->workload->has_expect) {
        contest->expected = workload_expect(contest->workload, contest->which,
                                            contest->subject->input, NULL, error);
        return contest->expected != NULL;
    }
    g_autofree char *name = subject_reference(contest->subject);
    g_autoptr(Engine) reference = engine_new(name, NULL, error);
    if (reference && time_engine(contest, reference, 0, NULL, 0, error))
        return true;
    if (contest->trap != TRAP_STACK)
        return blame(contest, name, error);

    // Each engine has a stack of its own depth, so our first may end well where that one cannot.
    g_clear_error(error);
    const Contender *first = contest->contenders->pdata[0];
    for (unsigned i = 1; !first->engine; i++)
        first = contest->contenders->pdata[i];
    if (!time_engine(contest, first->engine->engine, 0, NULL, 0, error))
        return blame(contest, first->name, error);
    terminal_warning("%s: the reference engine, %s, overflows its stack, so the outputs are "
                     "checked only against that of %s",
                     contest->workload->name, name, first->name);
    return true;
}

static bool run_rounds(Contest *contest, GError **error) {
    const GPtrArray *contenders = contest->contenders;
    EACH (Contender, contender, contenders) // first, so that no C compiler runs between two turns
        if (contender->engine && !bench_build_layouts(contender->engine, contest->subject, error))
            return blame(contest, contender->name, error);
    for (unsigned round = 0; round < contest->config->trials; round++) {
        g_autofree unsigned *order = SHUFFLE_ORDER(contenders->len, contest->config->seed, round);
        for (unsigned turn = 0; turn < contenders->len; turn++) {
            const Contender *contender = contenders->pdata[order[turn]];
            if (!take_turn(contest, contender, round, error))
                return blame(contest, contender->name, error);
        }
    }
    return true;
}

bool contenders_time(const GPtrArray *contenders, const BenchConfig *config, Workload *workload,
                     const WorkloadCase *which, GBytes *input, GError **error) {
    g_autoptr(Subject) subject = subject_new(workload, which, input, error);
    if (!subject)
        return false;
    terminal_warn_of(subject->module);
    Contest contest = {contenders, config, workload, which, .subject = subject};
    bool finished = find_expected(&contest, error) && run_rounds(&contest, error);
    g_clear_pointer(&contest.wasm, wasm_free);
    g_clear_pointer(&contest.expected, g_bytes_unref);
    return finished;
}
