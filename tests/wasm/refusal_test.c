// A module that is malformed, invalid, unsupported or past a limit is refused with its cause.
#include "support/limits.h"
#include "tests/support/modules.h"

TestSuite(refusal, .fini = cli_clean_up);

typedef struct {
    const char *fields, *cause;
} Case;

static void expect_refusals(const Case *cases) {
    for (; cases->fields; cases++)
        expect_refusal(module_bytes(cases->fields), cases->cause);
}

Test(refusal, of_a_file_that_is_no_module_says_what_it_is) {
    expect_refusal(BYTES(""), "offset 0x0: the file is empty");
    expect_refusal(BYTES("\n(module)"), "wat2wasm");
    expect_refusal(BYTES(";; a comment\n(module)"), "wat2wasm");
    expect_refusal(BYTES("\177ELF\2\1\1\0"), "not a WebAssembly module");
    expect_refusal(BYTES("\0asm\2\0\0\0"), "offset 0x4: unknown binary version 2");
    expect_refusal(BYTES("\0asm\15\0\1\0"), "unsupported feature: components");
}

Test(refusal, of_malformed_bytes_gives_their_offset) {
    expect_refusal(BYTES(HEADER "\77\0"), "offset 0x8: malformed section id 63");
    expect_refusal(BYTES(HEADER "\1\5\0"), "offset 0x8: unexpected end");
    expect_refusal(BYTES(HEADER "\1\2\0\0"), "offset 0xb: section size mismatch");
    expect_refusal(BYTES(HEADER "\3\1\0\1\1\0"), "offset 0xb: the type section cannot follow");
    expect_refusal(BYTES(HEADER "\1\6\x80\x80\x80\x80\x80\0"), "representation too long");
    expect_refusal(BYTES(HEADER "\1\5\x80\x80\x80\x80\x10"), "integer too large");
    expect_refusal(BYTES(HEADER "\0\3\2\0\xff"), "malformed UTF-8");
    g_autoptr(GByteArray) code = PUT(g_byte_array_new(), "\1\xc5");
    expect_refusal(module_around(0, code), "offset 0x2b: illegal opcode 0xc5, in func[0]");
}

Test(refusal, of_any_truncated_module_is_orderly) {
    g_autoptr(GBytes) whole = module_bytes(
        "(import \"a\" \"b\" (func)) (memory 1) (table 1 funcref) (global i64 (i64.const -1))"
        "(elem (i32.const 0) 1) (func (export \"_start\") (if (i32.const 1) (then (call 0))))");
    const char *bytes = g_bytes_get_data(whole, NULL);
    const char *names = memmem(bytes, g_bytes_get_size(whole), "\4name", 5);
    for (const char *end = bytes; end < names - 2; end++)
        expect_refusal(g_bytes_new(bytes, end - bytes), ": ");
}

Test(refusal, of_invalid_code_names_the_fault) {
    expect_refusals((Case[]){
        {"(func (drop (i32.add (i32.const 0) (f64.const 0))))", "expected i32, but found f64"},
        {"(func (result i64))", "expected i64, but found nothing"},
        {"(func) (func (i32.const 0))", "leaves 1 more than its results, in func[1]"},
        {"(func (result i32) (if (result i32) (i32.const 0) (then (i32.const 1))))", "mismatch"},
        {"(func (block (br 2)))", "unknown label 2"},
        {"(func (call 7))", "unknown function 7"},
        {"(func (drop (i32.load (i32.const 0))))", "unknown memory 0"},
        {"(memory 1) (func (drop (i32.load align=8 (i32.const 0))))", "alignment"},
        {"(global i32 (i32.const 0)) (func (global.set 0 (i32.const 1)))", "immutable"},
        {"(func (export \"a\") (export \"a\"))", "duplicate export name 'a'"},
        {"(func (param i32)) (start 0)", "start function"},
        // Dead code takes operands of any type from below, but what it pushes has its own.
        {"(func (unreachable) (drop (i32.eqz (i64.const 0))))", "expected i32, but found i64"},
        {"(func (br 0) (block (drop)))", "expected a value, but found nothing"},
        {0},
    });
}

Test(refusal, of_a_feature_names_it) {
    expect_refusals((Case[]){
        {"(func (param v128))", "unsupported feature: SIMD"},
        {"(func (drop (v128.const i64x2 0 0)))", "unsupported feature: SIMD"},
        {"(memory 1 1 shared)", "unsupported feature: threads"},
        {"(func (atomic.fence))", "unsupported feature: threads"},
        {"(tag)", "unsupported feature: exceptions"},
        {"(func (try (do)))", "unsupported feature: exceptions"},
        {"(func (local externref))", "unsupported feature: reference values"},
        {"(func (drop (ref.null func)))", "unsupported feature: reference values"},
        {"(import \"a\" \"b\" (memory 1))", "unsupported feature: linking modules"},
        {"(import \"a\" \"b\" (table 1 funcref))", "unsupported feature: linking modules"},
        {"(import \"a\" \"b\" (global i32))", "unsupported feature: linking modules"},
        {"(memory i64 1)", "unsupported feature: memory64"},
        {"(memory 1) (memory 1)", "unsupported feature: multiple memories"},
        {"(table 1 funcref) (table 1 funcref)", "unsupported feature: multiple tables"},
        {"(func (return_call 0))", "unsupported feature: tail calls"},
        {"(global i32 (i32.add (i32.const 1) (i32.const 2)))", "extended constant expressions"},
        {0},
    });
    expect_refusal(BYTES(HEADER "\1\3\1\x5f\0"), "unsupported feature: garbage collection");
}

Test(refusal, of_a_library_lists_its_exports) {
    expect_refusals((Case[]){
        {"", "no function '_start' to run, so it is not a WASI command; it exports nothing"},
        {"(func (export \"a\") (export \"b\\1b\") (export \"c\") (export \"d\") (export \"e\")"
         "(export \"f\") (export \"g\"))",
         "it exports 'a', 'b\\x1B', 'c', 'd', 'e' and 2 more"},
        {"(func (export \"_start\") (param i32))", "_start must take no parameters"},
        {0},
    });
}

Test(refusal, past_a_limit_comes_before_the_room_is_taken) {
    expect_refusal(BYTES(HEADER "\1\5\xff\xff\xff\xff\x0f"),
                   "too many types: the limit is 1000000");
    expect_refusal(BYTES(HEADER "\3\3\xff\xff\x0f"), "no room for 262143 functions");
    expect_refusal(BYTES(HEADER "\1\4\1\x60\x80\2"), "too many parameters: the limit is 255");
    expect_refusal(module_bytes("(table 0xffffffff funcref)"), "too many elements in the table");
    g_autoptr(GByteArray) code = g_byte_array_new();
    expect_refusal(module_around(UINT32_MAX, code), "too many locals: the limit is 100000");
    for (unsigned i = 0; i <= LIMIT_MODULE_NESTING; i++)
        PUT(code, "\2\x40");
    expect_refusal(module_around(0, code), "too many nested blocks");

    cli_expect(0, cli_shell("truncate -s 1T huge.wasm"));
    g_autoptr(GError) error = NULL;
    cr_assert_null(wasm_load(cli_path("huge.wasm"), &error));
    cli_expect_text(error->message, "the module is too large: the limit is 256 MiB");
}

Test(refusal, counts_the_locals_that_a_few_bytes_declare) {
    enum { FUNCTIONS = LIMIT_MODULE_STEPS / LIMIT_MODULE_LOCALS + 1 };
    static const char body[] = "\6\1\xa0\x8d\6\x7f\x0b";
    GByteArray *bytes = PUT(g_byte_array_new(), HEADER "\1\4\1\x60\0\0\3");
    put_number(bytes, 2 + FUNCTIONS);
    put_number(bytes, FUNCTIONS);
    for (unsigned i = 0; i < FUNCTIONS; i++)
        PUT(bytes, "\0");
    put_number(PUT(bytes, "\12"), 2 + FUNCTIONS * (sizeof body - 1));
    put_number(bytes, FUNCTIONS);
    for (unsigned i = 0; i < FUNCTIONS; i++)
        PUT(bytes, body);
    expect_refusal(g_byte_array_free_to_bytes(bytes), "too many instructions, operands and locals");
}

Test(refusal, of_a_memory_that_does_not_fit_gives_its_size) {
    g_autoptr(Module) module = module_of("(memory 3) (func (export \"_start\"))");
    g_autoptr(Module) whole = module_of("(memory 65536) (func (export \"_start\"))");
    g_autoptr(GError) error = NULL;
    cr_expect(module_check_memory(module, 3 << 16, NULL));
    cr_assert_not(module_check_memory(module, 2 << 16, &error));
    cli_expect_text(error->message, "test.wasm: its memory starts at 196608 bytes");
    cr_expect_not(module_check_memory(whole, (uint64_t)1 << 32, NULL));
}
