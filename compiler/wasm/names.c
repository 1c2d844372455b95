// Gives each function a name that is readable, safe to print, and its own.
#include "compiler/wasm/binary.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 200, FUNCTION_NAMES = 1, RUST_HASH_LENGTH = 17 };

const char *wasm_show_name(Arena *arena, const void *bytes, size_t size) {
    g_autoptr(GString) shown = g_string_sized_new(size);
    for (const char *next = bytes, *end = next + size; next < end;) {
        gunichar character = g_utf8_get_char_validated(next, end - next);
        if (g_unichar_validate(character) && character != '\\' && g_unichar_isprint(character)) {
            g_string_append_unichar(shown, character);
            next = g_utf8_next_char(next);
        } else {
            g_string_append_printf(shown, "\\x%02X", (uint8_t)*next++);
        }
    }
    return arena_copy_text(arena, shown->str, shown->len);
}

// Appends one part of a path, in which `..` is `::`, and `$LT$` or `$u20$` is a character.
static void append_rust_part(GString *name, const char *part, const char *end) {
    static const char *const escapes[] = {"$SP$", "$BP$", "$RF$", "$LT$",
                                          "$GT$", "$LP$", "$RP$", "$C$"};
    size_t start = name->len;
    part += g_str_has_prefix(part, "_$");
    g_autoptr(GString) text = g_string_new_len(part, end - part);
    g_string_replace(text, "..", "::", 0);
    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++)
        g_string_replace(text, escapes[i], (char[]){"@*&<>(),"[i], 0}, 0);
    if (start > 0)
        g_string_append(name, "::");
    for (const char *next = text->str; *next; next++) {
        char *stop = NULL;
        unsigned long code = g_str_has_prefix(next, "$u") ? strtoul(next + 2, &stop, 16) : 0;
        bool is_escape = code > 0 && code < 0x80 && *stop == '$';
        g_string_append_c(name, is_escape ? (char)code : *next);
        next = is_escape ? stop : next;
    }
}

// Rust's legacy mangling is _ZN, parts that each follow their length, and E. The last part is a
// hash, which is left out. Any other name stays as it is.
static void demangle_rust(GString *name) {
    if (!g_str_has_prefix(name->str, "_ZN"))
        return;
    g_autoptr(GString) path = g_string_new(NULL);
    const char *end = name->str + name->len;
    for (char *part = name->str + strlen("_ZN"); g_ascii_isdigit(*part);) {
        unsigned long length = strtoul(part, &part, 10);
        if (length == 0 || length >= (size_t)(end - part))
            return;
        if (length == RUST_HASH_LENGTH && part[0] == 'h' && part[length] == 'E' && path->len) {
            g_string_assign(name, path->str);
            return;
        }
        append_rust_part(path, part, part + length);
        part += length;
    }
}

// The section is only advice, so a fault in it just ends the reading.
static void read_name_section(WasmModule *module) {
    Refusal ignored = {0};
    Reader section = reader_of(module->bytes, module->name_section, &ignored);
    g_autoptr(GString) text = g_string_new(NULL);
    while (reader_has_more(&section)) {
        uint8_t id = read_byte(&section);
        Reader reader = reader_of(module->bytes, read_sized(&section), &ignored);
        uint32_t count = id == FUNCTION_NAMES ? read_u32(&reader) : 0;
        while (count-- && reader_has_more(&reader)) {
            uint32_t index = read_u32(&reader);
            Span name = read_sized(&reader);
            if (index >= module->function_count || !name.size || module->functions[index].name)
                continue;
            g_string_append_len(g_string_truncate(text, 0),
                                (const char *)module->bytes + name.start,
                                MIN(name.size, 8 * LONGEST_NAME));
            demangle_rust(text);
            if (g_str_equal(text->str, "__original_main")) // clang's name for `int main(void)`
                g_string_assign(text, "main");
            module->functions[index].name = wasm_show_name(module->arena, text->str, text->len);
        }
    }
}

// Cuts a long name short, and marks one that is taken with the function's index.
static const char *claim(WasmModule *module, GTree *taken, const char *wanted, uint32_t index) {
    g_autoptr(GString) name = g_string_new(wanted);
    if (g_utf8_strlen(name->str, -1) > LONGEST_NAME) {
        g_string_truncate(name, g_utf8_offset_to_pointer(name->str, LONGEST_NAME) - name->str);
        g_string_append(name, "...");
    }
    if (!name->len)
        g_string_printf(name, "func[%u]", index);
    while (g_tree_lookup(taken, name->str))
        g_string_append_printf(name, "[%u]", index);
    char *copy = arena_copy_text(module->arena, name->str, name->len);
    g_tree_insert(taken, copy, copy);
    return copy;
}

void wasm_name_functions(WasmModule *module) {
    read_name_section(module);
    for (uint32_t i = 0; i < module->export_count; i++) {
        const WasmExport *export = &module->exports[i];
        if (export->kind == EXTERN_FUNCTION && !module->functions[export->index].name)
            module->functions[export->index].name = export->name;
    }
    uint32_t count = module->function_count;
    const char **names = ARENA_NEW(module->arena, const char *, count + 3);
    g_autoptr(GTree) taken = g_tree_new((GCompareFunc)strcmp);
    for (uint32_t i = 0; i < count; i++) {
        WasmFunction *function = &module->functions[i];
        if (!function->name && wasm_is_import(module, function))
            function->name = module->module.environment.imports[i].name;
        names[i] = function->name = claim(module, taken, function->name, i);
    }
    names[count] = module->main_name = claim(module, taken, "module.start", count);
    names[count + 1] = module->move_name = claim(module, taken, "table.move", count + 1);
    module->module.function_names = names;
}
