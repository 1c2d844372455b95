// Reads the types of values, of locals, of blocks and of functions.
#include "compiler/wasm/binary.h"
#include "support/limits.h"

#include <string.h>

enum {
    CODE_I32 = 0x7f, // and downwards, in the order of ValueType
    CODE_F64 = 0x7c,
    CODE_VECTOR = 0x7b,
    CODE_FUNCREF = 0x70,
    CODE_EXTERNREF = 0x6f,
    CODE_EXNREF = 0x69,
    CODE_FUNCTION = 0x60,
    CODE_EMPTY = 0x40,
};

const char *wasm_type_name(ValueType type) {
    return (const char *[]){"nothing", "i32", "i64", "f32", "f64", "a reference"}[type];
}

// Heap types, typed references, and the forms that define structures, arrays and subtypes.
static bool is_collected(uint8_t code) {
    return (code >= 0x6a && code <= 0x73) || code == 0x63 || code == 0x64 || code == 0x5e ||
           code == 0x5f || (code >= 0x4e && code <= 0x50);
}

ValueType wasm_read_value_type(const WasmModule *module, Reader *reader) {
    uint8_t code = read_byte(reader);
    if (code >= CODE_F64 && code <= CODE_I32)
        return (ValueType)(TYPE_I32 + CODE_I32 - code);
    if (code == CODE_FUNCREF || code == CODE_EXTERNREF) {
        if (!wasm_is_lenient(module))
            reader_lack(reader, FEATURE_REFERENCES);
    } else if (code == CODE_VECTOR) {
        reader_lack(reader, FEATURE_SIMD);
    } else if (code == CODE_EXNREF) {
        reader_lack(reader, FEATURE_EXCEPTIONS);
    } else if (is_collected(code)) {
        reader_lack(reader, FEATURE_COLLECTION);
    } else {
        reader_refuse(reader, "malformed value type 0x%02x", code);
    }
    return TYPE_REFERENCE;
}

void wasm_read_element_type(const WasmModule *module, Reader *reader) {
    if (reader_peek(reader) == CODE_FUNCREF)
        read_byte(reader);
    else if (wasm_read_value_type(module, reader) != TYPE_REFERENCE)
        reader_refuse(reader, "malformed reference type");
}

// The types of blocks that take nothing, by their one result.
static const WasmType *plain_type(ValueType result) {
    static const uint8_t all[] = {TYPE_I32, TYPE_I64, TYPE_F32, TYPE_F64, TYPE_REFERENCE};
    static const WasmType types[] = {
        {.results = {0, all}},     {.results = {1, all}},     {.results = {1, all + 1}},
        {.results = {1, all + 2}}, {.results = {1, all + 3}}, {.results = {1, all + 4}},
    };
    return &types[result];
}

static const WasmType *find_type(const WasmModule *module, Reader *reader, uint32_t index) {
    return reader_check_index(reader, index, module->type_count, "type") ? module->types[index]
                                                                         : plain_type(TYPE_NONE);
}

const WasmType *wasm_read_type_index(const WasmModule *module, Reader *reader) {
    return find_type(module, reader, read_u32(reader));
}

// It is a signed number: an index, or else a type's code, which is negative.
const WasmType *wasm_read_block_type(const WasmModule *module, Reader *reader) {
    uint8_t first = reader_peek(reader);
    if (first == CODE_EMPTY) {
        read_byte(reader);
        return plain_type(TYPE_NONE);
    }
    if (first > CODE_EMPTY && first <= CODE_I32)
        return plain_type(wasm_read_value_type(module, reader));
    int64_t index = read_signed(reader, 33);
    if (index < 0)
        reader_refuse(reader, "malformed block type");
    return find_type(module, reader, (uint32_t)index);
}

void wasm_read_locals(const WasmModule *module, Reader *reader, const WasmType *type,
                      GByteArray *locals) {
    g_byte_array_set_size(locals, 0);
    g_byte_array_append(locals, type->parameters.items, type->parameters.count);
    uint32_t groups = read_count(reader, LIMIT_MODULE_LOCALS, "locals");
    while (groups-- && reader_begin(reader)) {
        uint64_t first = locals->len, count = read_u32(reader);
        ValueType local = wasm_read_value_type(module, reader);
        if (reader_check_limit(reader, first + count, LIMIT_MODULE_LOCALS, "locals") && count)
            memset(g_byte_array_set_size(locals, first + count)->data + first, local, count);
    }
}

static TypeList read_list(WasmModule *module, Reader *reader, const char *what, GString *letters) {
    uint32_t count = read_count(reader, LIMIT_PARAMETERS, what);
    uint8_t *items = ARENA_NEW(module->arena, uint8_t, count);
    for (uint32_t i = 0; i < count; i++) {
        items[i] = wasm_read_value_type(module, reader);
        g_string_append_c(letters, " iIfFr"[items[i]]);
    }
    return (TypeList){count, items};
}

void wasm_read_types(WasmModule *module, Reader *reader) {
    module->type_count = read_count(reader, LIMIT_MODULE_ITEMS, "types");
    module->types = ARENA_NEW(module->arena, const WasmType *, module->type_count);
    g_autoptr(GTree) known = g_tree_new((GCompareFunc)strcmp);
    g_autoptr(GString) letters = g_string_new(NULL);
    for (uint32_t i = 0; i < module->type_count && reader_begin(reader); i++) {
        uint8_t form = read_byte(reader);
        if (is_collected(form))
            reader_lack(reader, FEATURE_COLLECTION);
        else if (form != CODE_FUNCTION)
            reader_refuse(reader, "malformed function type 0x%02x", form);
        TypeList parameters =
            read_list(module, reader, "parameters", g_string_truncate(letters, 0));
        TypeList results = read_list(module, reader, "results", g_string_append_c(letters, ':'));
        WasmType *type = g_tree_lookup(known, letters->str);
        if (!type) {
            char *key = arena_copy_text(module->arena, letters->str, letters->len);
            type = ARENA_NEW(module->arena, WasmType, 1);
            *type = (WasmType){parameters, results, key, module->distinct_type_count++};
            g_tree_insert(known, key, type);
        }
        module->types[i] = type;
    }
}
