// Only what the verifier cannot find again is packed.
#include "compiler/bytecode/pack.h"

// As GVariant spells it: main, the functions' names, and then each Part.
#define PACKED_TYPE "(uaayaay)"

typedef enum {
    PART_CODE,
    PART_ENTRIES,
    PART_CALLABLES,
    PART_SIGNATURES,
    PART_NOTES,
    PART_SHARED,
    PART_COUNT
} Part;

static GVariant *pack_array(const void *items, size_t count, size_t size) {
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, items, count * size, 1);
}

typedef struct {
    uint32_t entry, pool_entries;
} PackedFunction;

GBytes *bytecode_pack(const Bytecode *bytecode) {
    g_autofree const char **names = g_new0(const char *, bytecode->function_count + 1);
    g_autofree PackedFunction *entries = g_new(PackedFunction, bytecode->function_count);
    for (uint32_t i = 0; i < bytecode->function_count; i++) {
        names[i] = bytecode->functions[i].name;
        entries[i] =
            (PackedFunction){bytecode->functions[i].entry, bytecode->functions[i].pool_entries};
    }
    g_autofree BytecodeNote *notes = g_new(BytecodeNote, bytecode->instruction_count);
    for (uint32_t i = 0; i < bytecode->instruction_count; i++)
        notes[i] =
            (BytecodeNote){bytecode->instructions[i].position, bytecode->instructions[i].saves};
    GVariant *parts[PART_COUNT] = {
        [PART_CODE] = pack_array(bytecode->bytes, bytecode->size, 1),
        [PART_ENTRIES] = pack_array(entries, bytecode->function_count, sizeof *entries),
        [PART_CALLABLES] =
            pack_array(bytecode->callables, bytecode->callable_count, sizeof(BytecodeCallable)),
        [PART_SIGNATURES] =
            pack_array(bytecode->signatures, bytecode->signature_count, sizeof(BytecodeSignature)),
        [PART_NOTES] = pack_array(notes, bytecode->instruction_count, sizeof *notes),
        [PART_SHARED] =
            pack_array(bytecode->shared->data, bytecode->shared->len, sizeof(SharedWork)),
    };
    g_autoptr(GVariant) packed = g_variant_ref_sink(g_variant_new(
        "(u^aay@aay)", bytecode->main, names, g_variant_new_array(NULL, parts, PART_COUNT)));
    return g_variant_get_data_as_bytes(packed);
}

// A copy for the caller to free. It is followed by the zeros that code needs.
static void *unpack_array(GVariant *parts, Part part, size_t size, uint32_t *count) {
    g_autoptr(GVariant) array = g_variant_get_child_value(parts, part);
    *count = (uint32_t)(g_variant_get_size(array) / size);
    void *items = g_malloc0(g_variant_get_size(array) + CODE_PADDING);
    if (*count)
        g_variant_store(array, items);
    return items;
}

static bool unpack_functions(Bytecode *bytecode, GVariant *parts, const char **names) {
    uint32_t count;
    g_autofree PackedFunction *entries = unpack_array(parts, PART_ENTRIES, sizeof *entries, &count);
    if (count != g_strv_length((char **)names))
        return false;
    bytecode->function_count = count;
    bytecode->functions = g_new(BytecodeFunction, count);
    for (uint32_t i = 0; i < count; i++)
        bytecode->functions[i] = (BytecodeFunction){.name = g_strdup(names[i]),
                                                    .entry = entries[i].entry,
                                                    .pool_entries = entries[i].pool_entries};
    return true;
}

static bool unpack_notes(Bytecode *bytecode, GVariant *parts) {
    uint32_t count;
    g_autofree SharedWork *shared = unpack_array(parts, PART_SHARED, sizeof *shared, &count);
    bytecode->shared =
        g_array_append_vals(g_array_new(false, false, sizeof *shared), shared, count);
    for (uint32_t i = 0; i < count; i++)
        if (shared[i].instruction >= bytecode->instruction_count)
            return false;
    g_autofree BytecodeNote *notes = unpack_array(parts, PART_NOTES, sizeof *notes, &count);
    if (count == bytecode->instruction_count)
        bytecode_annotate(bytecode, notes);
    return count == bytecode->instruction_count;
}

Bytecode *bytecode_unpack(const Isa *isa, GBytes *bytes) {
    g_autoptr(GVariant) packed =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(PACKED_TYPE), bytes, FALSE));
    g_autoptr(Bytecode) bytecode = g_new0(Bytecode, 1);
    g_autofree const char **names = NULL;
    g_autoptr(GVariant) parts = NULL;
    g_variant_get(packed, "(u^a&ay@aay)", &bytecode->main, &names, &parts);
    if (g_variant_n_children(parts) != PART_COUNT)
        return NULL;
    bytecode->isa = isa;
    bytecode->bytes = unpack_array(parts, PART_CODE, 1, &bytecode->size);
    bytecode->callables =
        unpack_array(parts, PART_CALLABLES, sizeof(BytecodeCallable), &bytecode->callable_count);
    bytecode->signatures =
        unpack_array(parts, PART_SIGNATURES, sizeof(BytecodeSignature), &bytecode->signature_count);
    bool is_valid = unpack_functions(bytecode, parts, names) && bytecode_verify(bytecode, NULL) &&
                    unpack_notes(bytecode, parts);
    return is_valid ? g_steal_pointer(&bytecode) : NULL;
}
