#include "runner/peers/wasm.h"

#include "compiler/opt/optimise.h"
#include "support/paths.h"
#include "support/strv.h"
#include "vms/native/emit.h"
#include "vms/runtime/host_compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

struct WasmProgram {
    Scratch *scratch;
    char *source, *module, *input, *output; // paths in it
    GBytes *expected;
    unsigned executions;
};

static bool write_files(const WasmProgram *program, const Subject *subject, GError **error) {
    g_autoptr(IrProgram) ir = ir_compile(subject->module, &(OptOptions){.level = OPT_O2}, error);
    if (!ir)
        return false;
    g_autofree char *source = native_emit(ir, subject->memory_size, "runner/peers/wasi.h");
    size_t input_size;
    const char *input = g_bytes_get_data(subject->input, &input_size);
    g_autoptr(GString) given = g_string_new(NULL);
    g_string_append_len(given, (const char *)subject->module->image,
                        (gssize)subject->module->image_size);
    g_string_append_len(given, input, (gssize)input_size);
    return g_file_set_contents(program->source, source, -1, error) &&
           g_file_set_contents(program->input, given->str, (gssize)given->len, error);
}

static void add_number(GStrvBuilder *arguments, const char *option, uint64_t number) {
    g_autofree char *argument = g_strdup_printf("%s=%" PRIu64, option, number);
    g_strv_builder_add(arguments, argument);
}

static bool compile(const WasmProgram *program, const Subject *subject, GError **error) {
    const HostCompiler *compiler = host_compiler_find(NULL, error);
    if (compiler && !compiler->is_clang)
        compiler = host_compiler_find("clang", error);
    if (!compiler)
        return false;
    g_autofree char *root = paths_data("");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    STRV_BUILDER_ADD(builder, "--target=wasm32", "-O2", "-mbulk-memory", "-nostdlib",
                     "-fno-delete-null-pointer-checks", "-iquote", root, program->source, "-o",
                     program->module);
    add_number(builder, "-Wl,--global-base", (subject->memory_size + 1024) & ~(uint64_t)15);
    add_number(builder, "-DIMAGE_SIZE", subject->module->image_size);
    add_number(builder, "-DINPUT_SIZE", g_bytes_get_size(subject->input));
    add_number(builder, "-DOUTPUT_SIZE", g_bytes_get_size(program->expected));
    add_number(builder, "-DEXECUTIONS", program->executions);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autofree char *output =
        host_compiler_run(compiler, program->scratch, (const char *const *)arguments, error);
    return output != NULL;
}

WasmProgram *wasm_build(const Subject *subject, GBytes *expected, unsigned executions,
                        GError **error) {
    Scratch *scratch = scratch_new(g_get_tmp_dir(), error);
    if (!scratch)
        return NULL;
    g_autoptr(WasmProgram) program = g_new(WasmProgram, 1);
    *program = (WasmProgram){.scratch = scratch,
                             .source = scratch_path(scratch, "program.c"),
                             .module = scratch_path(scratch, "program.wasm"),
                             .input = scratch_path(scratch, "input"),
                             .output = scratch_path(scratch, "output"),
                             .expected = g_bytes_ref(expected),
                             .executions = executions};
    if (!write_files(program, subject, error) || !compile(program, subject, error))
        return NULL;
    return g_steal_pointer(&program);
}

void wasm_free(WasmProgram *program) {
    scratch_free(program->scratch);
    g_free(program->source);
    g_free(program->module);
    g_free(program->input);
    g_free(program->output);
    g_bytes_unref(program->expected);
    g_free(program);
}

// Some peers nest a C call for each of the guest's.
static void allow_deep_stack(G_GNUC_UNUSED void *context) {
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    limit.rlim_cur = MIN(limit.rlim_max, (rlim_t)1 << 30);
    setrlimit(RLIMIT_STACK, &limit);
}

static bool run_peer(const WasmProgram *program, const char *const *command, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    strv_builder_add_all(builder, (const char **)command);
    g_strv_builder_add(builder, program->module);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    int input = open(program->input, O_RDONLY | O_CLOEXEC);
    int output = open(program->output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    g_autofree char *folder = scratch_path(program->scratch, "");
    GPid peer = 0;
    bool started =
        input >= 0 && output >= 0
            ? g_spawn_async_with_fds(folder, arguments, NULL, G_SPAWN_DO_NOT_REAP_CHILD,
                                     allow_deep_stack, NULL, &peer, input, output, -1, error)
            : FAIL(error, "cannot use %s: %s", folder, g_strerror(errno));
    if (input >= 0)
        close(input);
    if (output >= 0)
        close(output);
    int status = 0;
    if (started)
        waitpid(peer, &status, 0);
    return started && g_spawn_check_exit_status(status, error);
}

bool wasm_time(const WasmProgram *program, const char *const *command, double *nanoseconds,
               GError **error) {
    g_autofree char *report = NULL;
    size_t size;
    if (!run_peer(program, command, error) ||
        !g_file_get_contents(program->output, &report, &size, error))
        return false;
    size_t times_size = MIN(program->executions * sizeof(uint64_t), size);
    g_autoptr(GBytes) output = g_bytes_new_static(report + times_size, size - times_size);
    if (times_size < program->executions * sizeof(uint64_t) ||
        !g_bytes_equal(output, program->expected))
        return FAIL(error, "wrong output");
    for (unsigned i = 0; i < program->executions; i++) {
        uint64_t time;
        memcpy(&time, report + i * sizeof time, sizeof time);
        nanoseconds[i] = (double)time;
    }
    return true;
}
