#include "vms/mine/training.h"

#include "compiler/front/front.h"
#include "support/paths.h"
#include "vms/runtime/cache.h"
#include "vms/trace/trace.h"

#include <string.h>

static const char training_folder[] = "workloads/training";

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool list_programs(GPtrArray *paths, GError **error) {
    g_autofree char *path = paths_data(training_folder);
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    for (const char *file; folder && (file = g_dir_read_name(folder));)
        if (g_str_has_suffix(file, ".vmc"))
            g_ptr_array_add(paths, g_build_filename(path, file, NULL));
    g_ptr_array_sort(paths, compare_paths);
    return folder != NULL;
}

static GBytes *read_bytes(const char *path, GError **error) {
    char *bytes;
    gsize size;
    return g_file_get_contents(path, &bytes, &size, error) ? g_bytes_new_take(bytes, size) : NULL;
}

static char *input_path(void) {
    g_autofree char *folder = paths_data(training_folder);
    return g_build_filename(folder, "input.txt", NULL);
}

static void hash_part(GChecksum *hash, const void *bytes, size_t size) {
    g_checksum_update(hash, (const guchar *)&size, sizeof size);
    g_checksum_update(hash, bytes ? bytes : "", (gssize)size);
}

static void hash_named(GChecksum *hash, const TrainingProgram *named) {
    const Sources *sources = named->program->sources;
    for (uint32_t i = 0; i < sources_count(sources); i++)
        hash_part(hash, sources_get(sources, i)->text, sources_get(sources, i)->size);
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

GBytes *training_derive(const char *kind, const char *description, const GArray *named,
                        Derivation *derive, const void *context, GError **error) {
    g_autofree char *name = entry_name(kind, description, named);
    g_autofree char *path = cache_find(name);
    if (path)
        return read_bytes(path, error);
    g_autoptr(GBytes) bytes = derive(context, error);
    const char *data = bytes ? g_bytes_get_data(bytes, NULL) : NULL;
    path = bytes ? cache_store(name, data ? data : "", g_bytes_get_size(bytes), error) : NULL;
    return path ? g_steal_pointer(&bytes) : NULL;
}

static bool visit_one(Lesson lesson, LessonVisitor *visit, void *context, GError **error) {
    g_autoptr(IrProgram) ir =
        ir_compile(lesson.program->program, &(OptOptions){.level = OPT_O2}, error);
    lesson.ir = ir;
    return ir && visit(&lesson, context, error);
}

static bool visit_shipped(LessonVisitor *visit, void *context, GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = input_path();
    g_autoptr(GBytes) input = read_bytes(path, error);
    if (!input || !list_programs(paths, error))
        return false;
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(Module) program = vmc_load(paths->pdata[i], error);
        TrainingProgram shipped = {program, input, SANDBOX_DEFAULT_MEMORY};
        if (!program || !visit_one((Lesson){i, NULL, &shipped}, visit, context, error))
            return false;
    }
    return true;
}

bool training_visit(const GArray *named, LessonVisitor *visit, void *context, GError **error) {
    for (guint i = 0; named && i < named->len; i++)
        if (!visit_one((Lesson){i, NULL, &g_array_index(named, TrainingProgram, i)}, visit, context,
                       error))
            return false;
    return named || visit_shipped(visit, context, error);
}

double *lesson_profile(const Lesson *lesson, const Bytecode *bytecode, VmEntry *probe,
                       GError **error) {
    const Module *program = lesson->program->program;
    SandboxOptions options = {lesson->program->memory_size, false, lesson->program->input,
                              SANDBOX_DEFAULT_OUTPUT_LIMIT};
    g_autoptr(Sandbox) sandbox = module_check_memory(program, options.memory_size, error)
                                     ? sandbox_new(&options, error)
                                     : NULL;
    if (!sandbox)
        return NULL;
    sandbox_reset(sandbox, program->image, program->image_size);
    g_autoptr(Trace) trace = trace_of_bytecode(bytecode);
    Trap trap = trace_run(trace, probe, bytecode_start(bytecode), sandbox);
    if (trap != TRAP_NONE) {
        (void)FAIL(error, "cannot train on %s: it traps with '%s'",
                   sources_get(program->sources, 0)->name, trap_name(trap));
        return NULL;
    }
    double total = 0, *shares = g_new(double, trace->stop_count);
    for (uint32_t i = 0; i < trace->stop_count; i++)
        total += (double)trace->stops[i].visits;
    for (uint32_t i = 0; i < trace->stop_count; i++)
        shares[i] = (double)trace->stops[i].visits / total;
    return shares;
}
