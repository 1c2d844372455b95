#include "runner/peers/race.h"

#include "runner/cli/terminal.h"
#include "runner/peers/wasm.h"
#include "runner/statistics/statistics.h"
#include "support/shuffle.h"
#include "vms/engine/defaults.h"
#include "vms/engine/layouts.h"

#include <math.h>

typedef struct {
    const RaceRules *rules;
    Workload *workload;
    const WorkloadCase *which;
    const Subject *subject;
    GBytes *expected; // until it is known, the next engine to run sets it
    Trap trap;        // of the latest execution on one of our engines
    WasmProgram *wasm;
} Race;

static bool check_output(Race *race, const Sandbox *sandbox, GError **error) {
    if (race->trap != TRAP_NONE)
        return FAIL(error, "trap: %s", trap_name(race->trap));
    size_t size;
    const uint8_t *bytes = sandbox_output(sandbox, &size);
    if (!race->expected)
        race->expected = g_bytes_new(bytes, size);
    g_autoptr(GBytes) output = g_bytes_new_static(bytes, size);
    return g_bytes_equal(output, race->expected) || FAIL(error, "wrong output");
}

// Warms up with one execution, as the peers do, and then times `count`.
static bool time_engine(Race *race, const Engine *engine, unsigned layout, double *times,
                        unsigned count, GError **error) {
    const Subject *subject = race->subject;
    CompileOptions options = {subject->memory_size, (int64_t)g_bytes_get_size(subject->input),
                              layout};
    SandboxOptions limits = {subject->memory_size, engine->guard, subject->input,
                             subject->output_limit};
    g_autoptr(Executable) executable = engine_compile(engine, subject->program, &options, error);
    g_autoptr(Sandbox) sandbox = executable ? sandbox_new(&limits, error) : NULL;
    if (!sandbox)
        return false;
    for (unsigned i = 0; i <= count; i++) {
        executable_reset(executable, sandbox);
        uint64_t start = clock_nanoseconds();
        race->trap = executable_run(executable, sandbox);
        if (i > 0)
            times[i - 1] = (double)(clock_nanoseconds() - start);
        if (!check_output(race, sandbox, error))
            return false;
    }
    return true;
}

static bool time_lua(const Race *race, double *time, GError **error) {
    *time = NAN;
    if (!workload_has_expect(race->workload))
        return true;
    uint64_t nanoseconds = 0;
    g_autoptr(GBytes) output =
        workload_expect(race->workload, race->which, race->subject->input, &nanoseconds, error);
    *time = (double)nanoseconds;
    return output != NULL;
}

static bool time_peer(Race *race, const Contender *peer, double *times, GError **error) {
    if (!race->wasm)
        race->wasm = wasm_build(race->subject, race->expected, race->rules->executions, error);
    return race->wasm && wasm_time(race->wasm, (const char *const *)peer->command, times, error);
}

static bool take_turn(Race *race, const Contender *contender, unsigned round, double *time,
                      GError **error) {
    if (!contender->engine && !contender->command)
        return time_lua(race, time, error);
    unsigned count = race->rules->executions;
    g_autofree double *times = g_new(double, count);
    if (contender->engine
            ? !time_engine(race, contender->engine, layouts_of_round(contender->layouts, round),
                           times, count, error)
            : !time_peer(race, contender, times, error))
        return false;
    *time = statistics_median(times, count);
    return true;
}

static bool blame(const Race *race, const char *contender, GError **error) {
    g_prefix_error(error, "%s on %s: ", race->workload->name, contender);
    return false;
}

// Each engine has a stack of its own depth, so our first may end well where the reference cannot.
static bool ask_stand_in(Race *race, const char *reference, GError **error) {
    const Contender *first = (const Contender *)race->rules->contenders->data;
    while (!first->engine)
        first++;
    if (!time_engine(race, first->engine, 0, NULL, 0, error))
        return blame(race, first->name, error);
    terminal_warning("%s: the reference engine, %s, overflows its stack, so the outputs are "
                     "checked only against that of %s",
                     race->workload->name, reference, first->name);
    return true;
}

static bool find_expected(Race *race, GError **error) {
    if (workload_has_expect(race->workload)) {
        race->expected =
            workload_expect(race->workload, race->which, race->subject->input, NULL, error);
        return race->expected != NULL;
    }
    g_autofree char *name = defaults_get("reference");
    g_autoptr(Engine) reference = engine_new(name, NULL, error);
    if (reference && time_engine(race, reference, 0, NULL, 0, error))
        return true;
    if (race->trap != TRAP_STACK)
        return blame(race, name, error);
    g_clear_error(error);
    return ask_stand_in(race, name, error);
}

// So that no C compiler runs between two turns.
static bool build_layouts(const Race *race, GError **error) {
    const GArray *contenders = race->rules->contenders;
    for (unsigned i = 0; i < contenders->len; i++) {
        const Contender *ours = &g_array_index(contenders, Contender, i);
        if (ours->engine && !engine_build_layouts(ours->engine, race->subject->program,
                                                  race->subject->memory_size, ours->layouts, error))
            return blame(race, ours->name, error);
    }
    return true;
}

static bool run_rounds(Race *race, double *nanoseconds, GError **error) {
    const RaceRules *rules = race->rules;
    for (unsigned round = 0; round < rules->rounds; round++) {
        g_autofree unsigned *order = SHUFFLE_ORDER(rules->contenders->len, rules->seed, round);
        for (unsigned turn = 0; turn < rules->contenders->len; turn++) {
            size_t index = order[turn];
            const Contender *contender = &g_array_index(rules->contenders, Contender, index);
            if (!take_turn(race, contender, round, &nanoseconds[index * rules->rounds + round],
                           error))
                return blame(race, contender->name, error);
        }
    }
    return true;
}

bool race_run(const RaceRules *rules, Workload *workload, const WorkloadCase *which,
              double *nanoseconds, GError **error) {
    g_autoptr(Subject) subject = subject_new(workload, which, rules->input, error);
    if (!subject)
        return false;
    terminal_warn_of(subject->program);
    Race race = {.rules = rules, .workload = workload, .which = which, .subject = subject};
    bool finished = find_expected(&race, error) && build_layouts(&race, error) &&
                    run_rounds(&race, nanoseconds, error);
    g_clear_pointer(&race.wasm, wasm_free);
    g_clear_pointer(&race.expected, g_bytes_unref);
    return finished;
}
