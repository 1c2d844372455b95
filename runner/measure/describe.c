#include "runner/measure/describe.h"

const char *hash_of_bytes(GBytes *bytes) {
    g_autofree char *hash = bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes) : NULL;
    return g_intern_string(hash);
}

const char *hash_of_program(const Module *module) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    module_hash(module, checksum);
    return g_intern_string(g_checksum_get_string(checksum));
}

const char *hash_of_description(const Engine *engine) {
    const Isa *isa = engine_isa(engine);
    g_autofree char *text = isa ? g_strconcat(isa->text, "\f", isa->mined_text, NULL) : NULL;
    g_autofree char *hash = isa ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1) : NULL;
    return g_intern_string(hash);
}

static const char *family_name(const Isa *isa) {
    return isa->family == FAMILY_STACK ? "stack" : "register";
}

EngineRecord *describe_engine(const Engine *engine) {
    const HostCompiler *compiler = engine->options.vm.compiler;
    const Isa *isa = engine_isa(engine);
    g_autofree char *flags = engine_flags(engine);
    EngineRecord *record = record_new(engine_type());
    record->kind = engine_kind_name(engine);
    record->checks = engine_choice(engine, CHOICE_CHECKS);
    record->level = engine_choice(engine, CHOICE_LEVEL);
    record->compiler = record_text(compiler ? compiler->version : NULL);
    record->flags = record_text(flags);
    record->training = engine->trained_on;
    g_autofree char *version = engine_peer(engine) ? peer_version(engine_peer(engine)) : NULL;
    record->version = record_text(version);
    if (isa) {
        record->isa = record_text(isa->name);
        record->family = family_name(isa);
        record->dispatch = engine_choice(engine, CHOICE_DISPATCH);
        record->fusion = engine_choice(engine, CHOICE_FUSION);
        record->stack_caching = engine_choice(engine, CHOICE_TOS);
        Values values = engine->options.vm.slots.values;
        record->value_model =
            values == VALUES_PLAIN ? NULL : record_text(value_models[values].name);
        record->description = hash_of_description(engine);
    }
    return record;
}

static json_t *describe_row(const Isa *isa, const Row *row) {
    static const char *const roles[] = {
        [ROLE_WORK] = "work", [ROLE_MOVEMENT] = "movement", [ROLE_CONTROL] = "control"};
    g_autofree char *encoding = row_describe_encoding(isa, row);
    return json_pack("{so so so so ss si si si si}", "name", value_text(row->name), "operands",
                     value_text(row->operands_text), "effect", value_text(row->effect_text),
                     "encoding", value_text(encoding), "role", roles[row->role], "opcode",
                     row->opcode, "opcodes", row->opcode_count, "units", row->units, "replaces",
                     row->replaces);
}

IsaRecord *describe_isa(const Engine *engine) {
    const Isa *isa = engine_isa(engine);
    IsaRecord *record = g_new(IsaRecord, 1);
    *record = (IsaRecord){isa_type(),
                          .hash = hash_of_description(engine),
                          .name = isa->name,
                          .about = isa->about,
                          .family = family_name(isa),
                          .unit_bits = isa->unit_bits,
                          .opcode_bits = isa->opcode_bits,
                          .registers = isa->registers,
                          .opcodes_used = isa->opcodes_used,
                          .text = isa->text,
                          .mined_text = isa->mined_text,
                          .rows = json_array()};
    for (unsigned i = 0; i < isa->row_count; i++)
        json_array_append_new(record->rows, describe_row(isa, isa->rows[i]));
    return record;
}

// Files go by their base names, so that a report gives away no folders.
json_t *describe_source(const Module *module) {
    json_t *files = json_array();
    for (uint32_t i = 0; i < sources_count(module->sources); i++) {
        const Source *source = sources_get(module->sources, i);
        g_autofree char *name = g_path_get_basename(source->name);
        g_autofree char *text =
            g_utf8_make_valid(source->text, source->is_binary ? 0 : source->size);
        json_array_append_new(files, json_pack("{so ss}", "name", value_text(name), "text", text));
    }
    return files;
}
