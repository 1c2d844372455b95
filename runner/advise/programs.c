#include "runner/advise/programs.h"

#include "runner/cli/terminal.h"
#include "runner/results/prose.h"

static void free_program(void *program) {
    subject_free(((AdvisedProgram *)program)->subject);
    g_free(program);
}

static bool add_cases(GPtrArray *programs, Workload *workload, GBytes *input, GError **error) {
    g_autoptr(GPtrArray) cases = workload_cases(workload, true);
    EACH (WorkloadCase, which, cases) {
        Subject *subject = subject_new(workload, which, input, error);
        if (!subject)
            return false;
        terminal_warn_of(subject->module);
        const char *label = record_format("%s/%s", workload->name, which->name);
        g_ptr_array_add(programs, NEW(AdvisedProgram, label, subject, 1.0 / cases->len));
    }
    return true;
}

GPtrArray *advised_programs_load(const char *const *names, const char *input_path, GError **error) {
    g_autoptr(GPtrArray) workloads = workloads_open(names, 0, error);
    g_autoptr(GBytes) input = NULL;
    if (!workloads || !workloads_read_input(workloads, input_path, &input, error))
        return NULL;
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func(free_program);
    EACH (Workload, workload, workloads)
        if (!add_cases(programs, workload, input, error))
            return NULL;
    return g_steal_pointer(&programs);
}

Languages advised_programs_languages(const GPtrArray *programs) {
    Languages languages = 0;
    EACH (AdvisedProgram, program, programs)
        languages |=
            program->subject->module->invocation.binary ? LANGUAGE_WEBASSEMBLY : LANGUAGE_VMC;
    return languages;
}
