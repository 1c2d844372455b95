// Loads the programs that advice is for.
#include "runner/advise/advice.h"
#include "runner/cli/terminal.h"
#include "runner/fields.h"

static bool add_cases(GPtrArray *programs, Workload *workload, GBytes *input, GError **error) {
    g_autoptr(GPtrArray) cases = workload_cases(workload, true);
    EACH (WorkloadCase, which, cases) {
        Subject *subject = subject_new(workload, which, input, error);
        if (!subject)
            return false;
        terminal_warn_of(subject->module);
        g_autofree char *label = g_strconcat(workload->name, "/", which->name, NULL);
        g_ptr_array_add(programs, trial_program_new(label, subject, 1.0 / cases->len));
    }
    return true;
}

// Workloads weigh the same, as they do in a run.
GPtrArray *advice_load_programs(const char *const *names, const char *input_path, GError **error) {
    g_autoptr(GPtrArray) workloads = workloads_open(names, 0, error);
    g_autoptr(GBytes) input = NULL;
    if (!workloads || !workloads_read_input(workloads, input_path, &input, error))
        return NULL;
    g_autoptr(GPtrArray) programs =
        g_ptr_array_new_with_free_func((GDestroyNotify)trial_program_free);
    EACH (Workload, workload, workloads)
        if (!add_cases(programs, workload, input, error))
            return NULL;
    EACH (TrialProgram, program, programs)
        program->weight /= workloads->len;
    return g_steal_pointer(&programs);
}
