#include "vms/mine/training_set.h"

#include "compiler/front/front.h"
#include "support/files.h"
#include "support/paths.h"
#include "vms/runtime/sandbox.h"

enum { SHORT_HASH = 12 };

static TrainingKind kind_of(const TrainingSet *set) {
    return set && set->kind != TRAINING_UNSETTLED ? set->kind : TRAINING_VMC;
}

bool training_set_settle(TrainingSet *set, bool for_webassembly, GError **error) {
    if (set->kind == TRAINING_UNSETTLED)
        set->kind = !for_webassembly         ? TRAINING_VMC
                    : c_programs_check(NULL) ? TRAINING_MIXED
                                             : TRAINING_FALLBACK;
    return set->kind != TRAINING_MIXED || *set->c_part.hash || c_programs_find(&set->c_part, error);
}

static void hash_program(const TrainingProgram *program, GChecksum *hash) {
    size_t size = 0;
    const guchar *input = g_bytes_get_data(program->input, &size);
    module_hash(program->module, hash);
    g_checksum_update(hash, (const guchar *)&size, sizeof size);
    g_checksum_update(hash, input, (gssize)size);
    g_checksum_update(hash, (const guchar *)&program->memory_size, sizeof program->memory_size);
}

void training_set_hash(const TrainingSet *set, GChecksum *hash) {
    if (kind_of(set) == TRAINING_MIXED)
        g_checksum_update(hash, (const guchar *)set->c_part.hash, -1);
    for (guint i = 0; kind_of(set) == TRAINING_NAMED && i < set->named->len; i++)
        hash_program(&g_array_index(set->named, TrainingProgram, i), hash);
}

const char *training_set_name(const TrainingSet *set) {
    TrainingKind kind = kind_of(set);
    if (kind == TRAINING_VMC || kind == TRAINING_FALLBACK)
        return g_intern_string(kind == TRAINING_VMC ? TRAINING_VMC_NAME : TRAINING_FALLBACK_NAME);
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_MD5);
    training_set_hash(set, hash);
    g_autofree char *name =
        g_strdup_printf("%s-%.*s", kind == TRAINING_MIXED ? TRAINING_MIXED_NAME : "named",
                        SHORT_HASH, g_checksum_get_string(hash));
    return g_intern_string(name);
}

static void clear_program(void *data) {
    TrainingProgram *program = data;
    module_free(program->module);
    g_bytes_unref(program->input);
}

static void add_program(GArray *programs, Module *module, GBytes *input) {
    TrainingProgram program = {module, g_bytes_ref(input), SANDBOX_DEFAULT_MEMORY};
    g_array_append_val(programs, program);
}

static bool add_vmc(GArray *programs, GError **error) {
    g_autofree char *folder = paths_data(TRAINING_VMC_FOLDER);
    g_autofree char *input_path = g_build_filename(folder, "input.txt", NULL);
    g_autoptr(GBytes) input = files_read(input_path, SIZE_MAX, error);
    g_autoptr(GPtrArray) names = input ? paths_list(TRAINING_VMC_FOLDER, ".vmc", error) : NULL;
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        Module *module = vmc_load(path, error);
        if (!module)
            return false;
        add_program(programs, module, input);
    }
    return names != NULL;
}

static bool add_c(GArray *programs, const CEdition *edition, GError **error) {
    g_autoptr(GPtrArray) modules = c_programs_load(edition, error);
    g_autoptr(GBytes) no_input = g_bytes_new_static("", 0);
    while (modules && modules->len)
        add_program(programs, g_ptr_array_steal_index(modules, 0), no_input);
    return modules != NULL;
}

GArray *training_set_load(const TrainingSet *set, GError **error) {
    if (kind_of(set) == TRAINING_NAMED)
        return g_array_ref(set->named);
    g_autoptr(GArray) programs = g_array_new(false, false, sizeof(TrainingProgram));
    g_array_set_clear_func(programs, clear_program);
    bool is_loaded = add_vmc(programs, error) &&
                     (kind_of(set) != TRAINING_MIXED || add_c(programs, &set->c_part, error));
    return is_loaded ? g_steal_pointer(&programs) : NULL;
}

static bool is_webassembly(const GArray *programs, guint index) {
    return g_array_index(programs, TrainingProgram, index).module->invocation.binary != NULL;
}

double *training_weights(const GArray *programs) {
    unsigned counts[2] = {0};
    for (guint i = 0; i < programs->len; i++)
        counts[is_webassembly(programs, i)]++;
    double of_language = programs->len / (counts[0] && counts[1] ? 2.0 : 1.0);
    double *weights = g_new(double, programs->len);
    for (guint i = 0; i < programs->len; i++)
        weights[i] = of_language / counts[is_webassembly(programs, i)];
    return weights;
}
