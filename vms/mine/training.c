#include "vms/mine/training.h"

#include "compiler/front/front.h"
#include "compiler/opt/optimise.h"
#include "support/files.h"
#include "support/paths.h"
#include "vms/runtime/cache.h"
#include "vms/trace/trace.h"

#include <string.h>

#define SHIPPED "workloads/training"

static void hash_part(GChecksum *hash, const void *bytes, size_t size) {
    g_checksum_update(hash, (const guchar *)&size, sizeof size);
    g_checksum_update(hash, bytes ? bytes : "", (gssize)size);
}

static void hash_named(GChecksum *hash, const TrainingProgram *named) {
    module_hash(named->module, hash);
    hash_part(hash, g_bytes_get_data(named->input, NULL), g_bytes_get_size(named->input));
    hash_part(hash, &named->memory_size, sizeof named->memory_size);
}

static char *entry_name(const char *kind, const char *description, const GArray *named) {
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_MD5);
    hash_part(hash, source_fingerprint, strlen(source_fingerprint));
    hash_part(hash, description, strlen(description));
    for (guint i = 0; named && i < named->len; i++)
        hash_named(hash, &g_array_index(named, TrainingProgram, i));
    return g_strconcat(kind, "-", g_checksum_get_string(hash), NULL);
}

GBytes *training_derive(const char *kind, const Isa *isa, const Training *training,
                        Derivation *derive, void *context, GError **error) {
    g_autofree char *name = entry_name(kind, isa->text, training->named);
    g_autoptr(GBytes) bytes = cache_read(name);
    if (bytes)
        return g_steal_pointer(&bytes);
    bytes = derive(isa, training, context, error);
    const char *data = bytes ? g_bytes_get_data(bytes, NULL) : NULL;
    g_autofree char *path =
        bytes ? cache_store(name, data ? data : "", g_bytes_get_size(bytes), error) : NULL;
    return path ? g_steal_pointer(&bytes) : NULL;
}

typedef struct {
    unsigned lacks;
    TrainingVisitor *visit;
    void *context;
} Visit;

static bool visit_one(unsigned index, const TrainingProgram *program, Visit visit, GError **error) {
    g_autoptr(IrProgram) ir =
        ir_compile(program->module, &(OptOptions){.level = OPT_O2, .lacks = visit.lacks}, error);
    return ir && visit.visit(&(TrainingExample){index, ir, program}, visit.context, error);
}

static bool visit_shipped(Visit visit, GError **error) {
    g_autofree char *folder = paths_data(SHIPPED);
    g_autofree char *input_path = g_build_filename(folder, "input.txt", NULL);
    g_autoptr(GBytes) input = files_read(input_path, SIZE_MAX, error);
    g_autoptr(GPtrArray) names = input ? paths_list(SHIPPED, ".vmc", error) : NULL;
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        g_autoptr(Module) module = vmc_load(path, error);
        TrainingProgram shipped = {module, input, SANDBOX_DEFAULT_MEMORY};
        if (!module || !visit_one(i, &shipped, visit, error))
            return false;
    }
    return names != NULL;
}

bool training_visit(const GArray *named, unsigned lacks, TrainingVisitor *visitor, void *context,
                    GError **error) {
    Visit visit = {lacks, visitor, context};
    for (guint i = 0; named && i < named->len; i++)
        if (!visit_one(i, &g_array_index(named, TrainingProgram, i), visit, error))
            return false;
    return named || visit_shipped(visit, error);
}

// Gives a TrainingRun's shares, for the caller to free.
static double *profile(const TrainingExample *example, const Bytecode *bytecode, VmEntry *probe,
                       GError **error) {
    const Module *module = example->program->module;
    SandboxOptions options = {.memory_size = example->program->memory_size,
                              .input = example->program->input,
                              .output_limit = SANDBOX_DEFAULT_OUTPUT_LIMIT,
                              .least_memory_size = sandbox_least_memory(module)};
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
    return shares && survey->survey(&(TrainingRun){example->index, draft, bytecode, shares},
                                    survey->context, error);
}

bool training_survey(const Training *training, const Target *target, TrainingCode code,
                     TrainingSurveyor *surveyor, void *context, GError **error) {
    Survey survey = {training->compiler, code, surveyor, context, .plain = {.target = target}};
    bool is_done = training_visit(training->named, target->lacks, survey_example, &survey, error);
    target_free(survey.offset_target);
    isa_free(survey.offset_isa);
    return is_done;
}
