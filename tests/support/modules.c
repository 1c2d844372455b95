#include "tests/support/modules.h"

#include "vms/engine/engine.h"

GBytes *module_bytes(const char *fields) {
    g_autofree char *text = g_strdup_printf("(module %s)", fields);
    cli_write("test.wat", text);
    cli_expect(0, cli_shell("wat2wasm --no-check --debug-names --enable-threads "
                            "--enable-exceptions --enable-tail-call --enable-memory64 test.wat"));
    return MUST(wasm_read_file, cli_path("test.wasm"));
}

Module *module_of(const char *fields) {
    g_autoptr(GBytes) bytes = module_bytes(fields);
    return MUST(wasm_parse, "test.wasm", bytes);
}

void put_number(GByteArray *bytes, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        g_byte_array_append(bytes, &(uint8_t){number | 0x80}, 1);
    g_byte_array_append(bytes, &(uint8_t){number}, 1);
}

static void put_sized(GByteArray *bytes, const GByteArray *contents) {
    put_number(bytes, contents->len);
    g_byte_array_append(bytes, contents->data, contents->len);
}

GBytes *module_around(uint32_t local_count, const GByteArray *code) {
    g_autoptr(GByteArray) body = PUT(g_byte_array_new(), "\1");
    put_number(body, local_count);
    PUT(g_byte_array_append(PUT(body, "\x7f"), code->data, code->len), "\x0b");
    g_autoptr(GByteArray) section = PUT(g_byte_array_new(), "\1");
    put_sized(section, body);
    GByteArray *bytes = PUT(g_byte_array_new(), HEADER "\1\4\1\x60\0\0"
                                                       "\3\2\1\0"
                                                       "\5\3\1\0\1"
                                                       "\7\12\1\6_start\0\0"
                                                       "\12");
    put_sized(bytes, section);
    return g_byte_array_free_to_bytes(bytes);
}

void expect_refusal(GBytes *bytes, const char *cause) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Module) module = wasm_parse("bad.wasm", bytes, &error);
    g_bytes_unref(bytes);
    cr_assert_null(module, "it loads, in spite of: %s", cause);
    cr_expect(g_str_has_prefix(error->message, "bad.wasm: offset 0x"), "%s", error->message);
    cli_expect_text(error->message, cause);
}

IrProgram *module_ir(const Module *module) {
    IrProgram *program = MUST(module->front_end->build, module);
    MUST(ir_verify, program);
    return program;
}

Ending module_run(const Module *module) {
    enum { MEMORY = 64 << 20 };
    ir_program_free(module_ir(module));
    g_autoptr(Engine) engine = MUST(engine_new, "ir", NULL);
    g_autoptr(Executable) executable =
        MUST(engine_compile, engine, module,
             (&(CompileOptions){.memory_size = MEMORY, .input_size = -1}));
    g_autoptr(GBytes) input = BYTES("");
    g_autoptr(Sandbox) sandbox =
        MUST(sandbox_new, (&(SandboxOptions){MEMORY, .input = input, .output_limit = 1 << 16}));
    executable_reset(executable, sandbox);
    Trap trap = executable_run(executable, sandbox);
    const Guest *guest = sandbox_guest(sandbox);
    return (Ending){trap, guest->memory_size ? UNALIGNED(Value, const, guest->memory) : 0};
}
