#include "compiler/wasm/harness.h"
#include "compiler/wasm/wasm.h"
#include "tools/spec/spec.h"

#define MEMORY_SIZE ((uint64_t)256 << 20)

struct Instance {
    const Engine *engine;
    Module *module;
    Executable *executable;
    Sandbox *sandbox; // NULL until it has been started
    WasmFeature lack;
};

// The module that the tests import from. Its floats are 666.6.
static const WasmProvision spectest[] = {
    {"spectest", "print", .kind = EXTERN_FUNCTION},
    {"spectest", "print_i32", .kind = EXTERN_FUNCTION},
    {"spectest", "print_i64", .kind = EXTERN_FUNCTION},
    {"spectest", "print_f32", .kind = EXTERN_FUNCTION},
    {"spectest", "print_f64", .kind = EXTERN_FUNCTION},
    {"spectest", "print_i32_f32", .kind = EXTERN_FUNCTION},
    {"spectest", "print_f64_f64", .kind = EXTERN_FUNCTION},
    {"spectest", "global_i32", EXTERN_GLOBAL, .value = 666},
    {"spectest", "global_i64", EXTERN_GLOBAL, .value = 666},
    {"spectest", "global_f32", EXTERN_GLOBAL, .value = 0x4426a666},
    {"spectest", "global_f64", EXTERN_GLOBAL, .value = 0x4084d4cccccccccd},
    {"spectest", "table", EXTERN_TABLE, .limits = {10, 20}},
    {"spectest", "memory", EXTERN_MEMORY, .limits = {1, 2}},
};

Instance *instance_new(const char *path, const Engine *engine, bool is_strict, Outcome *outcome) {
    static const WasmHarness harnesses[] = {{spectest, G_N_ELEMENTS(spectest), .is_strict = false},
                                            {spectest, G_N_ELEMENTS(spectest), .is_strict = true}};
    Instance *instance = g_new0(Instance, 1);
    instance->engine = engine;
    g_autoptr(GBytes) bytes = wasm_read_file(path, &outcome->error);
    g_autofree char *name = g_path_get_basename(path);
    if (bytes)
        instance->module = wasm_parse_in_harness(name, bytes, &harnesses[is_strict],
                                                 &instance->lack, &outcome->error);
    outcome->lack = instance->lack;
    return instance;
}

void instance_free(Instance *instance) {
    g_clear_pointer(&instance->sandbox, sandbox_free);
    g_clear_pointer(&instance->executable, executable_free);
    module_free(instance->module);
    g_free(instance);
}

void instance_spoil(Instance *instance, WasmFeature lack) {
    instance->lack = instance->lack ?: lack;
}

static void request(Instance *instance, Value number, Outcome *outcome) {
    Value *globals = sandbox_guest(instance->sandbox)->globals;
    globals[HARNESS_REQUEST] = number;
    globals[HARNESS_LACK] = FEATURE_NONE;
    outcome->trap = executable_run(instance->executable, instance->sandbox);
    outcome->lack = (WasmFeature)globals[HARNESS_LACK];
    outcome->results = globals + HARNESS_VALUES;
}

void instance_start(Instance *instance, Outcome *outcome) {
    outcome->lack = instance->lack;
    if (instance->lack || instance->sandbox)
        return;
    if (instance->module && !instance->executable)
        instance->executable = engine_compile(
            instance->engine, instance->module,
            &(CompileOptions){.memory_size = MEMORY_SIZE, .input_size = -1}, &outcome->error);
    else
        (void)FAIL(&outcome->error, "its module did not start");
    if (outcome->error)
        return;
    g_autoptr(GBytes) input = g_bytes_new(NULL, 0);
    SandboxOptions options = {MEMORY_SIZE, instance->engine->options.vm.guard, input,
                              .output_limit = SANDBOX_DEFAULT_OUTPUT_LIMIT};
    instance->sandbox = sandbox_new(&options, &outcome->error);
    if (!instance->sandbox)
        return;
    executable_reset(instance->executable, instance->sandbox);
    request(instance, REQUEST_INSTANTIATE, outcome);
    instance_spoil(instance, outcome->lack);
}

void instance_act(Instance *instance, const json_t *action, Outcome *outcome) {
    instance_start(instance, outcome);
    if (outcome->trap && !outcome->lack)
        (void)FAIL(&outcome->error, "its module trapped at the start: %s",
                   trap_name(outcome->trap));
    if (outcome->error || outcome->lack)
        return;
    const json_t *field = json_object_get(action, "field");
    const json_t *arguments = json_object_get(action, "args");
    int64_t number =
        wasm_find_request(instance->module, json_string_value(field), json_string_length(field));
    if (number < 0) {
        (void)FAIL(&outcome->error, "there is no such export");
        return;
    }
    Value *values = sandbox_guest(instance->sandbox)->globals + HARNESS_VALUES;
    for (size_t i = 0; i < json_array_size(arguments); i++)
        values[i] = script_value(json_array_get(arguments, i));
    request(instance, (Value)number, outcome);
}
