// Builds a workload for WebAssembly, and times it on an interpreter from another project.
#include "compiler/opt/optimise.h"
#include "runner/host/pipe.h"
#include "runner/peers/contenders.h"
#include "runner/records/record.h"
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
    char *module, *input; // paths in it
    GBytes *expected;
    unsigned executions;
};

// The module reads the statics' initial bytes, and then the input.
static char *write_input(const Scratch *scratch, const Subject *subject, GError **error) {
    g_autoptr(GString) given =
        g_string_new_len((const char *)subject->module->image, (gssize)subject->module->image_size);
    g_string_append_len(given, g_bytes_get_data(subject->input, NULL),
                        (gssize)g_bytes_get_size(subject->input));
    return scratch_write(scratch, "input", given->str, (gssize)given->len, error);
}

static char *write_source(const Scratch *scratch, const Subject *subject, GError **error) {
    g_autoptr(IrProgram) ir = ir_compile(subject->module, &(OptOptions){.level = OPT_O2}, error);
    if (!ir)
        return NULL;
    g_autofree char *source =
        native_emit(ir, &(EmitTarget){"runner/peers/wasi.h", .memory_size = subject->memory_size});
    return scratch_write(scratch, "program.c", source, -1, error);
}

static bool compile(const WasmProgram *program, const Subject *subject, GError **error) {
    const HostCompiler *compiler = host_compiler_find(NULL, error);
    if (compiler && !compiler->is_clang)
        compiler = host_compiler_find("clang", error);
    g_autofree char *source = compiler ? write_source(program->scratch, subject, error) : NULL;
    if (!source)
        return false;
    g_autofree char *root = paths_data("");
    const char *arguments[] = {
        "--target=wasm32",
        "-O2",
        "-mbulk-memory",
        "-nostdlib",
        "-fno-delete-null-pointer-checks",
        "-iquote",
        root,
        source,
        "-o",
        program->module,
        record_format("-Wl,--global-base=%" PRIu64, (subject->memory_size + 1024) & ~(uint64_t)15),
        record_format("-DIMAGE_SIZE=%zu", (size_t)subject->module->image_size),
        record_format("-DINPUT_SIZE=%zu", g_bytes_get_size(subject->input)),
        record_format("-DOUTPUT_SIZE=%zu", g_bytes_get_size(program->expected)),
        record_format("-DEXECUTIONS=%u", program->executions),
        NULL};
    g_autofree char *output = host_compiler_run(compiler, program->scratch, arguments, error);
    return output != NULL;
}

WasmProgram *wasm_build(const Subject *subject, GBytes *expected, unsigned executions,
                        GError **error) {
    if (subject->module->environment.is_paged) {
        (void)FAIL(error, "only VMC programs can be built for the peers");
        return NULL;
    }
    Scratch *scratch = scratch_new(g_get_tmp_dir(), error);
    if (!scratch)
        return NULL;
    g_autoptr(WasmProgram) program = g_new(WasmProgram, 1);
    *program =
        (WasmProgram){scratch, scratch_path(scratch, "program.wasm"),
                      write_input(scratch, subject, error), g_bytes_ref(expected), executions};
    return program->input && compile(program, subject, error) ? g_steal_pointer(&program) : NULL;
}

void wasm_free(WasmProgram *program) {
    scratch_free(program->scratch);
    g_free(program->module);
    g_free(program->input);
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

// Gives what the module wrote.
static GBytes *run_peer(const WasmProgram *program, const char *const *command, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    strv_builder_add_all(builder, command);
    g_strv_builder_add(builder, program->module);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autofree char *folder = scratch_path(program->scratch, "");
    int input = open(program->input, O_RDONLY | O_CLOEXEC), output = -1, status = 0;
    if (input < 0) {
        (void)FAIL(error, "cannot use %s: %s", folder, g_strerror(errno));
        return NULL;
    }
    GPid peer = 0;
    bool started = g_spawn_async_with_pipes_and_fds(
        folder, (const char *const *)arguments, NULL, G_SPAWN_DO_NOT_REAP_CHILD, allow_deep_stack,
        NULL, input, -1, -1, NULL, NULL, 0, &peer, NULL, &output, NULL, error);
    close(input);
    if (!started)
        return NULL;
    g_autoptr(GBytes) written = pipe_receive(output);
    waitpid(peer, &status, 0);
    return g_spawn_check_exit_status(status, error) ? g_steal_pointer(&written) : NULL;
}

bool wasm_time(const WasmProgram *program, const char *const *command, double *nanoseconds,
               GError **error) {
    g_autoptr(GBytes) written = run_peer(program, command, error);
    if (!written)
        return false;
    size_t size = 0;
    const uint64_t *times = g_bytes_get_data(written, &size);
    size_t times_size = program->executions * sizeof *times;
    g_autoptr(GBytes) output =
        size < times_size ? NULL : g_bytes_new_from_bytes(written, times_size, size - times_size);
    if (!output || !g_bytes_equal(output, program->expected))
        return FAIL(error, "wrong output");
    for (unsigned i = 0; i < program->executions; i++)
        nanoseconds[i] = (double)times[i];
    return true;
}
