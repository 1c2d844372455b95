#include "runner/measure/job.h"

#include "compiler/front/front.h"
#include "vms/program/program.h"

#include <string.h>

// The types of the messages, as GVariant spells them.
// A name, a text or a binary, an input, a memory size, an output limit, whether it is a binary, and
// the arguments.
#define SUBJECT_TYPE "(ayayayttbaay)"
// The Job, its settings, its engine and its three hashes; then its subject and those for training;
// then the staged module.
#define JOB_TYPE "(ayayaymsmsmsa" SUBJECT_TYPE "ay)"
#define REPLY_TYPE "(say)"

DEFINE_RECORD(Figures, figures_type, FIGURES_COLUMNS, NULL, NULL)

static GVariant *pack_data(const void *data, size_t size) {
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, data, size, 1);
}

static GVariant *pack_bytes(GBytes *bytes) {
    return g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bytes, TRUE);
}

static GBytes *unpack_bytes(GVariant *tuple, size_t index) {
    g_autoptr(GVariant) child = g_variant_get_child_value(tuple, index);
    return g_variant_get_data_as_bytes(child);
}

static GBytes *serialise(GVariant *floating) {
    g_autoptr(GVariant) value = g_variant_ref_sink(floating);
    return g_variant_get_data_as_bytes(value);
}

static GVariant *deserialise(const char *type, GBytes *bytes) {
    return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), bytes, FALSE));
}

static void add_subject(GVariantBuilder *subjects, const Module *module, GBytes *input,
                        uint64_t memory_size, uint64_t output_limit) {
    const Source *source = sources_get(module->sources, 0);
    GBytes *binary = module->invocation.binary;
    char **arguments = module->invocation.arguments;
    g_variant_builder_add(subjects, "(^ay@ay@ayttb^aay)", source->name,
                          binary ? pack_bytes(binary) : pack_data(source->text, source->size),
                          pack_bytes(input), memory_size, output_limit, binary != NULL,
                          arguments ? arguments : (char *[]){NULL});
}

// Both ends are the same executable, so structures travel as they lie in memory. What they point
// to follows them, and job_decode mends the pointers.
GBytes *job_encode(const Job *job) {
    GVariantBuilder subjects = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" SUBJECT_TYPE));
    const Subject *subject = job->subject;
    add_subject(&subjects, subject->module, subject->input, subject->memory_size,
                subject->output_limit);
    const GArray *training = job->settings->training.named;
    for (unsigned i = 0; training && i < training->len; i++) {
        const TrainingProgram *program = &g_array_index(training, TrainingProgram, i);
        add_subject(&subjects, program->module, program->input, program->memory_size, 0);
    }
    return serialise(
        g_variant_new("(@ay@ay^aymsmsmsa" SUBJECT_TYPE "@ay)", pack_data(job, sizeof *job),
                      pack_data(job->settings, sizeof *job->settings), job->engine,
                      job->description_hash, job->source_hash, job->output_hash, &subjects,
                      job->staged ? pack_bytes(job->staged) : pack_data("", 0)));
}

static bool unpack_structure(GVariant *tuple, size_t index, void *structure, size_t size) {
    g_autoptr(GBytes) bytes = unpack_bytes(tuple, index);
    if (g_bytes_get_size(bytes) != size)
        return false;
    memcpy(structure, g_bytes_get_data(bytes, NULL), size);
    return true;
}

static bool unpack_subject(GVariant *subjects, size_t index, Subject *subject, GError **error) {
    g_autoptr(GVariant) packed = g_variant_get_child_value(subjects, index);
    const char *name = NULL;
    gboolean is_binary = FALSE;
    g_autofree const char **arguments = NULL;
    g_variant_get(packed, "(^&ay@ay@ayttb^a&ay)", &name, NULL, NULL, &subject->memory_size,
                  &subject->output_limit, &is_binary, &arguments);
    g_autoptr(GBytes) text = unpack_bytes(packed, 1);
    subject->input = unpack_bytes(packed, 2);
    subject->module =
        is_binary ? program_from_binary(name, text, arguments, error)
                  : vmc_parse(name, g_bytes_get_data(text, NULL), g_bytes_get_size(text), error);
    return subject->module != NULL;
}

const Job *job_decode(GBytes *bytes, GError **error) {
    static EngineSettings settings;
    static Subject subject;
    static Job job;
    g_autoptr(GVariant) packed = deserialise(JOB_TYPE, bytes);
    g_autoptr(GVariant) subjects = g_variant_get_child_value(packed, 6);
    size_t count = g_variant_n_children(subjects);
    if (!unpack_structure(packed, 0, &job, sizeof job) ||
        !unpack_structure(packed, 1, &settings, sizeof settings) || count == 0) {
        g_set_error(error, VMDUEL_ERROR, ERROR_USAGE, "a worker takes its job from 'vmduel bench'");
        return NULL;
    }
    g_variant_get(packed, "(@ay@ay^aymsmsms**)", NULL, NULL, &job.engine, &job.description_hash,
                  &job.source_hash, &job.output_hash, NULL, NULL);
    job.staged = job.staged ? unpack_bytes(packed, 7) : NULL;
    job.settings = &settings;
    job.subject = &subject;
    settings.training.named = count > 1 ? g_array_new(FALSE, FALSE, sizeof(TrainingProgram)) : NULL;
    for (size_t i = 1; i < count; i++) {
        if (!unpack_subject(subjects, i, &subject, error))
            return NULL;
        TrainingProgram program = {subject.module, subject.input, subject.memory_size};
        g_array_append_val(settings.training.named, program);
    }
    return unpack_subject(subjects, 0, &subject, error) ? &job : NULL;
}

Reply *reply_new(void) {
    Reply *reply = g_new(Reply, 1);
    *reply =
        (Reply){record_new(figures_type()), NULL, g_ptr_array_new_with_free_func(g_free), NULL};
    return reply;
}

void reply_free(Reply *reply) {
    record_free(reply->figures);
    g_bytes_unref(reply->attachment);
    g_ptr_array_unref(reply->events);
    g_free(reply);
}

GBytes *reply_encode(const Reply *reply) {
    g_autoptr(json_t) values = json_array();
    EACH_COLUMN (column, figures_type())
        json_array_append_new(values, record_value(reply->figures, column));
    g_autofree char *text = json_dumps(values, JSON_COMPACT);
    return serialise(g_variant_new(
        "(s@ay)", text, reply->attachment ? pack_bytes(reply->attachment) : pack_data("", 0)));
}

bool reply_decode(GBytes *bytes, Reply *reply) {
    g_autoptr(GVariant) packed = deserialise(REPLY_TYPE, bytes);
    const char *text = NULL;
    g_variant_get_child(packed, 0, "&s", &text);
    g_autoptr(json_t) values = json_loads(text, 0, NULL);
    FOR_EACH (value, values)
        record_set_value(reply->figures, &figures_type()->columns[value_index], value);
    reply->attachment = unpack_bytes(packed, 1);
    return values != NULL;
}
