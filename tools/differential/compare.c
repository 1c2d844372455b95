#include "tools/differential/compare.h"

#include "compiler/wasm/harness.h"
#include "support/files.h"
#include "support/limits.h"
#include "vms/program/program.h"

#include <inttypes.h>
#include <jansson.h>

#define MEMORY_SIZE ((uint64_t)256 << 20)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

static const WasmProvision loggers[] = {
    {"fuzzing-support", "log-i32", .kind = EXTERN_FUNCTION},
    {"fuzzing-support", "log-i64", .kind = EXTERN_FUNCTION},
    {"fuzzing-support", "log-f32", .kind = EXTERN_FUNCTION},
    {"fuzzing-support", "log-f64", .kind = EXTERN_FUNCTION},
};

static const WasmHarness harness = {loggers, G_N_ELEMENTS(loggers), .is_strict = true,
                                    .calls_host = true};

// The host that stands in for the sandbox's, and what has been logged to it.
static struct {
    Value (*usual_host)(Guest *guest, uint32_t call);
    GArray *values;
} logging;

static Value logging_host(Guest *guest, uint32_t call) {
    if (call < HOST_FIRST_IMPORT)
        return logging.usual_host(guest, call);
    g_array_append_val(logging.values, guest->globals[0]);
    return 0;
}

static const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static Value value_at(const json_t *list, size_t index) {
    return g_ascii_strtoull(json_string_value(json_array_get(list, index)), NULL, 10);
}

static bool compare_values(const char *what, const Value *found, size_t count, const json_t *wanted,
                           GError **error) {
    for (size_t i = 0; i < MIN(count, json_array_size(wanted)); i++)
        if (found[i] != value_at(wanted, i))
            return FAIL(error, "%s %zu is %#" PRIx64 ", not %#" PRIx64, what, i, found[i],
                        value_at(wanted, i));
    return count == json_array_size(wanted) ||
           FAIL(error, "there are %zu %ss, not %zu", count, what, json_array_size(wanted));
}

// Node does not tell all traps apart, so it may allow several.
static bool compare_trap(Trap trap, const json_t *answer, GError **error) {
    const json_t *traps = json_object_get(answer, "traps");
    for (size_t i = 0; i < json_array_size(traps); i++)
        if (g_str_equal(json_string_value(json_array_get(traps, i)), trap_name(trap)))
            return true;
    return (!traps && trap == TRAP_NONE) ||
           FAIL(error, "the trap is '%s', not '%s'", trap_name(trap),
                json_string_value(json_array_get(traps, 0)) ?: trap_name(TRAP_NONE));
}

static bool compare_program(const Executable *executable, Sandbox *sandbox, const json_t *answer,
                            GError **error) {
    Trap trap = executable_run(executable, sandbox);
    json_int_t status = trap == TRAP_EXIT ? sandbox_exit_status(sandbox) : 0;
    json_int_t wanted_status = json_integer_value(json_object_get(answer, "status"));
    size_t size = 0;
    const uint8_t *bytes = sandbox_output(sandbox, &size);
    g_autofree char *output = g_strndup((const char *)bytes, size);
    if (!compare_trap(trap == TRAP_EXIT ? TRAP_NONE : trap, answer, error))
        return false;
    if (strlen(output) != size || !g_str_equal(output, text_of(answer, "output")))
        return FAIL(error, "the output is\n%sand not\n%s", output, text_of(answer, "output"));
    return status == wanted_status ||
           FAIL(error, "the status is %lld, not %lld", status, wanted_status);
}

static bool compare_call(const Executable *executable, Sandbox *sandbox, const json_t *call,
                         GError **error) {
    Value *globals = sandbox_guest(sandbox)->globals;
    const char *name = text_of(call, "name");
    const json_t *arguments = json_object_get(call, "arguments");
    const json_t *results = json_object_get(call, "results");
    globals[HARNESS_REQUEST] = wasm_find_request(executable->module, name, strlen(name));
    for (size_t i = 0; i < json_array_size(arguments); i++)
        globals[HARNESS_VALUES + i] = value_at(arguments, i);
    g_autoptr(GArray) log = logging.values = g_array_new(false, false, sizeof(Value));
    Trap trap = executable_run(executable, sandbox);
    bool agrees = compare_values("logged value", (const Value *)log->data, log->len,
                                 json_object_get(call, "log"), error) &&
                  compare_trap(trap, call, error) &&
                  compare_values("result", globals + HARNESS_VALUES, json_array_size(results),
                                 results, error);
    if (!agrees)
        g_prefix_error(error, "in %s(), ", name);
    return agrees;
}

static bool compare_calls(const Executable *executable, Sandbox *sandbox, const json_t *answer,
                          GError **error) {
    Guest *guest = sandbox_guest(sandbox);
    guest->globals[HARNESS_REQUEST] = REQUEST_INSTANTIATE;
    if (!compare_trap(executable_run(executable, sandbox), NULL, error))
        return false;
    logging.usual_host = guest->host;
    guest->host = logging_host;
    const json_t *calls = json_object_get(answer, "calls");
    for (size_t i = 0; i < json_array_size(calls); i++)
        if (!compare_call(executable, sandbox, json_array_get(calls, i), error))
            return false;
    g_autofree char *hash =
        g_compute_checksum_for_data(G_CHECKSUM_MD5, guest->memory, guest->memory_size);
    return g_str_equal(hash, text_of(answer, "memory")) || FAIL(error, "memory differs at the end");
}

static Module *load(const char *path, bool is_program, GError **error) {
    if (is_program)
        return program_load(&(ProgramRecipe){.path = path}, NULL, error);
    g_autoptr(GBytes) bytes = files_read(path, LIMIT_MODULE_BYTES, error);
    WasmFeature lack = FEATURE_NONE;
    return bytes ? wasm_parse_in_harness(path, bytes, &harness, &lack, error) : NULL;
}

bool compare_with_node(const char *module, const char *answer, const Engine *engine,
                       GError **error) {
    json_error_t fault;
    g_autoptr(json_t) wanted = json_load_file(answer, 0, &fault);
    if (!wanted)
        return FAIL(error, "%s", fault.text);
    bool is_program = !json_object_get(wanted, "calls");
    g_autoptr(Module) loaded = load(module, is_program, error);
    g_autoptr(Executable) executable =
        loaded
            ? engine_compile(engine, loaded,
                             &(CompileOptions){.memory_size = MEMORY_SIZE, .input_size = -1}, error)
            : NULL;
    g_autoptr(GBytes) input = g_bytes_new(NULL, 0);
    SandboxOptions options = {MEMORY_SIZE, engine->options.vm.guard, input,
                              .output_limit = SANDBOX_DEFAULT_OUTPUT_LIMIT};
    g_autoptr(Sandbox) sandbox = executable ? sandbox_new(&options, error) : NULL;
    if (!sandbox)
        return false;
    executable_reset(executable, sandbox);
    return (is_program ? compare_program : compare_calls)(executable, sandbox, wanted, error);
}
