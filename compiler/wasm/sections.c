// Reads the sections in their order, and those that declare what a module imports, has and exports.
#include "compiler/ir/edit.h"
#include "compiler/wasm/binary.h"
#include "support/limits.h"

#include <string.h>

enum { EXTERN_TAG = EXTERN_GLOBAL + 1, MOST_PAGES = 1 << 16 };

// Makes room for more after the `count` that an array has.
#define EXTEND(module, items, count, more)                                                         \
    ((items) = ir_grow((module)->arena, items, sizeof *(items), count, (count) + (more)))

static const char *read_shown_name(WasmModule *module, Reader *reader) {
    Span name = read_name(reader);
    return wasm_show_name(module->arena, module->bytes + name.start, name.size);
}

static WasmLimits read_limits(Reader *reader, WasmExternKind kind) {
    enum { HAS_MOST = 1, IS_SHARED = 2, IS_WIDE = 4 };
    uint8_t flags = read_byte(reader);
    if (flags > (kind == EXTERN_MEMORY ? HAS_MOST | IS_SHARED | IS_WIDE : HAS_MOST))
        reader_refuse(reader, "malformed limits 0x%02x", flags);
    else if (flags > HAS_MOST)
        reader_lack(reader, flags & IS_WIDE ? FEATURE_MEMORY64 : FEATURE_THREADS);
    WasmLimits limits = {read_u32(reader), kind == EXTERN_MEMORY ? MOST_PAGES : UINT32_MAX};
    if (flags & HAS_MOST)
        limits.most = read_u32(reader);
    if (kind == EXTERN_MEMORY && MAX(limits.least, limits.most) > MOST_PAGES)
        reader_refuse(reader, "memory size must be at most 65536 pages (4GiB)");
    if (limits.least > limits.most)
        reader_refuse(reader, "size minimum must not be greater than maximum");
    return limits;
}

static void read_table(WasmModule *module, Reader *reader, const WasmProvision *provision) {
    wasm_read_element_type(module, reader);
    WasmLimits limits = read_limits(reader, EXTERN_TABLE);
    reader_check_limit(reader, limits.least, LIMIT_MODULE_ITEMS, "elements in the table");
    if (module->table_count++ == 0)
        module->table = provision ? provision->limits : limits;
    else if (!wasm_is_lenient(module))
        reader_lack(reader, FEATURE_TABLES);
}

static void read_memory(WasmModule *module, Reader *reader, const WasmProvision *provision) {
    WasmLimits limits = read_limits(reader, EXTERN_MEMORY);
    module->memory = provision ? provision->limits : limits;
    if (module->memory_count++ > 0)
        reader_lack(reader, FEATURE_MEMORIES);
}

static WasmGlobal *read_global_type(WasmModule *module, Reader *reader) {
    WasmGlobal *global = &module->globals[module->global_count++];
    global->type = wasm_read_value_type(module, reader);
    uint8_t mutability = read_byte(reader);
    if (mutability > 1)
        reader_refuse(reader, "malformed mutability 0x%02x", mutability);
    global->is_mutable = mutability;
    return global;
}

static WasmFunction *read_function_type(WasmModule *module, Reader *reader) {
    WasmFunction *function = &module->functions[module->function_count++];
    function->type = wasm_read_type_index(module, reader);
    function->code.start = reader->item;
    return function;
}

static WasmExternKind read_kind(Reader *reader) {
    uint8_t kind = read_byte(reader);
    if (kind == EXTERN_TAG)
        reader_lack(reader, FEATURE_EXCEPTIONS);
    else if (kind > EXTERN_TAG)
        reader_refuse(reader, "malformed kind of import or export 0x%02x", kind);
    return kind < EXTERN_TAG ? (WasmExternKind)kind : EXTERN_FUNCTION;
}

static const WasmProvision *find_provision(const WasmHarness *harness, const Import *import,
                                           WasmExternKind kind) {
    for (unsigned i = 0; harness && i < harness->provision_count; i++) {
        const WasmProvision *provision = &harness->provisions[i];
        if (provision->kind == kind && g_str_equal(provision->module, import->module) &&
            g_str_equal(provision->name, import->name))
            return provision;
    }
    return NULL;
}

static void read_imports(WasmModule *module, Reader *reader) {
    uint32_t count = read_count(reader, LIMIT_MODULE_ITEMS, "imports");
    Environment *environment = &module->module.environment;
    Import *imports = ARENA_NEW(module->arena, Import, count);
    environment->imports = imports;
    EXTEND(module, module->functions, 0, count);
    EXTEND(module, module->globals, 0, count);
    while (count-- && reader_begin(reader)) {
        Import import = {.module = read_shown_name(module, reader)};
        import.name = read_shown_name(module, reader);
        WasmExternKind kind = read_kind(reader);
        const WasmProvision *provision = find_provision(module->harness, &import, kind);
        if (kind == EXTERN_FUNCTION) {
            WasmFunction *function = read_function_type(module, reader);
            function->lack = module->harness && !provision ? FEATURE_LINKING : FEATURE_NONE;
            import.type = function->type->letters;
            imports[environment->import_count++] = import;
            continue;
        }
        if (kind == EXTERN_TABLE)
            read_table(module, reader, provision);
        else if (kind == EXTERN_MEMORY)
            read_memory(module, reader, provision);
        else
            read_global_type(module, reader)->value = provision ? provision->value : 0;
        if (!provision)
            reader_lack(reader, FEATURE_LINKING);
    }
    module->imported_global_count = module->global_count;
}

static void read_functions(WasmModule *module, Reader *reader) {
    uint32_t count = read_count(reader, LIMIT_MODULE_ITEMS, "functions");
    EXTEND(module, module->functions, module->function_count, count);
    while (count-- && reader_begin(reader))
        read_function_type(module, reader);
}

static void read_tables(WasmModule *module, Reader *reader) {
    uint32_t count = read_count(reader, LIMIT_MODULE_ITEMS, "tables");
    while (count-- && reader_begin(reader))
        read_table(module, reader, NULL);
}

static void read_memories(WasmModule *module, Reader *reader) {
    uint32_t count = read_count(reader, LIMIT_MODULE_ITEMS, "memories");
    while (count-- && reader_begin(reader))
        read_memory(module, reader, NULL);
}

static void read_tags(G_GNUC_UNUSED WasmModule *module, Reader *reader) {
    reader_lack(reader, FEATURE_EXCEPTIONS);
}

static void read_globals(WasmModule *module, Reader *reader) {
    uint32_t count = read_count(reader, LIMIT_MODULE_ITEMS, "globals");
    EXTEND(module, module->globals, module->global_count, count);
    while (count-- && reader_begin(reader)) {
        WasmGlobal *global = read_global_type(module, reader);
        global->value = wasm_read_constant(module, reader, global->type);
    }
}

static void read_exports(WasmModule *module, Reader *reader) {
    static const char *const kinds[] = {"function", "table", "memory", "global"};
    const uint32_t counts[] = {module->function_count, module->table_count, module->memory_count,
                               module->global_count};
    module->export_offset = reader->at;
    module->export_count = read_count(reader, LIMIT_MODULE_ITEMS, "exports");
    module->exports = ARENA_NEW(module->arena, WasmExport, module->export_count);
    for (uint32_t i = 0; i < module->export_count && reader_begin(reader); i++) {
        WasmExport *export = &module->exports[i];
        export->name = read_shown_name(module, reader);
        export->kind = read_kind(reader);
        export->index = read_u32(reader);
        reader_check_index(reader, export->index, counts[export->kind], kinds[export->kind]);
        if (g_tree_lookup(module->exports_by_name, export->name))
            reader_refuse(reader, "duplicate export name '%.60s'", export->name);
        g_tree_insert(module->exports_by_name, (char *)export->name, export);
    }
}

static void read_start(WasmModule *module, Reader *reader) {
    uint32_t index = read_u32(reader);
    if (!reader_check_index(reader, index, module->function_count, "function"))
        return;
    module->start = &module->functions[index];
    if (module->start->type->parameters.count || module->start->type->results.count)
        reader_refuse(reader, "start function must take and give nothing");
}

static void read_data_count(WasmModule *module, Reader *reader) {
    module->declares_data_count = true;
    module->data_count = read_u32(reader);
}

static void read_custom(WasmModule *module, Reader *reader) {
    static const char *const debug_names[DEBUG_COUNT] = {
        ".debug_info", ".debug_abbrev", ".debug_line", ".debug_str", ".debug_line_str"};
    Span name = read_name(reader);
    Span contents = read_span(reader, reader->end - reader->at);
    if (reader_span_is(reader, name, "name"))
        module->name_section = contents;
    for (Debug i = 0; i < DEBUG_COUNT; i++)
        if (reader_span_is(reader, name, debug_names[i]))
            module->debug_sections[i] = contents;
}

typedef struct {
    uint8_t id;
    const char *name;
    void (*read)(WasmModule *module, Reader *reader);
} Section;

// In the order in which they must come, though a custom one may stand anywhere.
static const Section sections[] = {
    {0, "custom", read_custom},
    {1, "type", wasm_read_types},
    {2, "import", read_imports},
    {3, "function", read_functions},
    {4, "table", read_tables},
    {5, "memory", read_memories},
    {13, "tag", read_tags},
    {6, "global", read_globals},
    {7, "export", read_exports},
    {8, "start", read_start},
    {9, "element", wasm_read_elements},
    {12, "data count", read_data_count},
    {10, "code", wasm_read_code},
    {11, "data", wasm_read_data},
};

static const Section *read_section_id(Reader *reader) {
    uint8_t id = read_byte(reader);
    for (const Section *section = sections; section < sections + G_N_ELEMENTS(sections); section++)
        if (section->id == id)
            return section;
    reader_refuse(reader, "malformed section id %u", id);
    return sections;
}

bool wasm_read_sections(WasmModule *module, Reader *reader) {
    const Section *last = sections;
    while (reader_begin(reader) && reader_has_more(reader)) {
        const Section *section = read_section_id(reader);
        if (section->id && section <= last)
            return reader_refuse(reader, "the %s section cannot follow the %s section",
                                 section->name, last->name);
        last = MAX(last, section);
        Reader contents = reader_of(module->bytes, read_sized(reader), reader->refusal);
        section->read(module, &contents);
        if (reader_begin(&contents) && reader_has_more(&contents))
            reader_refuse(&contents, "section size mismatch: the %s section has bytes left over",
                          section->name);
    }
    if (module->function_count > module->module.environment.import_count &&
        !module->code_section.size)
        reader_refuse(reader, "the module declares functions, but has no code section");
    if (module->data_count && !module->data)
        reader_refuse(reader, "the module counts data segments, but has no data section");
    return reader_is_good(reader);
}
