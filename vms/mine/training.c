#include "vms/mine/training.h"

#include "compiler/opt/optimise.h"
#include "vms/runtime/cache.h"
#include "vms/trace/trace.h"

#include <string.h>

char *training_entry(const char *kind, const Isa *isa, const TrainingSet *set) {
    const char *description = isa ? isa->text : "";
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(hash, (const guchar *)source_fingerprint, -1);
    g_checksum_update(hash, (const guchar *)description, (gssize)strlen(description) + 1);
    training_set_hash(set, hash);
    return g_strconcat(kind, "-", g_checksum_get_string(hash), NULL);
}

GBytes *training_derive(const char *kind, const Isa *isa, const Training *training,
                        Derivation *derive, void *context, GError **error) {
    g_autofree char *name = training_entry(kind, isa, training->set);
    g_autoptr(GBytes) bytes = cache_read(name);
    g_autoptr(CacheWriter) writer = bytes ? NULL : cache_writer_new(name, error);
    if (!writer || (bytes = cache_read(name)))
        return g_steal_pointer(&bytes);
    bytes = derive(isa, training, context, error);
    const char *data = bytes ? g_bytes_get_data(bytes, NULL) : NULL;
    g_autofree char *path =
        bytes ? cache_writer_put(writer, name, data ? data : "", g_bytes_get_size(bytes), error)
              : NULL;
    return path ? g_steal_pointer(&bytes) : NULL;
}

bool training_visit(const TrainingSet *set, unsigned lacks, TrainingVisitor *visitor, void *context,
                    GError **error) {
    g_autoptr(GArray) programs = training_set_load(set, error);
    g_autofree double *weights = programs ? training_weights(programs) : NULL;
    for (guint i = 0; programs && i < programs->len; i++) {
        const TrainingProgram *program = &g_array_index(programs, TrainingProgram, i);
        g_autoptr(IrProgram) ir =
            ir_compile(program->module, &(OptOptions){.level = OPT_O2, .lacks = lacks}, error);
        if (!ir)
            return false;
        g_autoptr(GError) failure = NULL;
        if (!visitor(&(TrainingExample){i, ir, program, weights[i]}, context, &failure) &&
            failure->code != ERROR_BEYOND_ISA) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        }
    }
    return programs != NULL;
}

// Gives a TrainingRun's shares, for the caller to free.
static double *profile(const TrainingExample *example, const Bytecode *bytecode, VmEntry *probe,
                       GError **error) {
    const Module *module = example->program->module;
    SandboxOptions options = {.memory_size = example->program->memory_size,
                              .input = example->program->input,
                              .output_limit = SANDBOX_DEFAULT_OUTPUT_LIMIT,
                              .least_memory_size = sandbox_least_memory(module),
                              .is_untimed = true};
    g_autoptr(Sandbox) sandbox = module_check_memory(module, options.memory_size, error)
                                     ? sandbox_new(&options, error)
                                     : NULL;
    if (!sandbox)
        return NULL;
    sandbox_reset(sandbox, module);
    g_auto(Trace) trace = trace_of_bytecode(bytecode, probe);
    Trap trap = trace_run(&trace, sandbox);
    if (trap != TRAP_NONE) {
        g_autofree char *end = sandbox_describe(sandbox, trap);
        (void)FAIL(error, "cannot train on %s: it %s with '%s'",
                   sources_get(module->sources, 0)->name, trap == TRAP_EXIT ? "ends" : "traps",
                   end);
        return NULL;
    }
    double total = 0, *shares = g_new(double, trace.points->len);
    for (uint32_t i = 0; i < trace.points->len; i++)
        total += (double)trace_point_steps(&g_array_index(trace.points, TracePoint, i));
    for (uint32_t i = 0; i < trace.points->len; i++)
        shares[i] = (double)g_array_index(trace.points, TracePoint, i).visits / total;
    return shares;
}

// A machine's rows, as the programs of one kind read them. Each part is made when it is needed.
typedef struct {
    const Target *target;
    VmEntry *probe;
} Reading;

typedef struct {
    const HostCompiler *compiler;
    TrainingCode code;
    TrainingSurveyor *survey;
    void *context;
    Reading plain, with_offsets;
    Isa *offset_isa;
    Target *offset_target;
} Survey;

static const Reading *reading_for(Survey *survey, const Module *module, GError **error) {
    Reading *reading = module->has_offsets ? &survey->with_offsets : &survey->plain;
    if (!reading->target) {
        survey->offset_isa = isa_with_offsets(survey->plain.target->isa);
        reading->target = survey->offset_target = target_new(survey->offset_isa, error);
        if (!reading->target)
            return NULL;
        survey->offset_target->fused_units = survey->plain.target->fused_units;
    }
    if (!reading->probe)
        reading->probe = vm_load(reading->target->isa, vm_probe_options(survey->compiler), error);
    return reading->probe ? reading : NULL;
}

static bool survey_example(const TrainingExample *example, void *context, GError **error) {
    Survey *survey = context;
    const Reading *reading = reading_for(survey, example->program->module, error);
    g_autoptr(Draft) draft = reading ? draft_new(example->ir, reading->target, NULL, error) : NULL;
    if (!draft || (survey->code == TRAINING_FUSED && !draft_fuse(draft, NULL, error)))
        return false;
    g_autoptr(Bytecode) bytecode = draft_assemble(draft, error);
    g_autofree double *shares = bytecode ? profile(example, bytecode, reading->probe, error) : NULL;
    return shares &&
           survey->survey(&(TrainingRun){example->index, draft, bytecode, shares, example->weight},
                          survey->context, error);
}

bool training_survey(const Training *training, const Target *target, TrainingCode code,
                     TrainingSurveyor *surveyor, void *context, GError **error) {
    Survey survey = {training->compiler, code, surveyor, context, .plain = {.target = target}};
    bool is_done = training_visit(training->set, target->lacks, survey_example, &survey, error);
    target_free(survey.offset_target);
    isa_free(survey.offset_isa);
    return is_done;
}
