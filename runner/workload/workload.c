#include "runner/workload/workload.h"

#include "compiler/front/front.h"
#include "runner/fields.h"
#include "runner/workload/script.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/suggest.h"
#include "support/text.h"
#include "vms/program/program.h"
#include "vms/runtime/sandbox.h"

static GStrv list_in(const json_t *described, const char *key) {
    const json_t *items = json_object_get(described, key);
    GStrv list = g_new0(char *, json_array_size(items) + 1);
    FOR_EACH (item, items)
        list[item_index] = g_strdup(json_string_value(item));
    return list;
}

static void case_free(void *data) {
    WorkloadCase *which = data;
    g_strfreev(which->arguments);
    g_strfreev(which->sources);
    g_strfreev(which->include);
    g_strfreev(which->defines);
    g_free(which);
}

// `described` is what a script says of the case, or NULL.
static void add_case(Workload *workload, const char *name, const char *program,
                     const json_t *described) {
    g_autofree char *folder = g_path_get_dirname(workload->path);
    g_autofree char *path = program ? g_canonicalize_filename(program, folder) : NULL;
    WorkloadCase which = {
        g_intern_string(name),         json_is_true(json_object_get(described, "quick")),
        g_intern_string(path),         list_in(described, "arguments"),
        list_in(described, "sources"), list_in(described, "include"),
        list_in(described, "defines")};
    g_ptr_array_add(workload->cases, g_memdup2(&which, sizeof which));
}

static Workload *workload_new(const char *path) {
    g_autofree char *file = g_path_get_basename(path);
    Workload *workload = g_new(Workload, 1);
    *workload = (Workload){
        .name = text_valid(file),
        .memory_size = WORKLOAD_DEFAULT_MEMORY,
        .output_limit = SANDBOX_DEFAULT_OUTPUT_LIMIT,
        .cases = g_ptr_array_new_with_free_func(case_free),
        .about = "",
    };
    *strrchr(workload->name, '.') = '\0';
    // With the folder's links resolved, ".." in a program's path means what it does to the system.
    g_autofree char *parent = g_path_get_dirname(path);
    workload->folder = realpath(parent, NULL);
    workload->path = g_canonicalize_filename(workload->folder ? file : path, workload->folder);
    return workload;
}

void workload_free(Workload *workload) {
    g_free(workload->name);
    g_free(workload->path);
    g_ptr_array_unref(workload->cases);
    g_bytes_unref(workload->text);
    g_clear_pointer(&workload->script, sources_free);
    free(workload->folder);
    g_free(workload);
}

static json_t *ask_for_json(const Workload *workload, const Question *question, GError **error) {
    g_autoptr(GBytes) text = script_ask(workload, question, error);
    return text ? json_loadb(g_bytes_get_data(text, NULL), g_bytes_get_size(text), 0, NULL) : NULL;
}

static void take_description(Workload *workload, json_t *description) {
    const char *about = "";
    json_int_t memory = (json_int_t)workload->memory_size;
    json_int_t output_limit = (json_int_t)workload->output_limit;
    json_unpack(description, "{s?s s?I s?I}", "about", &about, "memory", &memory, "output_limit",
                &output_limit);
    workload->about = g_intern_string(about);
    workload->memory_size = memory;
    workload->output_limit = output_limit;
    workload->has_input = json_is_true(json_object_get(description, "input"));
    workload->has_expect = json_is_true(json_object_get(description, "expect"));
    workload->has_picture = json_is_true(json_object_get(description, "picture"));
    FOR_EACH (each, json_object_get(description, "cases"))
        add_case(workload, field_text(each, "name"), field_text(each, "program"), each);
}

static Workload *open_script(const char *path, double timeout, GError **error) {
    g_autoptr(Workload) workload = workload_new(path);
    workload->timeout = timeout;
    workload->script = sources_new();
    const Source *source = sources_load(workload->script, path, error);
    if (source && !workload->folder)
        (void)FAIL(error, "cannot find the absolute path of %s", path);
    if (!source || !workload->folder)
        return NULL;
    workload->text = g_bytes_new(source->text, source->size);
    g_autoptr(json_t) description =
        ask_for_json(workload, &(Question){.topic = "description"}, error);
    if (!description)
        return NULL;
    take_description(workload, description);
    return g_steal_pointer(&workload);
}

static Workload *open_program(const char *path, GError **error) {
    g_autoptr(GBytes) start = files_read(path, 1, error);
    if (!start)
        return NULL;
    Workload *workload = workload_new(path);
    add_case(workload, "default", workload->path, NULL);
    return workload;
}

static void refuse_name(const char *name, GError **error) {
    g_auto(GStrv) names = workload_names(WORKLOADS_NAMED, error);
    if (!names)
        return;
    g_autofree char *hint = suggest_hint(name, (const char *const *)names);
    const char *what = g_file_test(name, G_FILE_TEST_IS_DIR) ? "a folder" : "not a workload";
    if (g_file_test(name, G_FILE_TEST_EXISTS))
        (void)FAIL_USAGE(error, "%s is %s; name a .lua, .vmc, .wasm or .c file", name, what);
    else
        (void)FAIL_USAGE(error, "unknown workload '%s'%s", name,
                         *hint ? hint : "; 'vmduel bench --list' shows them all");
}

Workload *workload_open(const char *name_or_path, const WorkloadOptions *options, GError **error) {
    double timeout = options && options->timeout > 0 ? options->timeout : WORKLOAD_DEFAULT_TIMEOUT;
    g_autofree char *lower = g_ascii_strdown(name_or_path, -1);
    if (program_kind(name_or_path) != PROGRAM_UNKNOWN)
        return open_program(name_or_path, error);
    if (g_str_has_suffix(lower, ".lua"))
        return open_script(name_or_path, timeout, error);
    g_autofree char *shipped = workload_shipped_path(name_or_path);
    if (shipped)
        return open_script(shipped, timeout, error);
    refuse_name(name_or_path, error);
    return NULL;
}

GPtrArray *workload_cases(const Workload *workload, bool quick) {
    GPtrArray *chosen = g_ptr_array_new();
    EACH (WorkloadCase, which, workload->cases)
        if (which->quick == quick)
            g_ptr_array_add(chosen, which);
    if (chosen->len == 0)
        g_ptr_array_extend(chosen, workload->cases, NULL, NULL);
    return chosen;
}

static const Source *add_generated(const Workload *workload, const WorkloadCase *which,
                                   Sources *sources, GError **error) {
    Question question = {.topic = "program", .case_name = which->name};
    g_autoptr(GBytes) text = script_ask(workload, &question, error);
    g_autofree char *name =
        g_strdup_printf("%s/%s.generated.vmc", workload->folder, workload->name);
    return text ? sources_add(sources, name, g_bytes_get_data(text, NULL), g_bytes_get_size(text),
                              error)
                : NULL;
}

// What a script names or generates reaches no further than the script itself can read.
Module *workload_program(const Workload *workload, const WorkloadCase *which, GError **error) {
    Sources *sources = sources_new();
    g_autofree char *shipped = paths_data("workloads");
    g_autofree char *library = paths_data("workloads/lib");
    if (workload->script)
        sources_confine(sources, (const char *[]){workload->folder, shipped, NULL}, library,
                        "a script's program and its imports must lie in the script's own folder, "
                        "or among the shipped workloads, or be exact copies of shipped libraries");
    if (!which->program)
        return vmc_new(sources, add_generated(workload, which, sources, error), error);
    ProgramRecipe recipe = {which->program,
                            (const char *const *)which->arguments,
                            (const char *const *)which->sources,
                            (const char *const *)which->include,
                            (const char *const *)which->defines,
                            .folder = workload->folder};
    return program_load(&recipe, sources, error);
}

uint64_t workload_memory_size(const Workload *workload, const Module *program) {
    return workload->memory_size == WORKLOAD_DEFAULT_MEMORY ? sandbox_default_memory(program)
                                                            : workload->memory_size;
}

GBytes *workload_input(Workload *workload, const WorkloadCase *which, GError **error) {
    if (!workload->has_input)
        return g_bytes_new_static("", 0);
    return script_ask(workload, &(Question){"input", which->name, NULL}, error);
}

GBytes *workload_expect(Workload *workload, const WorkloadCase *which, GBytes *input,
                        GError **error) {
    Question question = {"expect", which->name, input};
    return script_ask(workload, &question, error);
}

json_t *workload_picture(Workload *workload, const WorkloadCase *which, GBytes *input,
                         GError **error) {
    return ask_for_json(workload, &(Question){"picture", which->name, input}, error);
}
