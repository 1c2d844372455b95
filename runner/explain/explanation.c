#include "runner/explain/explanation.h"

#include "runner/measure/timing.h"

Explanation *explanation_new(const Engine *engine, const char *label, const Subject *subject,
                             GError **error) {
    Explanation *explanation = g_new(Explanation, 1);
    *explanation = (Explanation){engine, label, .options = subject_compile_options(subject, 0)};
    explanation->executable = engine_compile(engine, subject->module, &explanation->options, error);
    if (!explanation->executable)
        g_clear_pointer(&explanation, explanation_free);
    return explanation;
}

void explanation_free(Explanation *explanation) {
    g_clear_pointer(&explanation->profile, profile_free);
    g_clear_pointer(&explanation->executable, executable_free);
    g_free(explanation->ending);
    g_free(explanation);
}

bool explanation_analyze(Explanation *explanation, const Subject *subject, GError **error) {
    const Executable *executable = explanation->executable;
    g_autoptr(Sandbox) sandbox = subject_sandbox(subject, explanation->engine, error);
    if (!sandbox)
        return false;
    executable_reset(executable, sandbox);
    explanation->trap =
        timing_run(executable, sandbox, clock_nanoseconds, &explanation->run_nanoseconds);
    explanation->ending = sandbox_describe(sandbox, explanation->trap);
    explanation->has_run = true;
    if (!executable->bytecode)
        return true;
    executable_reset(executable, sandbox);
    explanation->profile = profile_run(executable, sandbox, PROFILE_TIME, error);
    explanation->steps_differ = executable->loaded_bytes != 0;
    for (guint i = 0; explanation->profile && i < explanation->profile->rows->len; i++) {
        const RowProfile *total = explanation->profile->rows->pdata[i];
        explanation->samples += total->sum.samples;
        explanation->steps_differ |= total->sum.dispatches != total->sum.executions;
    }
    return explanation->profile != NULL;
}
