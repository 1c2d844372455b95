// What gcc and LLVM would get wrong if they were told too much, or too little.
#include "compiler/wasm/harness.h"
#include "tests/support/modules.h"
#include "vms/engine/engine.h"
#include "vms/jit/jit.h"
#include "vms/native/native.h"

TestSuite(compiled_wasm, .fini = cli_clean_up);

static const CompileOptions OPTIONS = {.memory_size = 1 << 20};

// A module's run must end with this trap, and with these words at the start of memory. Our own
// optimiser is off, since it drops a store that the program never reads.
#define expect_everywhere(module, trap, ...)                                                       \
    expect_words(module, trap, (const Value[]){__VA_ARGS__},                                       \
                 sizeof((Value[]){__VA_ARGS__}) / sizeof(Value))

static void expect_words(const Module *module, Trap trap, const Value *words, size_t count) {
    static const char *const names[] = {"jit:O0", "jit:guard:O0", "native:O0",
                                        "native:guard:O0:cc=gcc"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(Engine) engine = MUST(engine_new, names[i], NULL);
        g_autoptr(Executable) executable = MUST(engine_compile, engine, module, &OPTIONS);
        g_autoptr(GBytes) input = BYTES("");
        SandboxOptions options = {OPTIONS.memory_size, engine->options.vm.guard, input,
                                  .output_limit = 1};
        g_autoptr(Sandbox) sandbox = MUST(sandbox_new, &options);
        executable_reset(executable, sandbox);
        cr_expect_str_eq(trap_name(executable_run(executable, sandbox)), trap_name(trap));
        const Value *found = (const Value *)sandbox_guest(sandbox)->memory;
        for (size_t j = 0; j < count; j++)
            cr_expect_eq(found[j], words[j], "on %s, word %zu is %#llx", names[i], j,
                         (unsigned long long)found[j]);
    }
}

#define START "(memory 1) (func (export \"_start\") (local $x f64) (local $n i32)"

Test(compiled_wasm, arithmetic_quietens_a_nan_and_moves_do_not) {
    g_autoptr(Module) module =
        module_of("(data (i32.const 0) \"\\01\\00\\00\\00\\00\\00\\f0\\7f\\01\\00\\80\\7f\")" START
                  "(local.set $x (f64.load (i32.const 0)))"
                  "(f64.store (i32.const 0) (f64.mul (local.get $x) (f64.const 1)))"
                  "(f32.store (i32.const 8) (f32.demote_f64 (f64.promote_f32"
                  "  (f32.load (i32.const 8)))))"
                  "(f64.store (i32.const 16) (f64.sub (local.get $x) (f64.const 0)))"
                  "(f64.store (i32.const 24) (f64.min (local.get $x) (f64.const -0)))"
                  "(f64.store (i32.const 32) (f64.copysign (local.get $x) (f64.const -1))))");
    const Value quiet = 0x7ff8000000000001;
    expect_everywhere(module, TRAP_NONE, quiet, 0x7fc00001, quiet, quiet, 0xfff0000000000001);
}

Test(compiled_wasm, what_the_host_and_bulk_operations_write_is_seen) {
    g_autoptr(Module) module =
        module_of("(data $text \"\\07\")" START "(i32.store (i32.const 0) (i32.const 1))"
                  "(memory.init $text (i32.const 0) (i32.const 0) (i32.const 1))"
                  "(i32.store (i32.const 8) (i32.load (i32.const 0)))"
                  "(i32.store (i32.const 16) (i32.const 2))"
                  "(memory.copy (i32.const 16) (i32.const 0) (i32.load (i32.const 0)))"
                  "(i32.store (i32.const 24) (i32.load (i32.const 16))))");
    expect_everywhere(module, TRAP_NONE, 7, 7, 7, 7);
}

Test(compiled_wasm, the_bounds_grow_with_memory) {
    g_autoptr(Module) module =
        module_of(START "(loop (drop (memory.grow (i32.const 1)))"
                        "  (local.set $n (i32.add (local.get $n) (i32.const 65536)))"
                        "  (i32.store offset=65532 (local.get $n) (local.get $n))"
                        "  (br_if 0 (i32.lt_u (local.get $n) (i32.const 196608))))"
                        "(i32.store (i32.const 0) (i32.load (i32.const 262140))))");
    expect_everywhere(module, TRAP_NONE, 196608);
}

Test(compiled_wasm, a_harness_sees_each_store_before_a_trap) {
    g_autoptr(GBytes) bytes =
        module_bytes("(memory 1) (start $run) (func $run (local $n i32)"
                     "(loop (i32.store (i32.const 0) (local.get $n))"
                     "  (local.set $n (i32.add (local.get $n) (i32.const 1)))"
                     "  (br_if 0 (i32.div_u (i32.const 9) (i32.sub (i32.const 5) (local.get $n)))))"
                     "(i32.store (i32.const 0) (i32.const 0)))");
    static const WasmHarness harness = {0};
    WasmFeature lack = FEATURE_NONE;
    g_autoptr(Module) module = MUST(wasm_parse_in_harness, "test.wasm", bytes, &harness, &lack);
    expect_everywhere(module, TRAP_DIVISION, 4);
}

Test(compiled_wasm, a_function_may_have_any_name) {
    g_autoptr(Module) module =
        module_of("(table funcref (elem $start.0 $*/\\ $*/@ $callables))"
                  "(func $start.0 (result i32) (i32.const 1))"
                  "(func $*/\\ (result i32) (i32.const 2))"
                  "(func $*/@ (result i32) (i32.const 3))"
                  "(func $callables (result i32) (i32.const 4))" START
                  "(loop (i32.store8 (local.get $n) (call_indirect (result i32) (local.get $n)))"
                  "  (local.set $n (i32.add (local.get $n) (i32.const 1)))"
                  "  (br_if 0 (i32.lt_u (local.get $n) (i32.const 4)))))");
    expect_everywhere(module, TRAP_NONE, 0x04030201);
}

static char *llvm_ir(const char *fields, bool final) {
    g_autoptr(Module) module = module_of(fields);
    g_autoptr(Engine) engine = MUST(engine_new, "jit:O0", NULL);
    g_autoptr(Executable) executable = MUST(engine_compile, engine, module, &OPTIONS);
    return MUST(jit_llvm_ir, executable, final);
}

Test(compiled_wasm, a_constant_address_in_the_first_memory_is_not_checked) {
    g_autofree char *within = llvm_ir(START "(drop (i32.load (i32.const 65532))))", false);
    g_autofree char *beyond = llvm_ir(START "(drop (i32.load (i32.const 65533))))", false);
    cr_expect_null(strstr(within, "icmp sge"), "%s", within);
    cli_expect_text(beyond, "icmp sge");
}

Test(compiled_wasm, a_store_to_memory_changes_no_global) {
    g_autofree char *text = llvm_ir(
        "(global $g (mut i32) (i32.const 0)) (data $text \"\")" START
        "(memory.init $text (i32.const 0) (i32.const 0) (i32.const 0))"
        "(global.set $g (i32.const 1000)) (i32.store (i32.load (i32.const 0)) (i32.const 1))"
        "(i32.store (i32.const 8) (i32.add (global.get $g) (i32.const 234))))",
        true);
    cli_expect_text(text, "store i32 1234,");
}

// Whether a function of about 12,000 values is optimised, if a switch divides it so many ways.
static bool is_optimised(unsigned ways) {
    g_autoptr(GString) text = g_string_new(START);
    for (unsigned i = 0; i < ways; i++)
        g_string_append(text, " block");
    g_string_append(text, " (i32.load (i32.const 0)) br_table");
    for (unsigned i = 0; i < ways; i++)
        g_string_append_printf(text, " %u", i);
    for (unsigned i = 0; i < ways; i++) {
        g_string_append(text, " end");
        for (unsigned j = 0; j < 12000 / ways; j++)
            g_string_append(text, "(i32.store (i32.const 0) (i32.const 0))");
    }
    g_autoptr(Module) module = module_of(g_string_append(text, ")")->str);
    g_autoptr(Engine) engine = MUST(engine_new, "native:O0", NULL);
    g_autofree char *source = native_source(engine, module, &OPTIONS);
    return !strstr(source, "UNOPTIMISED");
}

Test(compiled_wasm, a_huge_function_is_optimised_only_if_a_wide_switch_divides_it) {
    cr_expect(is_optimised(100));
    cr_expect_not(is_optimised(4));
}
