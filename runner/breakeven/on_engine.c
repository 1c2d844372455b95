// The evaluator that runs the expression as a VMC program.
#include "compiler/front/front.h"
#include "runner/breakeven/evaluator.h"
#include "vms/interpreter/profile.h"

static bool run(const Executable *executable, Query *query, Timing *timing, GError **error) {
    const Rows *rows = query->evaluator->rows;
    rows_ready(rows, executable->module);
    Trap trap;
    if (query->counts_steps && executable->bytecode) {
        g_autoptr(Profile) profile = profile_run(executable, rows->sandbox, PROFILE_COUNTS, error);
        if (!profile)
            return false;
        trap = profile->trap;
        query->steps = profile->counts.steps;
    } else {
        trap = timing_run(executable, rows->sandbox, clock_thread_nanoseconds, &timing->run_ns);
    }
    query->answer = rows_answer(rows);
    return trap == TRAP_NONE || FAIL(error, "the expression traps within the first %u rows: %s",
                                     query->count, trap_name(trap));
}

static bool evaluate(void *context, Timing *timing, GError **error) {
    Query *query = context;
    const Evaluator *self = query->evaluator;
    g_autofree char *text = rows_program(self->rows, query->formula, query->count);
    CompileOptions options = {.memory_size = self->rows->memory_size};
    uint64_t start = clock_thread_nanoseconds();
    g_autoptr(Module) module = vmc_parse("query.vmc", text, strlen(text), error);
    g_autoptr(Executable) executable =
        module ? engine_compile(self->state, module, &options, error) : NULL;
    if (!executable)
        return false;
    *timing = (Timing){.prepare_ns = clock_thread_nanoseconds() - start};
    return run(executable, query, timing, error);
}

Evaluator evaluator_engine(const char *name, const Rows *rows, Engine *engine) {
    return (Evaluator){name, rows, evaluate, (GDestroyNotify)engine_free, engine, engine->name};
}
