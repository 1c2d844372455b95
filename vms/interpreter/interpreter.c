#include "vms/interpreter/interpreter.h"

#include "compiler/back/backend.h"
#include "compiler/bytecode/pack.h"
#include "compiler/ir/batches.h"
#include "vms/interpreter/loader.h"
#include "vms/interpreter/values.h"
#include "vms/kind/kept.h"
#include "vms/mine/mine.h"

// A smaller program compiles in about a hundredth of a second, and is not worth a file.
enum { LEAST_KEPT_VALUES = 2500 };

static const Loader *const loaders[] = {
    [FORM_BYTECODE] = &bytecode_loader,
    [FORM_CELLS] = &cell_loader,
};

static bool add_mined_rows(const Engine *engine, Isa *isa, GError **error) {
    Training training = {&engine->settings.training, engine->options.vm.compiler};
    g_autoptr(GBytes) rows = mine_rows_cached(isa, &training, error);
    if (!rows)
        return false;
    // They come best first, each on a line.
    const char *all = g_bytes_get_data(rows, NULL), *end = all;
    for (int left = engine->options.numbers[CHOICE_FUSION]; left != 0 && *end; left--)
        end = strchr(end, '\n') + 1;
    g_autofree char *best = g_strndup(all, end - all);
    return isa_add_mined(isa, best, error);
}

static bool settle_training(Engine *engine, GError **error) {
    EngineSettings *settings = &engine->settings;
    if (!training_set_settle(&settings->training, settings->languages & LANGUAGE_WEBASSEMBLY,
                             error))
        return false;
    engine->trained_on = training_set_name(&settings->training);
    return true;
}

bool interpreter_open(Engine *engine, Isa *isa, GError **error) {
    const Loader *loader = loaders[dispatch_styles[engine->options.vm.dispatch].form];
    Interpreter *interpreter = engine->state = g_new(Interpreter, 1);
    *interpreter = (Interpreter){.isa = isa, .loader = loader};
    bool takes_rows = engine->options.fuse && mine_has_room(isa);
    if (!values_check_options(engine, error) ||
        ((takes_rows || loader->open) && !settle_training(engine, error)) ||
        (takes_rows && !add_mined_rows(engine, isa, error)))
        return false;
    interpreter->target = target_new(isa, error);
    if (!interpreter->target || !values_open(engine, error))
        return false;
    engine->lacks = interpreter->target->lacks;
    return !loader->open || (interpreter->vm = loader->open(engine, error));
}

// It has no target yet.
static Interpreter *interpreter_like(const Engine *engine, Isa *isa) {
    const Interpreter *original = interpreter_of(engine);
    Interpreter like = {.isa = isa,
                        .loader = original->loader,
                        .vm = original->vm,
                        .lender = original->loader->serves_any_isa ? engine : NULL};
    return g_memdup2(&like, sizeof like);
}

const Engine *interpreter_with_offsets(const Engine *engine) {
    Interpreter *original = interpreter_of(engine);
    if (original->twin)
        return original->twin;
    Interpreter *interpreter = interpreter_like(engine, isa_with_offsets(original->isa));
    interpreter->target = target_new(interpreter->isa, NULL);
    g_assert(interpreter->target); // an offset of 0 means the same in both
    original->twin = g_memdup2(engine, sizeof *engine);
    original->twin->state = interpreter;
    values_open(original->twin, NULL); // it has as many handlers as the original
    return original->twin;
}

Engine *interpreter_with_isa(const Engine *engine, Isa *isa, GError **error) {
    Interpreter *interpreter = interpreter_like(engine, isa);
    if (!(interpreter->target = target_new(isa, error))) {
        interpreter_close(interpreter);
        return NULL;
    }
    Engine *other = g_memdup2(engine, sizeof *engine);
    other->name = g_strdup(engine->name);
    other->state = interpreter;
    other->lacks = interpreter->target->lacks;
    if (values_open(other, error))
        return other;
    interpreter_close(interpreter);
    g_free(other->name);
    g_free(other);
    return NULL;
}

const Engine *interpreter_for(const Engine *engine, const Module *module) {
    return module && module->has_offsets ? interpreter_with_offsets(engine) : engine;
}

static const Engine *owner_of_vm(const Engine *engine) {
    const Engine *lender = interpreter_of(engine)->lender;
    return lender ? owner_of_vm(lender) : engine;
}

void interpreter_close(void *state) {
    Interpreter *interpreter = state;
    if (interpreter->twin)
        interpreter_close(interpreter->twin->state);
    g_free(interpreter->twin);
    if (interpreter->vm && !interpreter->lender)
        interpreter->loader->close(interpreter->vm);
    g_clear_pointer(&interpreter->variants, variants_free);
    target_free(interpreter->target);
    isa_free(interpreter->isa);
    g_free(interpreter);
}

const LoadedVm *interpreter_load(const Engine *engine, unsigned layout, GError **error) {
    engine = owner_of_vm(engine);
    LoadedVm *vm = &interpreter_of(engine)->layouts[layout];
    if (!vm->run) {
        g_auto(GStrv) path = interpreter_of(engine)->loader->build(engine, &layout, 1, error);
        vm->run = path ? (VmEntry *)library_open(*path, VM_ENTRY_NAME, &vm->library, error) : NULL;
    }
    return vm->run ? vm : NULL;
}

VmEntry *interpreter_probe(const Engine *engine, GError **error) {
    Interpreter *interpreter = interpreter_of(engine);
    if (!interpreter->probe)
        interpreter->probe = vm_load(interpreter->isa, values_probe_options(engine), error);
    return interpreter->probe;
}

typedef struct {
    VmCall call;
    GBytes *code;
    Boxes *boxes; // or NULL
} Prepared;

static void run_prepared(void *state, Guest *guest) {
    Prepared *prepared = state;
    if (prepared->boxes)
        boxes_start(prepared->boxes, guest);
    vm_call(&prepared->call, guest);
}

static void free_prepared(void *state) {
    g_bytes_unref(((Prepared *)state)->code);
    boxes_free(((Prepared *)state)->boxes);
    g_free(state);
}

char *interpreter_kept_name(const char *kind, const Executable *executable,
                            const CompileOptions *options, const char *recipe) {
    const Isa *isa = interpreter_of(executable->engine)->isa;
    g_autofree char *whole = g_strconcat(recipe, "\n", isa->text, isa->mined_text, NULL);
    return kept_name(kind, executable->engine, executable->module, options, whole);
}

// Every dispatch style runs the same bytecode, so they share an entry.
static Bytecode *find_or_compile(Executable *executable, const CompileOptions *options,
                                 GError **error) {
    const Target *target = interpreter_of(executable->engine)->target;
    g_autofree char *name = interpreter_kept_name("bytecode", executable, options, "");
    g_autoptr(GBytes) packed = kept_read(name);
    Bytecode *bytecode = packed ? bytecode_unpack(target->isa, packed) : NULL;
    if (bytecode)
        return bytecode;
    Phases *phases = executable_phases(executable, options);
    g_autoptr(IrProgram) ir =
        engine_optimise(executable->engine, executable->module, phases, error);
    bytecode = ir ? bytecode_compile(ir, target, phases, error) : NULL;
    if (name && bytecode && ir_program_size(ir) >= LEAST_KEPT_VALUES) {
        g_autoptr(GBytes) product = bytecode_pack(bytecode);
        kept_write(name, product);
    }
    return bytecode;
}

Bytecode *interpreter_compile(const Engine *engine, const Module *module, GError **error) {
    Executable executable = {.engine = interpreter_for(engine, module), .module = module};
    return find_or_compile(&executable, &(CompileOptions){.is_untimed = true}, error);
}

bool interpreter_prepare(Executable *executable, const CompileOptions *options, GError **error) {
    const Engine *engine = executable->engine =
        interpreter_for(executable->engine, executable->module);
    const Interpreter *interpreter = interpreter_of(engine);
    executable->bytecode = find_or_compile(executable, options, error);
    const LoadedVm *vm =
        executable->bytecode ? interpreter_load(engine, options->layout, error) : NULL;
    Boxes *boxes = NULL;
    if (!vm || !values_load(executable, &boxes, error))
        return false;
    executable->entries = executable->bytecode->entries;
    GBytes *code = interpreter->loader->load(executable, options, vm);
    Prepared prepared = {
        {vm->run, g_bytes_get_data(code, NULL), NULL, executable->entries}, code, boxes};
    executable->state = g_memdup2(&prepared, sizeof prepared);
    executable->run = run_prepared;
    executable->free_state = free_prepared;
    return true;
}

GStrv interpreter_flags(const Engine *engine) {
    return dispatch_flags(engine->options.vm.dispatch, engine->options.vm.compiler);
}

bool interpreter_build(const Engine *engine, const Module *module,
                       G_GNUC_UNUSED uint64_t memory_size, const unsigned *layouts, unsigned count,
                       GError **error) {
    engine = owner_of_vm(interpreter_for(engine, module));
    g_auto(GStrv) paths = interpreter_of(engine)->loader->build(engine, layouts, count, error);
    return paths != NULL;
}

static bool prebuild(const Engine *engine, unsigned count, GError **error) {
    unsigned layouts[LIBRARY_LAYOUTS] = {0};
    for (unsigned i = 0; i < count; i++)
        layouts[i] = i;
    VmOptions probe = values_probe_options(engine);
    g_auto(GStrv) path = vm_build(interpreter_of(engine)->isa, &probe, layouts, 1, error);
    return path && interpreter_build(engine, NULL, 0, layouts, count, error);
}

bool interpreter_prebuild(const Engine *engine, unsigned count, GError **error) {
    Languages languages = engine->settings.languages;
    Engine twin = *engine; // the caller may be trying another compiler than the original has
    twin.state = interpreter_with_offsets(engine)->state;
    return (!(languages & LANGUAGE_VMC) || prebuild(engine, count, error)) &&
           (!(languages & LANGUAGE_WEBASSEMBLY) || prebuild(&twin, count, error));
}

char *interpreter_source(const Engine *engine) {
    return interpreter_of(engine)->loader->source(engine);
}

char *interpreter_check(const Engine *engine, unsigned layout, GError **error) {
    const LoadedVm *vm = interpreter_load(engine, layout, error);
    return vm ? interpreter_of(engine)->loader->check(engine, vm, error) : NULL;
}
