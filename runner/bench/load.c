// Loads the engines and the cases of one shard.
#include "runner/bench/bench.h"
#include "runner/cli/terminal.h"
#include "runner/measure/describe.h"
#include "runner/records/identity.h"
#include "support/files.h"
#include "support/text.h"
#include "vms/engine/compiler.h"
#include "vms/engine/defaults.h"
#include "vms/engine/label.h"
#include "vms/engine/layouts.h"
#include "vms/program/program.h"

#include <string.h>

bool bench_read_engines(const char *list, const char *command, BenchConfig *config,
                        GError **error) {
    g_autofree char *names = list ? g_strdup(list) : defaults_get(command);
    config->engines = g_strsplit(names, ",", -1);
    for (char **name = config->engines; *name; name++)
        g_strstrip(*name);
    return (*names && !g_strv_contains((const char *const *)config->engines, "")) ||
           FAIL_USAGE(error, "--on takes engines separated by commas, not '%s'", names);
}

// A BenchEngine for each of the configuration's and for the control, with one C compiler for all.
static GPtrArray *open_engines(const BenchConfig *config, const EngineSettings *settings,
                               GError **error) {
    g_auto(GStrv) labels = engine_labels((const char *const *)config->engines, error);
    g_autoptr(GPtrArray) engines = g_ptr_array_new_with_free_func((GDestroyNotify)engine_free);
    for (char **name = config->engines; labels && *name; name++) {
        Engine *engine = engine_new(*name, settings, error);
        if (!engine)
            return NULL;
        g_ptr_array_add(engines, engine);
        if (!config->trials && !engine_isa(engine)) {
            (void)FAIL_USAGE(error, "%s is no ISA, so --counts has no sizes or steps to count",
                             *name);
            return NULL;
        }
    }
    if (!labels || !engine_compiler_share(engines, error))
        return NULL;
    g_ptr_array_set_free_func(engines, NULL);
    if (config->trials)
        g_ptr_array_add(engines, engines->pdata[0]);
    GPtrArray *opened = g_ptr_array_new();
    EACH (Engine, engine, engines) {
        const char *label = labels[engine_index];
        BenchEngine added = {engine, describe_engine(engine),
                             layouts_draw(engines, engine_index, config->trials, config->seed)};
        added.record->engine_id = engine_index;
        added.record->is_control = !label;
        added.record->name = label ? record_text(label) : record_format("%s (control)", labels[0]);
        g_ptr_array_add(opened, g_memdup2(&added, sizeof added));
    }
    return opened;
}

bool bench_build_layouts(const BenchEngine *engine, const Subject *subject, GError **error) {
    return engine_build_layouts(engine->engine, subject->module, subject->memory_size,
                                engine->layouts, error);
}

static CaseRecord *describe_case(const Workload *workload, const Subject *subject) {
    CaseRecord *record = record_new(case_type());
    record->about = record_text(workload->about);
    record->workload_group = record_text(workload_group(workload));
    record->memory_bytes = (int64_t)subject->memory_size;
    record->input_bytes = (int64_t)g_bytes_get_size(subject->input);
    record->source_hash = hash_of_program(subject->module);
    record->compiler = record_text(subject->module->invocation.compiler);
    record->packages = record_text(subject->module->invocation.packages);
    for (char **word = subject->module->invocation.arguments; word && *word; word++) {
        record->arguments = record->arguments ? record->arguments : json_array();
        json_array_append_new(record->arguments, value_text(*word));
    }
    record->script_hash = hash_of_bytes(workload->text);
    record->input_hash = hash_of_bytes(subject->input);
    return record;
}

// Takes `record` and `subject`, and asks the script for what it has to say beside the input.
static bool add_case(Bench *bench, CaseRecord *record, Subject *subject, Workload *workload,
                     const WorkloadCase *which, GError **error) {
    BenchCase *added = g_new(BenchCase, 1);
    *added = (BenchCase){record, record_format("%s/%s", record->workload, record->name), subject,
                         .cells = g_ptr_array_new()};
    g_ptr_array_add(bench->cases, added);
    g_autofree char *reference = subject_reference(subject);
    record->checked_against = workload->has_expect ? "expect" : record_text(reference);
    return (!workload->has_expect ||
            (added->expected = workload_expect(workload, which, subject->input, error))) &&
           (!workload->has_picture ||
            (added->picture = workload_picture(workload, which, subject->input, error)));
}

// Namesakes, such as a/w.vmc and b/w.vmc, go by their paths as they were typed.
static const char *workload_name(const BenchConfig *config, GPtrArray *workloads,
                                 const Workload *workload) {
    unsigned namesakes = 0;
    EACH (Workload, other, workloads)
        namesakes += g_str_equal(other->name, workload->name);
    g_autofree char *file = files_resolve(workload->path);
    for (const char *const *typed = config->workloads; namesakes > 1 && *typed; typed++) {
        g_autofree char *path = files_resolve(*typed);
        if (g_str_equal(path, file))
            return *typed;
    }
    return workload->name;
}

// Names that are still alike are numbered: "w", "w#2".
static GStrv label_workloads(const BenchConfig *config, GPtrArray *workloads) {
    g_autofree const char **names = g_new0(const char *, workloads->len + 1);
    EACH (Workload, workload, workloads)
        names[workload_index] = record_text(workload_name(config, workloads, workload));
    return engine_names_numbered(names);
}

static void add_content(json_t *content, const char *label, IdentityParts parts,
                        const void *record) {
    json_array_append_new(content,
                          json_pack("[o o]", value_text(label), identity_values(parts, record)));
}

// A run goes on without a workload whose package is missing, and without a module that is refused,
// which may be one of a folderful. A mistake in a source is better mended first.
static bool can_skip(const Workload *workload, const GError *cause) {
    return g_error_matches(cause, VMDUEL_ERROR, ERROR_ABSENT) ||
           program_kind(workload->path) == PROGRAM_WASM;
}

static void skip(Bench *bench, const char *label, const GError *cause) {
    g_autofree char *message = g_strchomp(text_valid(cause->message));
    g_ptr_array_add(bench->skipped, (char *)record_format("skipped %s: %s", label, message));
    bench->has_refusal |= !g_error_matches(cause, VMDUEL_ERROR, ERROR_ABSENT);
}

// Workloads are dealt to the shards in turn. The other shards' cases are read only to be hashed,
// so that shards which saw different files are never joined.
static bool load_cases(Bench *bench, GPtrArray *workloads, json_t *content, GError **error) {
    const BenchConfig *config = &bench->config;
    g_autoptr(GBytes) input = NULL;
    if (!workloads_read_input(workloads, config->input, &input, error))
        return false;
    g_auto(GStrv) labels = label_workloads(config, workloads);
    progress_start("loading", workloads->len);
    EACH (Workload, workload, workloads) {
        const char *label = record_text(labels[workload_index]);
        g_autoptr(GPtrArray) cases = workload_cases(workload, config->quick);
        EACH (WorkloadCase, which, cases) {
            progress_show(label);
            g_autoptr(GError) cause = NULL;
            g_autoptr(Subject) subject = subject_new(workload, which, input, &cause);
            if (!subject && workloads->len > 1 && can_skip(workload, cause)) {
                skip(bench, label, cause);
                break;
            }
            if (!subject) {
                g_propagate_error(error, g_steal_pointer(&cause));
                return false;
            }
            if (subject->module->reads_input && !workload->has_input && !input && which_index == 0)
                terminal_warning("%s may read, and its input is empty; --input gives it one",
                                 label);
            g_autoptr(CaseRecord) record = describe_case(workload, subject);
            record->case_id = (int64_t)json_array_size(content); // the same in every shard
            record->workload = label;
            record->name = record_text(which->name);
            add_content(content, workload->name, IDENTITY_CASE, record);
            if (workload_index % config->shards + 1 == config->shard &&
                !add_case(bench, g_steal_pointer(&record), g_steal_pointer(&subject), workload,
                          which, error))
                return false;
        }
        progress_advance(1);
    }
    if (json_array_size(content) > 0)
        return true;
    EACH (const char, sentence, bench->skipped)
        terminal_warning("%s", sentence);
    return FAIL(error, "no workload is left to measure");
}

bool bench_note_skipped(const Bench *bench, GError **error) {
    EACH (const char, sentence, bench->skipped) {
        terminal_warning("%s", sentence);
        facts_add(bench->host, "workload", "skipped", sentence, NULL);
    }
    return bench->skipped->len == 0 || store_commit(bench->store, bench->host, error);
}

// Of every shard's cases, so that all shards have one training set.
static Languages languages_of(const BenchConfig *config, GPtrArray *workloads) {
    Languages languages = 0;
    EACH (Workload, workload, workloads) {
        g_autoptr(GPtrArray) cases = workload_cases(workload, config->quick);
        EACH (WorkloadCase, which, cases)
            languages |= subject_language(which->program);
    }
    return languages;
}

bool bench_load(Bench *bench, GPtrArray *workloads, GError **error) {
    EngineSettings settings = *bench->config.settings;
    settings.languages = languages_of(&bench->config, workloads);
    bench->engines = open_engines(&bench->config, &settings, error);
    bench->cases = g_ptr_array_new();
    bench->skipped = g_ptr_array_new();
    g_autoptr(json_t) content = json_array();
    if (!bench->engines || !load_cases(bench, workloads, content, error))
        return false;
    EACH (BenchEngine, engine, bench->engines)
        add_content(content, engine->record->name, IDENTITY_ENGINE, engine->record);
    char *text = json_dumps(content, JSON_COMPACT);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    bench->content = hash_of_bytes(bytes);
    return true;
}
