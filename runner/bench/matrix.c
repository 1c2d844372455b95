#include "runner/bench/matrix.h"

#include "runner/cli/command.h"
#include "runner/cli/progress.h"
#include "runner/store/cell_identity.h"
#include "support/files.h"
#include "support/strv.h"
#include "support/suggest.h"
#include "support/text.h"
#include "vms/engine/compiler.h"
#include "vms/engine/defaults.h"
#include "vms/engine/label.h"

#include <string.h>

// `seen` counts the uses of each name so far.
static char *unique_name(json_t *seen, const char *name) {
    int64_t uses = field_integer(seen, name) + 1;
    json_object_set_new_nocheck(seen, name, json_integer(uses));
    g_autofree char *valid = text_valid(name);
    return uses == 1 ? g_steal_pointer(&valid) : g_strdup_printf("%s#%d", valid, (int)uses);
}

bool matrix_check_baseline(const Plan *plan, const char *baseline, GError **error) {
    g_auto(GStrv) typed = engine_names_numbered((const char *const *)plan->engines);
    if (!baseline || g_strv_contains((const char *const *)typed, baseline))
        return true;
    g_auto(GStrv) labels = engine_labels((const char *const *)plan->engines, error);
    if (!labels || g_strv_contains((const char *const *)labels, baseline))
        return labels != NULL;
    g_autofree char *list = g_strjoinv(", ", labels);
    g_autofree char *hint = suggest_hint(baseline, (const char *const *)labels);
    return FAIL_USAGE(error, "the baseline '%s' is not among the engines (%s)%s", baseline, list,
                      hint);
}

static GStrv expand_names(const char *const *names, GError **error) {
    if (!*names)
        return workload_names(WORKLOADS_STUDY, error);
    g_autoptr(GStrvBuilder) expanded = g_strv_builder_new();
    for (; *names; names++) {
        if (!g_str_equal(*names, "all")) {
            g_strv_builder_add(expanded, *names);
            continue;
        }
        g_auto(GStrv) all = workload_names(WORKLOADS_ALL, error);
        if (!all)
            return NULL;
        strv_builder_add_all(expanded, (const char **)all);
    }
    return g_strv_builder_end(expanded);
}

GPtrArray *matrix_open_workloads(const char *const *names, double timeout, GError **error) {
    g_auto(GStrv) expanded = expand_names(names, error);
    g_autoptr(GPtrArray) workloads = g_ptr_array_new_with_free_func((GDestroyNotify)workload_free);
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **name = expanded; name && *name; name++) {
        g_autoptr(Workload) workload = workload_open(*name, &(WorkloadOptions){timeout}, error);
        if (!workload)
            return NULL;
        if (g_hash_table_add(paths, g_strdup(workload->path)))
            g_ptr_array_add(workloads, g_steal_pointer(&workload));
    }
    return expanded ? g_steal_pointer(&workloads) : NULL;
}

static void free_engine(BenchEngine *engine) {
    if (!engine->is_control)
        engine_free(engine->engine);
    g_free(engine->name);
    g_free(engine);
}

static void add_engine(Matrix *matrix, Engine *engine, char *name, bool is_control) {
    BenchEngine *added = g_new(BenchEngine, 1);
    *added = (BenchEngine){engine, name, hash_of_description(engine), is_control};
    g_ptr_array_add(matrix->engines, added);
}

static bool load_engines(Matrix *matrix, const Plan *plan, GError **error) {
    g_auto(GStrv) names = engine_labels((const char *const *)plan->engines, error);
    if (!names)
        return false;
    g_autoptr(GPtrArray) engines = g_ptr_array_new();
    for (size_t i = 0; names[i]; i++) {
        Engine *engine = engine_new(plan->engines[i], plan->settings, error);
        if (!engine)
            return false;
        add_engine(matrix, engine, g_strdup(names[i]), false);
        g_ptr_array_add(engines, engine);
    }
    const BenchEngine *first = matrix->engines->pdata[0];
    add_engine(matrix, first->engine, g_strconcat(first->name, " (control)", NULL), true);
    return engine_compiler_share(engines, error);
}

static void free_case(BenchCase *which) {
    g_free(which->label);
    g_clear_pointer(&which->subject, subject_free);
    g_clear_pointer(&which->expected, g_bytes_unref);
    json_decref(which->row);
    json_decref(which->picture);
    json_decref(which->cells);
    g_free(which);
}

static json_t *hash_value(GBytes *bytes) {
    if (!bytes)
        return json_null();
    Hash hash = hash_of_bytes(bytes);
    return json_string(hash.text);
}

static json_t *describe_case(const Workload *workload, const char *label, const WorkloadCase *which,
                             const Subject *subject) {
    Hash source = hash_of_program(subject->program);
    return json_pack(
        "{so so so sI sI ss so so}", "workload", value_text(label), "name", value_text(which->name),
        "about", value_text(workload->about), "memory_bytes", (json_int_t)subject->memory_size,
        "input_bytes", (json_int_t)g_bytes_get_size(subject->input), "source_hash", source.text,
        "script_hash", hash_value(workload->text), "input_hash", hash_value(subject->input));
}

// Takes `subject`.
static bool add_case(Matrix *matrix, unsigned id, Workload *workload, const WorkloadCase *which,
                     Subject *subject, json_t *row, GError **error) {
    BenchCase *added = g_new(BenchCase, 1);
    *added = (BenchCase){.id = id,
                         .label = g_strconcat(field_text(row, "workload"), "/", which->name, NULL),
                         .subject = subject,
                         .source = hash_of_program(subject->program),
                         .row = json_incref(row)};
    g_ptr_array_add(matrix->cases, added);
    if (workload_has_expect(workload) &&
        !(added->expected = workload_expect(workload, which, subject->input, NULL, error)))
        return false;
    if (workload_has_picture(workload) &&
        !(added->picture = workload_picture(workload, which, subject->input, error)))
        return false;
    g_autofree char *judge = added->expected ? g_strdup("expect") : defaults_get("reference");
    json_object_set_new(row, "checked_against", value_text(judge));
    return true;
}

static bool load_input(const Plan *plan, GPtrArray *workloads, GBytes **input, GError **error) {
    bool is_wanted = false;
    for (unsigned i = 0; i < workloads->len; i++)
        is_wanted |= !workload_has_input(workloads->pdata[i]);
    if (!plan->input)
        return true;
    if (!is_wanted)
        return FAIL_USAGE(error, "--input feeds a bare PROG.vmc; these workloads make their own");
    *input = files_read(plan->input, SIZE_MAX, error);
    return *input != NULL;
}

// Namesakes, such as a/w.vmc and b/w.vmc, go by their paths as they were typed.
static const char *workload_label(const Plan *plan, GPtrArray *workloads,
                                  const Workload *workload) {
    unsigned namesakes = 0;
    for (unsigned i = 0; i < workloads->len; i++)
        namesakes += g_str_equal(((Workload *)workloads->pdata[i])->name, workload->name);
    g_autofree char *file = files_resolve(workload->path);
    for (const char *const *typed = plan->workloads; namesakes > 1 && *typed; typed++) {
        g_autofree char *path = files_resolve(*typed);
        if (g_str_equal(path, file))
            return *typed;
    }
    return workload->name;
}

static void add_content(json_t *content, const char *label, IdentityParts parts,
                        const json_t *row) {
    json_array_append_new(content,
                          json_pack("[o o]", value_text(label), cell_identity_values(parts, row)));
}

// Workloads are dealt to the shards in turn. The other shards' cases are read only to be hashed,
// so that shards which saw different files are never joined.
static bool load_cases(Matrix *matrix, const Plan *plan, GPtrArray *workloads, json_t *content,
                       GError **error) {
    g_autoptr(GBytes) input = NULL;
    if (!load_input(plan, workloads, &input, error))
        return false;
    g_autoptr(json_t) seen = json_object();
    g_autoptr(Progress) progress = progress_new("loading", workloads->len);
    unsigned id = 0;
    for (unsigned i = 0; i < workloads->len; i++) {
        Workload *workload = workloads->pdata[i];
        g_autofree char *label = unique_name(seen, workload_label(plan, workloads, workload));
        g_autoptr(GPtrArray) cases = workload_cases(workload, plan->quick);
        for (unsigned j = 0; j < cases->len; j++, id++) {
            const WorkloadCase *which = cases->pdata[j];
            progress_show(progress, label);
            g_autoptr(Subject) subject = subject_new(workload, which, input, error);
            if (!subject)
                return false;
            g_autoptr(json_t) row = describe_case(workload, label, which, subject);
            add_content(content, workload->name, IDENTITY_CASE, row);
            if (i % plan->shards + 1 == plan->shard &&
                !add_case(matrix, id, workload, which, g_steal_pointer(&subject), row, error))
                return false;
        }
        progress_advance(progress, 1);
    }
    return true;
}

Matrix *matrix_load(const Plan *plan, GPtrArray *workloads, GError **error) {
    g_autoptr(Matrix) matrix = g_new(Matrix, 1);
    matrix->engines = g_ptr_array_new_with_free_func((GDestroyNotify)free_engine);
    matrix->cases = g_ptr_array_new_with_free_func((GDestroyNotify)free_case);
    g_autoptr(json_t) content = json_array();
    if (!load_engines(matrix, plan, error) || !load_cases(matrix, plan, workloads, content, error))
        return NULL;
    for (unsigned i = 0; i < matrix->engines->len; i++) {
        const BenchEngine *engine = matrix->engines->pdata[i];
        g_autoptr(json_t) row = identity_of_engine(engine->engine);
        add_content(content, engine->name, IDENTITY_ENGINE, row);
    }
    g_autofree char *text = json_dumps(content, JSON_COMPACT);
    matrix->content = hash_of_data(text, strlen(text));
    return g_steal_pointer(&matrix);
}

void matrix_free(Matrix *matrix) {
    g_ptr_array_unref(matrix->engines);
    g_ptr_array_unref(matrix->cases);
    g_free(matrix);
}
