#include "runner/measure/identity.h"

#include <string.h>

static Hash finish_hash(GChecksum *checksum) {
    Hash hash;
    g_strlcpy(hash.text, g_checksum_get_string(checksum), sizeof hash.text);
    g_checksum_free(checksum);
    return hash;
}

Hash hash_of_data(const void *data, size_t size) {
    GChecksum *checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, data, (gssize)size);
    return finish_hash(checksum);
}

Hash hash_of_bytes(GBytes *bytes) {
    return hash_of_data(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

Hash hash_of_program(const Module *program) {
    GChecksum *checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (uint32_t i = 0; i < sources_count(program->sources); i++) {
        const Source *source = sources_get(program->sources, i);
        g_checksum_update(checksum, (const guchar *)source->text, source->size + 1);
    }
    return finish_hash(checksum);
}

Hash hash_of_description(const Engine *engine) {
    if (engine->kind != ENGINE_BYTECODE)
        return (Hash){""};
    g_autofree char *text = g_strconcat(engine->isa->text, "\f", engine->isa->mined_text, NULL);
    return hash_of_data(text, strlen(text));
}

static const char *family_name(const Isa *isa) {
    return isa->family == FAMILY_STACK ? "stack" : "register";
}

json_t *identity_of_engine(const Engine *engine) {
    static const char *const kinds[] = {
        [ENGINE_BYTECODE] = "bytecode", [ENGINE_TREE] = "tree", [ENGINE_NATIVE] = "native",
        [ENGINE_JIT] = "jit",           [ENGINE_AUTO] = "auto",
    };
    static const char *const dispatches[] = {
        [DISPATCH_SWITCH] = "switch",
        [DISPATCH_GOTO] = "goto",
        [DISPATCH_TAIL] = "tail",
        [DISPATCH_DIRECT] = "direct",
    };
    g_autofree char *flags = engine_flags(engine);
    json_t *row = json_pack("{ss ss so so so}", "kind", kinds[engine->kind], "checks",
                            engine->guard ? "guard" : "check", "level",
                            value_format("O%d", (int)(engine->level - OPT_O0)), "compiler",
                            value_text(engine->compiler ? engine->compiler->version : NULL),
                            "flags", value_text(flags));
    if (engine->kind != ENGINE_BYTECODE)
        return row;
    Hash description = hash_of_description(engine);
    json_object_update_new(
        row, json_pack("{so ss ss ss ss}", "isa", value_text(engine->isa->name), "family",
                       family_name(engine->isa), "dispatch", dispatches[engine->dispatch], "fusion",
                       engine->fuse ? "fuse" : "nofuse", "description", description.text));
    return row;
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

json_t *identity_of_isa(const Engine *engine) {
    const Isa *isa = engine->isa;
    Hash hash = hash_of_description(engine);
    json_t *rows = json_array();
    for (unsigned i = 0; i < isa->row_count; i++)
        json_array_append_new(rows, describe_row(isa, isa->rows[i]));
    return json_pack("{ss so so ss si si si si so so so}", "hash", hash.text, "name",
                     value_text(isa->name), "about", value_text(isa->about), "family",
                     family_name(isa), "unit_bits", isa->unit_bits, "opcode_bits", isa->opcode_bits,
                     "registers", isa->registers, "opcodes_used", isa->opcodes_used, "text",
                     value_text(isa->text), "mined_text", value_text(isa->mined_text), "rows",
                     rows);
}

// Files go by their base names, so that a report gives away no folders.
json_t *identity_of_source(const Module *program) {
    json_t *files = json_array();
    for (uint32_t i = 0; i < sources_count(program->sources); i++) {
        const Source *source = sources_get(program->sources, i);
        g_autofree char *name = g_path_get_basename(source->name);
        g_autofree char *text = g_utf8_make_valid(source->text, source->size);
        json_array_append_new(files, json_pack("{so ss}", "name", value_text(name), "text", text));
    }
    return files;
}
