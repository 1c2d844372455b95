// The names of a module's functions, and the lines of the source that it was compiled from.
#include "tests/support/modules.h"

TestSuite(names, .fini = cli_clean_up);

static void expect_names(const char *fields, const char *wanted) {
    g_autoptr(Module) module = module_of(fields);
    g_autofree char *names = g_strjoinv("|", (char **)module->function_names);
    cr_expect(g_str_has_prefix(names, wanted), "%s", names);
}

Test(names, come_from_their_section_or_an_export_or_the_index) {
    expect_names("(import \"a\" \"brought\" (func)) (func $own (export \"_start\"))"
                 "(func (export \"shown\")) (func)",
                 "brought|own|shown|func[3]|module.start|");
}

Test(names, are_unique_and_safe_to_print) {
    expect_names("(func $twin (export \"_start\")) (func (export \"twin\"))"
                 "(func (export \"func[3]\")) (func) (func (export \"\\1b[0m\\00\\e2\\80\\aeé\"))"
                 "(func $module.start)",
                 "twin|twin[1]|func[3]|func[3][3]|\\x1B[0m\\x00\\xE2\\x80\\xAEé|module.start|"
                 "module.start[6]|");
}

Test(names, from_rust_are_readable) {
    expect_names("(func $_ZN4core3fmt5write17h0123456789abcdefE (export \"_start\"))"
                 "(func $_ZN29_$LT$$RF$T$u20$as$u20$a..B$GT$3get17h0123456789abcdefE)"
                 "(func $_ZN30_$LT$$RF$T$u20$as$u20$a..B$GT$3get17h0123456789abcdefE)"
                 "(func $_ZN3foo3barEv)",
                 "core::fmt::write|_ZN29_$LT$$RF$T$u20$as$u20$a..B$GT$3get17h0123456789abcdefE|"
                 "<&T as a::B>::get|_ZN3foo3barEv|");
}

static const char program[] = "#include \"inner/part.h\"\n"
                              "int dropped(void) { return 1; }\n"
                              "void _start(void) {\n"
                              "    part();\n"
                              "}\n";

static void compile(int version) {
    cli_write("main.c", program);
    cli_expect(0, cli_shell("mkdir -p inner; printf '\\nvoid part(void) { __builtin_trap(); }' "
                            ">inner/part.h; clang-19 --target=wasm32-wasi -nostdlib -gdwarf-%d "
                            "main.c -o main.wasm",
                            version));
}

// "file:line text" for the first call or trap in a function, or "nowhere".
static void expect_place(const Module *module, const char *name, const char *wanted) {
    g_autoptr(IrProgram) ir = module_ir(module);
    uint32_t position = 0, length = 0;
    IR_EACH_FUNCTION (function, ir)
        IR_EACH_VALUE_OF (value, function)
            if (g_str_equal(function->name, name) && !position &&
                (value->kind == IR_CALL || (value->kind == IR_OPERATION && value->op == OP_TRAP)))
                position = value->position;
    cr_assert(position, "%s", name);
    Location place = sources_locate(module->sources, position);
    if (!place.source) {
        cr_expect_str_eq("nowhere", wanted);
        return;
    }
    const char *text = source_line(place.source, place.line, &length);
    g_autofree char *file = g_path_get_basename(place.source->name);
    g_autofree char *found = g_strdup_printf("%s:%u %.*s", file, place.line, (int)length, text);
    cr_expect_str_eq(found, wanted);
    cr_expect_eq(place.source->is_missing, length == 0);
}

Test(names, lines_come_from_either_version_of_dwarf) {
    for (int version = 4; version <= 5; version++) {
        compile(version);
        g_autoptr(Module) module = MUST(wasm_load, cli_path("main.wasm"));
        expect_place(module, "_start", "main.c:4     part();");
        expect_place(module, "part", "part.h:2 void part(void) { __builtin_trap(); }");
        expect_place(module, "module.start", "nowhere");
        cr_expect_eq(sources_count(module->sources), 3);
    }
}

Test(names, of_files_are_safe_to_print) {
    cli_write("odd.c", "#line 7 \"\\033[2J.c\"\nvoid _start(void) { __builtin_trap(); }");
    cli_expect(0, cli_shell("clang-19 --target=wasm32-wasi -nostdlib -g odd.c -o odd.wasm"));
    g_autoptr(Module) module = MUST(wasm_load, cli_path("odd.wasm"));
    expect_place(module, "_start", "\\x1B[2J.c:7 ");
}

// Sources are read only when a line is first asked for, so each change comes after the load.
Test(names, a_file_that_is_gone_or_unsafe_gives_lines_with_no_text) {
    static const char *const changes[] = {
        "rm main.c",
        "echo too short >main.c",
        "rm main.c; mkfifo main.c",
        "mv main.c secret; ln -s secret main.c",
        "truncate -s 1G main.c",
    };
    compile(4);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(Module) module = MUST(wasm_load, cli_path("main.wasm"));
        cli_expect(0, cli_shell("%s", changes[i]));
        expect_place(module, "_start", "main.c:4 ");
        cli_expect(0, cli_shell("rm -f main.c"));
        cli_write("main.c", program);
    }
}

Test(names, a_confined_module_shows_only_the_files_within_reach) {
    compile(5);
    g_autoptr(Module) module = MUST(wasm_load, cli_path("main.wasm"));
    sources_confine(module->sources, (const char *[]){cli_path("inner"), NULL}, cli_path("inner"),
                    "a rule");
    expect_place(module, "_start", "main.c:4 ");
    expect_place(module, "part", "part.h:2 void part(void) { __builtin_trap(); }");
}

Test(names, a_fault_in_the_line_tables_is_never_an_error) {
    compile(5);
    gsize size = 0;
    g_autofree char *bytes =
        g_bytes_unref_to_data(MUST(wasm_read_file, cli_path("main.wasm")), &size);
    char *tables = (char *)memmem(bytes, size, "\13.debug_line", 12) + 12;
    for (char *byte = tables; byte < tables + 4 + (uint8_t)*tables; byte++) {
        *byte ^= 0xff;
        g_autoptr(GBytes) spoilt = g_bytes_new(bytes, size);
        *byte ^= 0xff;
        g_autoptr(Module) module = MUST(wasm_parse, "spoilt.wasm", spoilt);
        for (uint32_t position = 1; position <= size; position++) {
            Location place = sources_locate(module->sources, position);
            if (place.source && place.line > place.source->line_starts->len)
                cr_assert_fail("line %u lies past the end of its file", place.line);
        }
    }
}
