#include "compiler/wasm/dwarf.h"

#include <limits.h>
#include <string.h>

enum { AT_STMT_LIST = 0x10, AT_COMP_DIR = 0x1b };

enum {
    FORM_ADDR = 0x01,
    FORM_DATA2 = 0x05,
    FORM_DATA4,
    FORM_DATA8,
    FORM_STRING,
    FORM_BLOCK,
    FORM_DATA1 = 0x0b,
    FORM_FLAG,
    FORM_STRP = 0x0e,
    FORM_UDATA,
    FORM_SEC_OFFSET = 0x17,
    FORM_FLAG_PRESENT = 0x19,
    FORM_DATA16 = 0x1e,
    FORM_LINE_STRP,
};

// A unit's own abbreviation is among the first. This bounds all the searches for them together.
enum { MOST_ABBREVIATION_BYTES = 16 << 20 };

Reader dwarf_read_unit(Reader *section, Refusal *refusal, unsigned *version) {
    *refusal = (Refusal){0};
    Reader unit = reader_of(section->bytes, read_span(section, read_fixed(section, 4)), refusal);
    *version = read_fixed(&unit, 2);
    return unit;
}

const char *dwarf_read_text(Reader *reader) {
    const char *text = (const char *)reader->bytes + reader->at;
    size_t length = strnlen(text, MIN(reader->end - reader->at, PATH_MAX));
    read_span(reader, length);
    if (read_byte(reader) != 0)
        reader_refuse(reader, "a path is too long");
    return reader_is_good(reader) ? text : "";
}

static DwarfValue read_text_in(const WasmModule *module, Reader *reader, Debug section) {
    Reader texts = reader_of(module->bytes, module->debug_sections[section], reader->refusal);
    read_span(&texts, read_fixed(reader, 4));
    return (DwarfValue){.text = dwarf_read_text(&texts)};
}

DwarfValue dwarf_read_value(const WasmModule *module, Reader *reader, uint64_t form) {
    switch (form) {
    case FORM_DATA1:
    case FORM_FLAG: return (DwarfValue){.number = read_fixed(reader, 1)};
    case FORM_DATA2: return (DwarfValue){.number = read_fixed(reader, 2)};
    case FORM_ADDR:
    case FORM_DATA4:
    case FORM_SEC_OFFSET: return (DwarfValue){.number = read_fixed(reader, 4)};
    case FORM_DATA8: return (DwarfValue){.number = read_fixed(reader, 8)};
    case FORM_UDATA: return (DwarfValue){.number = read_unsigned(reader, 64)};
    case FORM_STRING: return (DwarfValue){.text = dwarf_read_text(reader)};
    case FORM_STRP: return read_text_in(module, reader, DEBUG_STR);
    case FORM_LINE_STRP: return read_text_in(module, reader, DEBUG_LINE_STR);
    case FORM_DATA16: read_span(reader, 16); break;
    case FORM_BLOCK: read_sized(reader); break;
    case FORM_FLAG_PRESENT: break;
    default: reader_refuse(reader, "an unknown form");
    }
    return (DwarfValue){0};
}

// Leaves the reader at the abbreviation's pairs of an attribute and a form, which two zeros end.
static void find_abbreviation(Reader *abbreviations, uint32_t code) {
    while (reader_is_good(abbreviations)) {
        bool is_found = read_u32(abbreviations) == code;
        read_u32(abbreviations);  // its tag
        read_byte(abbreviations); // whether it has children
        if (is_found)
            return;
        while (read_u32(abbreviations))
            read_u32(abbreviations);
        read_u32(abbreviations);
    }
}

// Gives how many bytes of abbreviations it read.
static uint32_t note_folder(const WasmModule *module, Reader *unit, GHashTable *folders) {
    Reader pairs = reader_of(module->bytes, module->debug_sections[DEBUG_ABBREV], unit->refusal);
    read_span(&pairs, read_fixed(unit, 4));
    uint32_t start = pairs.at;
    read_byte(unit); // the size of an address
    find_abbreviation(&pairs, read_u32(unit));
    const char *folder = NULL;
    uint64_t table = UINT64_MAX;
    for (uint32_t attribute; (attribute = read_u32(&pairs));) {
        DwarfValue value = dwarf_read_value(module, unit, read_u32(&pairs));
        if (attribute == AT_STMT_LIST)
            table = value.number;
        else if (attribute == AT_COMP_DIR)
            folder = value.text;
    }
    if (folder && table <= UINT32_MAX)
        g_hash_table_insert(folders, GUINT_TO_POINTER(table), (char *)folder);
    return pairs.at - start;
}

GHashTable *dwarf_find_folders(const WasmModule *module) {
    GHashTable *folders = g_hash_table_new(NULL, NULL);
    Refusal ignored = {0}, own;
    Reader section = reader_of(module->bytes, module->debug_sections[DEBUG_INFO], &ignored);
    for (uint32_t work = 0; reader_has_more(&section) && work < MOST_ABBREVIATION_BYTES;) {
        unsigned version = 0;
        Reader unit = dwarf_read_unit(&section, &own, &version);
        if (version < 5)
            work += note_folder(module, &unit, folders);
    }
    return folders;
}
