// Builds a VMC program for WebAssembly, through the C that `native` emits, and stages that.
#include "compiler/ops/host.h"
#include "compiler/opt/optimise.h"
#include "compiler/wasm/wasm.h"
#include "support/paths.h"
#include "vms/native/emit.h"
#include "vms/peer/stage.h"
#include "vms/runtime/host_compiler.h"

#include <inttypes.h>

enum { STACK_ALIGNMENT = 16, GAP = 1024 };

// Above the guest's memory lie the input, the output, and then what the C compiler places.
typedef struct {
    uint64_t input, output, end;
} Places;

static char *write_source(const Scratch *scratch, const Module *program, const Tape *sizes,
                          GError **error) {
    g_autoptr(IrProgram) ir = ir_compile(program, &(OptOptions){.level = OPT_O2}, error);
    if (!ir)
        return NULL;
    g_autofree char *source =
        native_emit(ir, &(EmitTarget){"vms/peer/prelude.h", .memory_size = sizes->memory_size});
    return scratch_write(scratch, "program.c", source, -1, error);
}

static Module *compile(const Module *program, const Tape *sizes, Places places, GError **error) {
    const HostCompiler *compiler = host_compiler_find(NULL, error);
    if (compiler && !compiler->is_clang)
        compiler = host_compiler_find("clang", error);
    g_autoptr(Scratch) scratch = compiler ? scratch_new(g_get_tmp_dir(), error) : NULL;
    g_autofree char *source = scratch ? write_source(scratch, program, sizes, error) : NULL;
    if (!source)
        return NULL;
    g_autofree char *root = paths_data("");
    g_autofree char *path = scratch_path(scratch, "program.wasm");
    g_autofree char *base = g_strdup_printf("-Wl,--global-base=%" PRIu64, places.end);
    g_autofree char *input = g_strdup_printf("-DINPUT_START=%" PRIu64 "U", places.input);
    g_autofree char *output = g_strdup_printf("-DOUTPUT_START=%" PRIu64 "U", places.output);
    const char *arguments[] = {"--target=wasm32",
                               "-O2",
                               "-mbulk-memory",
                               "-nostdlib",
                               "-fno-delete-null-pointer-checks",
                               "-iquote",
                               root,
                               source,
                               "-o",
                               path,
                               base,
                               input,
                               output,
                               NULL};
    g_autofree char *printed = host_compiler_run(compiler, scratch, arguments, error);
    return printed ? wasm_load(path, error) : NULL;
}

static size_t add_call(Tape *tape, const Module *built, const char *name, bool is_output) {
    uint32_t import = 0;
    while (!g_str_equal(built->environment.imports[import].name, name))
        import++;
    return tape_add_call(tape, (TapeCall){import, .is_output = is_output});
}

// The prelude makes two calls. The first brings the statics and the input.
GBytes *stage_vmc(const Module *program, GBytes *input, const Tape *tape, GError **error) {
    size_t input_size = 0;
    const void *input_bytes = g_bytes_get_data(input, &input_size);
    Places places = {.input = tape->memory_size, .output = tape->memory_size + input_size};
    places.end = (places.output + tape->output_size + GAP) & -(uint64_t)STACK_ALIGNMENT;
    if (places.end > UINT32_MAX || program->image_size + input_size > TAPE_LIMIT) {
        (void)FAIL(error, "its memory, input and output are too large for WebAssembly");
        return NULL;
    }
    g_autoptr(Module) built = compile(program, tape, places, error);
    if (!built)
        return NULL;
    g_auto(Tape)
        made = {g_byte_array_new(), (uint64_t)built->environment.initial_pages * MEMORY_PAGE_SIZE,
                tape->output_size};
    size_t load = add_call(&made, built, "sched_yield", false);
    tape_add_change(&made, load, 0, program->image, program->image_size);
    tape_add_change(&made, load, places.input, input_bytes, input_size);
    add_call(&made, built, "fd_write", true);
    return stage_wasm(built, &made, error);
}
