#include "compiler/wasm/wasm.h"

#include "compiler/wasm/binary.h"
#include "support/files.h"
#include "support/limits.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

enum { MAGIC = 0x6d736100, VERSION = 1, COMPONENT_LAYER = 1, LISTED_EXPORTS = 5 };

static bool check_memory(const Module *module, uint64_t memory_size, GError **error) {
    const char *name = sources_get(module->sources, 0)->name;
    uint32_t pages = module->environment.initial_pages;
    if (pages > module->environment.most_pages)
        return FAIL(error, "%s: its memory starts at %" PRIu32 " pages, and the limit is %" PRIu32,
                    name, pages, module->environment.most_pages);
    uint64_t size = (uint64_t)pages * MEMORY_PAGE_SIZE;
    return size <= memory_size || FAIL(error,
                                       "%s: its memory starts at %" PRIu64
                                       " bytes, but may have only %" PRIu64 "; raise --memory",
                                       name, size, memory_size);
}

static GStrv find_warnings(G_GNUC_UNUSED const Module *module) {
    return g_new0(char *, 1);
}

static void free_module(Module *base) {
    WasmModule *module = (WasmModule *)base;
    arena_free(module->arena);
    g_tree_unref(module->exports_by_name);
    sources_free(base->sources);
    g_free(base->image);
    g_free((void *)base->environment.globals);
    g_free((void *)base->environment.passive_data);
    g_free(module);
}

static const FrontEnd front_end = {wasm_build_ir, check_memory, find_warnings, free_module};

static bool looks_like_text(const Reader *reader) {
    const char *text = (const char *)reader->bytes;
    char first = text[strspn(text, " \t\r\n")];
    return first == '(' || first == ';';
}

static bool read_header(Reader *reader) {
    if (!reader_has_more(reader))
        return reader_refuse(reader, "the file is empty");
    if (looks_like_text(reader))
        return reader_refuse(reader, "this is WebAssembly's text format; wat2wasm makes a binary "
                                     "module of it");
    if (reader->end < sizeof(uint32_t) || read_fixed(reader, sizeof(uint32_t)) != MAGIC)
        return reader_refuse(reader, "this is not a WebAssembly module, which starts with \\0asm");
    reader_begin(reader);
    uint32_t version = read_fixed(reader, sizeof(uint32_t));
    if (version >> 16 == COMPONENT_LAYER && (uint16_t)version)
        return reader_lack(reader, FEATURE_COMPONENTS);
    return version == VERSION || reader_refuse(reader, "unknown binary version %" PRIu32, version);
}

static bool find_entry(WasmModule *module, Reader *reader) {
    const WasmExport *entry = g_tree_lookup(module->exports_by_name, "_start");
    reader->item = module->export_offset;
    if (entry && entry->kind == EXTERN_FUNCTION) {
        module->entry = &module->functions[entry->index];
        return module->entry->type->parameters.count == 0 ||
               reader_refuse(reader, "_start must take no parameters");
    }
    g_autoptr(GString) list = g_string_new(module->export_count ? NULL : "nothing");
    for (uint32_t i = 0; i < MIN(module->export_count, LISTED_EXPORTS); i++) {
        g_autofree char *name = g_utf8_make_valid(module->exports[i].name,
                                                  (gssize)strnlen(module->exports[i].name, 40));
        g_string_append_printf(list, "%s'%s'", i ? ", " : "", name);
    }
    if (module->export_count > LISTED_EXPORTS)
        g_string_append_printf(list, " and %" PRIu32 " more",
                               module->export_count - LISTED_EXPORTS);
    return reader_refuse(reader,
                         "the module has no function '_start' to run, so it is not a WASI "
                         "command; it exports %s",
                         list->str);
}

static bool reads_input(const Environment *environment) {
    for (uint32_t i = 0; i < environment->import_count; i++)
        if (g_str_equal(environment->imports[i].name, "fd_read"))
            return true;
    return false;
}

static bool check_size(const char *name, uint64_t size, GError **error) {
    return size <= LIMIT_MODULE_BYTES ||
           FAIL(error, "%s: offset 0x%x: the module is too large: the limit is %d MiB", name,
                LIMIT_MODULE_BYTES, LIMIT_MODULE_BYTES >> 20);
}

// `harness` and `lack` may be NULL.
Module *wasm_parse_in_harness(const char *name, GBytes *bytes, const WasmHarness *harness,
                              WasmFeature *lack, GError **error) {
    if (!check_size(name, g_bytes_get_size(bytes), error))
        return NULL;
    WasmModule *module = g_new(WasmModule, 1);
    *module = (WasmModule){
        .module = {.front_end = &front_end, .sources = sources_new(), .has_offsets = true},
        .arena = arena_new(),
        .harness = harness,
        .exports_by_name = g_tree_new((GCompareFunc)strcmp),
    };
    g_autoptr(Module) base = &module->module;
    const Source *source = sources_add_binary(base->sources, name, bytes, wasm_find_lines, module);
    module->bytes = (const uint8_t *)source->text;

    Refusal refusal = {0};
    Reader reader = reader_of(module->bytes, (Span){0, source->size}, &refusal);
    bool is_good = read_header(&reader) && wasm_read_sections(module, &reader) &&
                   (harness || find_entry(module, &reader));
    if (lack)
        *lack = refusal.feature;
    if (!is_good) {
        (void)FAIL(error, "%s: offset 0x%" PRIx32 ": %s", name, refusal.offset, refusal.cause);
        return NULL;
    }
    wasm_lay_out(module);
    wasm_name_functions(module);
    base->reads_input = reads_input(&base->environment);
    return g_steal_pointer(&base);
}

int64_t wasm_find_request(const Module *base, const char *name, size_t length) {
    const WasmModule *module = (const WasmModule *)base;
    const WasmExport *export =
        g_tree_lookup(module->exports_by_name, wasm_show_name(module->arena, name, length));
    return export ? export - module->exports + 1 : -1;
}

Module *wasm_parse(const char *name, GBytes *bytes, GError **error) {
    return wasm_parse_in_harness(name, bytes, NULL, NULL, error);
}

GBytes *wasm_read_file(const char *path, GError **error) {
    struct stat status;
    if (stat(path, &status) == 0 && !check_size(path, status.st_size, error))
        return NULL;
    return files_read(path, LIMIT_MODULE_BYTES + 1, error);
}

Module *wasm_load(const char *path, GError **error) {
    g_autoptr(GBytes) bytes = wasm_read_file(path, error);
    return bytes ? wasm_parse(path, bytes, error) : NULL;
}
