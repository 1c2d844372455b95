#include "tests/opt/shorthand.h"

#include "tests/support/modules.h"

enum { IMAGE_SIZE = 40 };

static char *replace(char *text, const char *pattern, const char *replacement) {
    g_autofree char *old = text;
    g_autoptr(GRegex) regex = MUST(g_regex_new, pattern, 0, 0);
    return MUST(g_regex_replace, regex, old, -1, 0, replacement, 0);
}

Module *shorthand_module(const char *fields, const char *statements) {
    g_autofree char *text = g_strdup_printf(
        "(import \"wasi_snapshot_preview1\" \"proc_exit\" (func $exit (param i32)))"
        "(memory (export \"memory\") \\1 \\2) (data 0 \"%s\")"
        "(global $g (mut i32) 4096) (global $H (mut i64) 5L) %s\n"
        "(func (export \"_start\") " LOCALS
        "(local.set $X (i64.load 0)) (local.set $Y (i64.load 8))"
        "(local.set $x (i32.load 16)) (local.set $y (i32.load 20))"
        "(local.set $F (f64.load 24)) (local.set $G (f64.load 32)) %s (call $exit 0))",
        "these_forty_bytes_are_replaced_each_time", fields, statements);
    text = replace(text, "(?<= )(-?\\d[[:xdigit:]x]*)(?=[ )])", "(i32.const \\\\\\1)");
    text = replace(text, "(?<= )(-?\\d[[:xdigit:]x]*)L", "(i64.const \\1)");
    text = replace(text, "(?<= )([xyiXYIFG])(?=[ )])", "(local.get $\\1)");
    text = replace(text, "\\\\", "");
    return module_of(text);
}

static const FrontEnd *original;

static IrProgram *build_keeping_state(const Module *module, GError **error) {
    IrProgram *program = original->build(module, error);
    program->keeps_state = true;
    return program;
}

void shorthand_keep_state(Module *module) {
    static FrontEnd keeping;
    original = module->front_end;
    keeping = *original;
    keeping.build = build_keeping_state;
    module->front_end = &keeping;
}

IrProgram *shorthand_optimise(Module *module, OptOptions options) {
    static const Value images[][IMAGE_SIZE / sizeof(Value)] = {
        {3, 9, 0x500000002, 0x3ff8ULL << 48, 0xc004ULL << 48},
        {-7, 0x80000000, 0xfffffff000000004, 0x7ff8ULL << 48, 0},
        {0x9234567c89abcd80, 0x1000000ff, 0x7fffffff80008080, 1ULL << 63, 0x7ff0ULL << 48},
        {0, INT64_MAX, 0x100000000, 0, 0}};
    cr_assert_geq(module->image_size, IMAGE_SIZE);
    IrProgram *program = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(images); i++) {
        memcpy(module->image, images[i], IMAGE_SIZE);
        ir_program_free(program);
        program = optimise_checked(module, options, NULL, 2 << 16);
    }
    return program;
}

Census shorthand_census_with(const char *fields, const char *statements, OptOptions options) {
    g_autoptr(Module) module = shorthand_module(fields, statements);
    g_autoptr(IrProgram) program = shorthand_optimise(module, options);
    return census_of(program);
}

Census shorthand_census(const char *statements) {
    return shorthand_census_with("", statements, (OptOptions){.level = OPT_O2});
}
