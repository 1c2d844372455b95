// The VMs that run the bytecode where it lies, with a handler for each row.
#include "vms/check/check.h"
#include "vms/interpreter/loader.h"

static GStrv build(const Engine *engine, const unsigned *layouts, unsigned count, GError **error) {
    return vm_build(interpreter_of(engine)->isa, &engine->options.vm, layouts, count, error);
}

static char *source(const Engine *engine) {
    return vm_source(interpreter_of(engine)->isa, &engine->options.vm);
}

// A trial reads and writes the frame itself, and so needs a VM whose slots are bare.
static char *check(const Engine *engine, const LoadedVm *vm, GError **error) {
    const Target *target = interpreter_of(engine)->target;
    VmOptions bare = engine->options.vm;
    bare.slots = (SlotOptions){0};
    bool is_own = slots_are_bare(engine->options.vm.slots);
    VmEntry *run = is_own ? vm->run : vm_load(target->isa, bare, error);
    if (!run || !rows_check(target, run, bare.guard, error))
        return NULL;
    unsigned count = 0;
    for (unsigned i = 0; i < target->isa->row_count; i++)
        count += row_choice_count(target->isa->rows[i]);
    return g_strdup_printf("all %u do what their effects say, in %d trials each%s", count,
                           ROW_TRIALS, is_own ? "" : ", on plain values in memory");
}

static GBytes *load(Executable *executable, G_GNUC_UNUSED const CompileOptions *options,
                    G_GNUC_UNUSED const LoadedVm *vm) {
    const Bytecode *bytecode = executable->bytecode;
    const uint8_t *entry = bytecode_start(bytecode);
    return g_bytes_new_static(entry, bytecode->bytes + bytecode->size - entry);
}

// The counts of every style come from the one instrumented VM.
static Trace instrument(const Executable *executable, GError **error) {
    VmEntry *probe = interpreter_probe(executable->engine, error);
    return probe ? trace_of_bytecode(executable->bytecode, probe) : (Trace){0};
}

const Loader bytecode_loader = {NULL, NULL, build, source, check, load, instrument, false};
