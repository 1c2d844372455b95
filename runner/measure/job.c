#include "runner/measure/job.h"

#include "compiler/front/front.h"

#include <stdio.h>
#include <string.h>

#define SUBJECT_TYPE "(ayayaytt)"            // name, text, input, memory size, output limit
#define JOB_TYPE "(ayayaya" SUBJECT_TYPE ")" // orders, settings, engine; the subject, then training
#define REPLY_TYPE "(say)"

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

static void add_subject(GVariantBuilder *subjects, const Module *program, GBytes *input,
                        uint64_t memory_size, uint64_t output_limit) {
    const Source *source = sources_get(program->sources, 0);
    g_variant_builder_add(subjects, "(^ay@ay@aytt)", source->name,
                          pack_data(source->text, source->size), pack_bytes(input), memory_size,
                          output_limit);
}

// Both ends are the same executable, so plain structures travel as they lie in memory.
GBytes *job_encode(const Job *job) {
    GVariantBuilder subjects = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" SUBJECT_TYPE));
    const Subject *subject = job->subject;
    add_subject(&subjects, subject->program, subject->input, subject->memory_size,
                subject->output_limit);
    const GArray *training = job->settings->training;
    for (unsigned i = 0; training && i < training->len; i++) {
        const TrainingProgram *program = &g_array_index(training, TrainingProgram, i);
        add_subject(&subjects, program->program, program->input, program->memory_size, 0);
    }
    return serialise(
        g_variant_new("(@ay@ay^aya" SUBJECT_TYPE ")", pack_data(&job->orders, sizeof job->orders),
                      pack_data(job->settings, sizeof *job->settings), job->engine, &subjects));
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
    g_variant_get(packed, "(^&ay@ay@aytt)", &name, NULL, NULL, &subject->memory_size,
                  &subject->output_limit);
    g_autoptr(GBytes) text = unpack_bytes(packed, 1);
    subject->input = unpack_bytes(packed, 2);
    subject->program = vmc_parse(name, g_bytes_get_data(text, NULL), g_bytes_get_size(text), error);
    return subject->program != NULL;
}

static bool unpack_training(GVariant *subjects, EngineSettings *settings, GError **error) {
    size_t count = g_variant_n_children(subjects);
    settings->training = count > 1 ? g_array_new(FALSE, FALSE, sizeof(TrainingProgram)) : NULL;
    for (size_t i = 1; i < count; i++) {
        Subject subject = {0};
        if (!unpack_subject(subjects, i, &subject, error))
            return false;
        TrainingProgram program = {subject.program, subject.input, subject.memory_size};
        g_array_append_val(settings->training, program);
    }
    return true;
}

const Job *job_decode(GBytes *bytes, GError **error) {
    static EngineSettings settings;
    static Subject subject;
    static Job job = {.settings = &settings, .subject = &subject};
    g_autoptr(GVariant) packed = deserialise(JOB_TYPE, bytes);
    g_autoptr(GVariant) subjects = g_variant_get_child_value(packed, 3);
    if (!unpack_structure(packed, 0, &job.orders, sizeof job.orders) ||
        !unpack_structure(packed, 1, &settings, sizeof settings) ||
        g_variant_n_children(subjects) == 0) {
        g_set_error(error, VMDUEL_ERROR, ERROR_USAGE, "a worker takes its job from 'vmduel bench'");
        return NULL;
    }
    g_variant_get_child(packed, 2, "^ay", &job.engine);
    return unpack_subject(subjects, 0, &subject, error) &&
                   unpack_training(subjects, &settings, error)
               ? &job
               : NULL;
}

Reply *reply_new(json_t *figures, GBytes *attachment) {
    Reply *reply = g_new(Reply, 1);
    *reply = (Reply){figures, attachment ? attachment : g_bytes_new(NULL, 0)};
    json_object_update_missing_new(figures, json_pack("{ss}", "status", "ok"));
    return reply;
}

void reply_free(Reply *reply) {
    json_decref(reply->figures);
    g_bytes_unref(reply->attachment);
    g_free(reply);
}

Reply *reply_new_failure(json_t *status) {
    return reply_new(json_pack("{so}", "status", status), NULL);
}

Reply *reply_new_fatal(const GError *cause) {
    return reply_new(json_pack("{so}", "fatal", value_text(cause->message)), NULL);
}

bool reply_is_ok(const Reply *reply) {
    return field_is(reply->figures, "status", "ok");
}

GBytes *reply_encode(const Reply *reply) {
    g_autofree char *figures = json_dumps(reply->figures, JSON_COMPACT);
    return serialise(g_variant_new("(s@ay)", figures, pack_bytes(reply->attachment)));
}

Reply *reply_decode(GBytes *bytes) {
    g_autoptr(GVariant) packed = deserialise(REPLY_TYPE, bytes);
    const char *text = NULL;
    g_variant_get_child(packed, 0, "&s", &text);
    json_t *figures = json_loads(text, 0, NULL);
    return figures ? reply_new(figures, unpack_bytes(packed, 1)) : NULL;
}

GBytes *pipe_receive(int descriptor) {
    g_autoptr(GIOChannel) channel = g_io_channel_unix_new(descriptor);
    g_io_channel_set_close_on_unref(channel, TRUE);
    g_io_channel_set_encoding(channel, NULL, NULL);
    g_io_channel_set_buffer_size(channel, 1 << 16);
    char *data = NULL;
    gsize size = 0;
    g_io_channel_read_to_end(channel, &data, &size, NULL);
    return g_bytes_new_take(data, size);
}

bool pipe_send(int descriptor, GBytes *bytes) {
    FILE *file = fdopen(descriptor, "w");
    size_t size = g_bytes_get_size(bytes);
    bool is_whole = file && fwrite(g_bytes_get_data(bytes, NULL), 1, size, file) == size;
    return file && fclose(file) == 0 && is_whole;
}
