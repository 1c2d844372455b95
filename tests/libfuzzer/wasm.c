// Any bytes are either refused with a readable message, or give valid SSA, names and lines.
#include "compiler/wasm/wasm.h"
#include "compiler/wasm/harness.h"
#include "tests/libfuzzer/harness.h"

static void check_lines(const Module *module) {
    // The module could name any file of the host.
    sources_confine(module->sources, (const char *[]){"/dev/null", NULL}, "/dev/null", "fuzzing");
    const Source *binary = sources_get(module->sources, 0);
    for (uint32_t offset = 0; offset < binary->size; offset += 16) {
        Location location = sources_locate(module->sources, binary->base + offset);
        g_assert(!location.source || location.line - 1 < location.source->line_starts->len);
    }
}

static void check(const Module *module, const GError *refusal) {
    if (!module) {
        g_assert(g_utf8_validate(refusal->message, -1, NULL));
        return;
    }
    for (const char **name = module->function_names; *name; name++)
        g_assert(**name && g_utf8_validate(*name, -1, NULL));
    GError *error = NULL;
    g_autoptr(IrProgram) ir = module->front_end->build(module, &error);
    g_assert_no_error(error);
    ir_verify(ir, &error);
    g_assert_no_error(error);
}

// In a harness a module needs no `_start`, and all of its exports are built.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(Module) program = wasm_parse("fuzz.wasm", bytes, &error);
    check(program, error);
    g_clear_error(&error);
    static const WasmHarness harness = {0};
    g_autoptr(Module) library = wasm_parse_in_harness("fuzz.wasm", bytes, &harness, NULL, &error);
    check(library, error);
    if (library)
        check_lines(library);
    return 0;
}
