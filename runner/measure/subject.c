#include "runner/measure/subject.h"

#include "vms/engine/defaults.h"
#include "vms/program/program.h"

static GBytes *load_input(Workload *workload, const WorkloadCase *which, const Module *module,
                          GBytes *given_input, GError **error) {
    if (workload->has_input)
        return workload_input(workload, which, error);
    if (given_input)
        return g_bytes_ref(given_input);
    // A library may bring in the code that reads, so WebAssembly that has it may never use it.
    if (!module->reads_input || module->invocation.binary)
        return g_bytes_new(NULL, 0);
    g_set_error(error, VMDUEL_ERROR, ERROR_INPUT,
                "%s calls read() but has no input: give it one with --input FILE, or from a "
                "workload script's input function",
                workload->path);
    return NULL;
}

Subject *subject_without_input(Workload *workload, const WorkloadCase *which, GError **error) {
    g_autoptr(Subject) subject = g_new0(Subject, 1);
    subject->output_limit = workload->output_limit;
    subject->module = workload_program(workload, which, error);
    if (!subject->module)
        return NULL;
    subject->memory_size = workload_memory_size(workload, subject->module);
    if (!module_check_memory(subject->module, subject->memory_size, error))
        return NULL;
    return g_steal_pointer(&subject);
}

Subject *subject_new(Workload *workload, const WorkloadCase *which, GBytes *given_input,
                     GError **error) {
    g_autoptr(Subject) subject = subject_without_input(workload, which, error);
    if (!subject)
        return NULL;
    subject->input = load_input(workload, which, subject->module, given_input, error);
    return subject->input ? g_steal_pointer(&subject) : NULL;
}

void subject_free(Subject *subject) {
    g_clear_pointer(&subject->module, module_free);
    g_clear_pointer(&subject->input, g_bytes_unref);
    g_free(subject);
}

Languages subject_language(const char *path) {
    return path && program_detect_kind(path) != PROGRAM_VMC ? LANGUAGE_WEBASSEMBLY : LANGUAGE_VMC;
}

CompileOptions subject_compile_options(const Subject *subject, unsigned layout) {
    int64_t input_size = subject->input ? (int64_t)g_bytes_get_size(subject->input) : -1;
    return (CompileOptions){
        .memory_size = subject->memory_size, .input_size = input_size, .layout = layout};
}

char *subject_reference(const Subject *subject) {
    return defaults_get(subject->module->invocation.binary ? "wasm_reference" : "reference");
}

Sandbox *subject_sandbox(const Subject *subject, const Engine *engine, GError **error) {
    SandboxOptions options = {.memory_size = subject->memory_size,
                              .guard = engine->options.vm.guard,
                              .input = subject->input,
                              .output_limit = subject->output_limit,
                              .least_memory_size = sandbox_least_memory(subject->module)};
    return sandbox_new(&options, error);
}
