#include "runner/explain/explanation.h"

Explanation *explanation_new(const Engine *engine, const char *label, const Subject *subject,
                             GError **error) {
    Explanation *explanation = g_new0(Explanation, 1);
    explanation->engine = engine;
    explanation->label = label;
    explanation->options = (CompileOptions){
        .memory_size = subject->memory_size,
        .input_size = subject->input ? (int64_t)g_bytes_get_size(subject->input) : -1,
    };
    explanation->executable =
        engine_compile(engine, subject->program, &explanation->options, error);
    if (!explanation->executable)
        g_clear_pointer(&explanation, explanation_free);
    return explanation;
}

void explanation_free(Explanation *explanation) {
    g_clear_pointer(&explanation->profile, profile_free);
    g_clear_pointer(&explanation->executable, executable_free);
    g_free(explanation);
}

bool explanation_analyze(Explanation *explanation, const Subject *subject, GError **error) {
    const Executable *executable = explanation->executable;
    SandboxOptions options = {subject->memory_size, explanation->engine->guard, subject->input,
                              subject->output_limit};
    g_autoptr(Sandbox) sandbox = sandbox_new(&options, error);
    if (!sandbox)
        return false;
    executable_reset(executable, sandbox);
    uint64_t start = clock_nanoseconds();
    explanation->trap = executable_run(executable, sandbox);
    explanation->run_nanoseconds = clock_nanoseconds() - start;
    explanation->has_run = true;
    if (!executable->bytecode)
        return true;
    executable_reset(executable, sandbox);
    explanation->profile = profile_run(executable, sandbox, PROFILE_TIME, error);
    for (uint32_t i = 0; explanation->profile && i < executable->bytecode->instruction_count; i++)
        explanation->samples += explanation->profile->entries[i].samples;
    return explanation->profile != NULL;
}
