// Reads the line tables of DWARF 2 to 5. An address in them is an offset in the code section. They
// are only advice, so a fault just ends the table that has it.
#include "compiler/wasm/dwarf.h"
#include "support/limits.h"

#include <string.h>

// For the folders and files of all tables together. A few bytes can name a long path.
enum { MOST_PATH_BYTES = 16 << 20, BYTES_FOR_EACH_PATH = 64 };
enum { MOST_LINE = 1000000 };

enum { CONTENT_PATH = 1, CONTENT_FOLDER };
enum { EXTENDED, COPY, ADVANCE_PC, ADVANCE_LINE, SET_FILE, CONST_ADD_PC = 8, FIXED_ADVANCE_PC };
enum { END_SEQUENCE = 1, SET_ADDRESS };

typedef struct {
    const WasmModule *module;
    GArray *marks;
    GPtrArray *paths;
    GTree *numbers; // of the paths
    uint64_t path_bytes;

    // Of the table in hand.
    Reader reader;
    GPtrArray *folders; // the first is the compiler's working folder
    GArray *files;      // of uint32_t: the numbers of their paths
    uint8_t step, line_range, first_special;
    int8_t line_base;
    Span operand_counts; // of the standard opcodes
} Tables;

// The registers of the machine that a table is a program for.
typedef struct {
    uint64_t address;
    uint32_t file, line;
    bool is_placed; // the linker kept the sequence's function
} Row;

// The path is safe to print.
static char *join(Tables *tables, uint64_t folder, const char *name) {
    const char *shown = wasm_show_name(tables->module->arena, name, strlen(name));
    char *path = g_path_is_absolute(shown) || folder >= tables->folders->len
                     ? g_strdup(shown)
                     : g_build_filename(tables->folders->pdata[folder], shown, NULL);
    tables->path_bytes += BYTES_FOR_EACH_PATH + strlen(path);
    reader_check_limit(&tables->reader, tables->path_bytes, MOST_PATH_BYTES, "bytes of paths");
    return path;
}

static void add_folder(Tables *tables, const char *name) {
    g_ptr_array_add(tables->folders, join(tables, 0, name));
}

static void add_file(Tables *tables, const char *name, uint64_t folder) {
    g_autofree char *path = join(tables, folder, name);
    void *number = GUINT_TO_POINTER(tables->paths->len);
    if (!g_tree_lookup_extended(tables->numbers, path, NULL, &number)) {
        g_tree_insert(tables->numbers, path, number);
        g_ptr_array_add(tables->paths, g_steal_pointer(&path));
    }
    g_array_append_vals(tables->files, &(uint32_t){GPOINTER_TO_UINT(number)}, 1);
}

// Before version 5 both lists count from 1, and an empty name ends each.
static void read_old_entries(Tables *tables, const char *working_folder) {
    Reader *reader = &tables->reader;
    add_folder(tables, working_folder ?: "");
    for (const char *name; *(name = dwarf_read_text(reader));)
        add_folder(tables, name);
    add_file(tables, "?", UINT64_MAX);
    for (const char *name; *(name = dwarf_read_text(reader));) {
        add_file(tables, name, read_u32(reader));
        read_unsigned(reader, 64); // its time
        read_unsigned(reader, 64); // its size
    }
}

// In version 5 each list first says what its entries hold, and in which forms.
static void read_entries(Tables *tables, bool are_files) {
    Reader *reader = &tables->reader;
    uint32_t contents[UINT8_MAX], forms[UINT8_MAX], field_count = read_byte(reader);
    for (uint32_t i = 0; i < field_count; i++) {
        contents[i] = read_u32(reader);
        forms[i] = read_u32(reader);
    }
    uint32_t count = read_count(reader, LIMIT_MODULE_ITEMS, "entries");
    while (count-- && reader_is_good(reader)) {
        const char *name = NULL;
        uint64_t folder = 0;
        for (uint32_t i = 0; i < field_count; i++) {
            DwarfValue value = dwarf_read_value(tables->module, reader, forms[i]);
            name = contents[i] == CONTENT_PATH ? value.text : name;
            folder = contents[i] == CONTENT_FOLDER ? value.number : folder;
        }
        if (are_files)
            add_file(tables, name ?: "?", folder);
        else
            add_folder(tables, name ?: "");
    }
}

static void read_header(Tables *tables, unsigned version, const char *working_folder) {
    Reader *reader = &tables->reader;
    if (version < 2 || version > 5)
        reader_refuse(reader, "an unknown version");
    read_span(reader, version >= 5 ? 2 : 0); // the sizes of an address and of a selector
    Span header = read_span(reader, read_fixed(reader, 4));
    Reader program = *reader;
    *reader = reader_of(reader->bytes, header, reader->refusal);
    tables->step = read_byte(reader);
    read_span(reader, version >= 4 ? 2 : 1); // what VLIW machines and debuggers need
    tables->line_base = (int8_t)read_byte(reader);
    tables->line_range = read_byte(reader);
    tables->first_special = read_byte(reader);
    if (!tables->line_range || !tables->first_special)
        reader_refuse(reader, "there are no special opcodes");
    tables->operand_counts = read_span(reader, tables->first_special - 1U);
    g_ptr_array_set_size(tables->folders, 0);
    g_array_set_size(tables->files, 0);
    if (version >= 5) {
        read_entries(tables, false);
        read_entries(tables, true);
    } else {
        read_old_entries(tables, working_folder);
    }
    *reader = program;
}

// The end of a sequence is marked with no line and no file; see by_offset().
static void add_mark(Tables *tables, const Row *row, bool is_end) {
    Span code = tables->module->code_section;
    if (!row->is_placed || row->address > code.size ||
        !reader_check_limit(&tables->reader, tables->marks->len, LIMIT_MODULE_STEPS, "rows"))
        return;
    LineMark mark = {code.start + (uint32_t)row->address, is_end ? UINT32_MAX : 0, 0};
    if (!is_end && row->file < tables->files->len && row->line <= MOST_LINE) {
        mark.file = g_array_index(tables->files, uint32_t, row->file);
        mark.line = row->line;
    }
    g_array_append_val(tables->marks, mark);
}

static const Row first_row = {.file = 1, .line = 1};

static void run_extended(Tables *tables, Row *row) {
    Reader reader =
        reader_of(tables->reader.bytes, read_sized(&tables->reader), tables->reader.refusal);
    uint8_t opcode = read_byte(&reader);
    if (opcode == END_SEQUENCE) {
        add_mark(tables, row, true);
        *row = first_row;
    } else if (opcode == SET_ADDRESS) {
        // A linker gives the functions that it drops the address 0, or -1.
        row->address = read_fixed(&reader, 4);
        row->is_placed = row->address > 0;
    }
}

static void advance(const Tables *tables, Row *row, uint8_t special) {
    row->address +=
        (uint64_t)tables->step * ((special - tables->first_special) / tables->line_range);
}

static void run_opcode(Tables *tables, Row *row) {
    Reader *reader = &tables->reader;
    uint8_t opcode = read_byte(reader);
    if (opcode >= tables->first_special) {
        advance(tables, row, opcode);
        row->line += tables->line_base + (opcode - tables->first_special) % tables->line_range;
        add_mark(tables, row, false);
        return;
    }
    switch (opcode) {
    case EXTENDED: run_extended(tables, row); break;
    case COPY: add_mark(tables, row, false); break;
    case ADVANCE_PC: row->address += (uint64_t)tables->step * read_u32(reader); break;
    case ADVANCE_LINE: row->line += (uint32_t)read_signed(reader, 64); break;
    case SET_FILE: row->file = read_u32(reader); break;
    case CONST_ADD_PC: advance(tables, row, UINT8_MAX); break;
    case FIXED_ADVANCE_PC: row->address += read_fixed(reader, 2); break;
    default:
        for (unsigned i = reader->bytes[tables->operand_counts.start + opcode - 1]; i > 0; i--)
            read_unsigned(reader, 64);
    }
}

// Where one sequence ends and another starts, the end comes first. Other ties keep their order.
static int by_offset(const void *first, const void *second) {
    const LineMark *a = first, *b = second;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (b->file == UINT32_MAX) - (a->file == UINT32_MAX);
}

void wasm_find_lines(const void *context, GArray *marks, GPtrArray *paths) {
    const WasmModule *module = context;
    g_autoptr(GHashTable) working_folders = dwarf_find_folders(module);
    g_autoptr(GTree) numbers = g_tree_new((GCompareFunc)strcmp);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(uint32_t));
    Tables tables = {module, marks, paths, numbers, .folders = folders, .files = files};
    Refusal ignored = {0}, own;
    Reader section = reader_of(module->bytes, module->debug_sections[DEBUG_LINE], &ignored);
    while (reader_has_more(&section) && tables.path_bytes <= MOST_PATH_BYTES) {
        void *offset = GUINT_TO_POINTER(section.at - module->debug_sections[DEBUG_LINE].start);
        unsigned version = 0;
        tables.reader = dwarf_read_unit(&section, &own, &version);
        read_header(&tables, version, g_hash_table_lookup(working_folders, offset));
        Row row = first_row;
        while (reader_has_more(&tables.reader))
            run_opcode(&tables, &row);
        add_mark(&tables, &row, true); // in case it was cut short
    }
    g_array_sort(marks, by_offset);
}
