// What the compiler makes of the features of real machines. Each program's result is checked too.
#include "tests/support/guest.h"
#include "tests/support/observe.h"

TestSuite(features, .fini = cli_clean_up);

#define INPUT "// input: \"\\x05\\x03\\x07\\x02\\x0b\\x0d\\x01\\x09\"\n"

// The statement once for each of `count` constants that no immediate holds.
static char *with_constants(unsigned count, const char *then) {
    GString *text = g_string_new(INPUT "fn main() { let a = read();\n");
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(text, "write(%u / a);\n", 1000003 + 7 * i);
    g_string_append_printf(text, "%s }", then);
    return g_string_free(text, false);
}

static uint32_t pool_entries(const Observation *seen) {
    uint32_t entries = 0;
    for (uint32_t i = 0; i < seen->bytecode->function_count; i++)
        entries += seen->bytecode->functions[i].pool_entries;
    return entries;
}

Test(features, a_pool_holds_each_constant_once_and_its_bytes_count) {
    static const char program[] =
        INPUT "fn f(a) { if (a) f(a - 1); write(1000003 / (a + 1)); }\n"
              "fn main() { f(read()); write(1000003 / read()); write(1000003 % read()); }";
    g_autoptr(Observation) shared = observe("isa t from jvm\npool program 5", program);
    g_autoptr(Observation) own = observe("isa t from jvm\npool function 5", program);
    g_autoptr(Observation) wide = observe("isa t from jvm\npool program 7", program);
    cr_expect_eq(pool_entries(shared), 2, "%s", shared->listing); // the constant, and f
    cr_expect_eq(pool_entries(own), 4);
    cr_expect_eq(own->bytecode->size, shared->bytecode->size + 2 * 5);
    cr_expect_eq(wide->bytecode->size, shared->bytecode->size + 2 * 2);
}

Test(features, the_hottest_constants_get_the_short_indices) {
    g_autofree char *program =
        with_constants(300, "for (let i = read(); i; i--) write((7654321 + i) / a);");
    g_autoptr(Observation) seen = observe("jvm", program);
    expect_runs(seen, "ldc_w *", 300 - 255);
    expect_runs(seen, "ldc *", 255 + 3);
}

Test(features, a_constant_beyond_a_rows_reach_is_fetched_first) {
    g_autoptr(GString) program = g_string_new(INPUT "fn main() { let a = read();\n");
    for (unsigned i = 0; i < 260; i++)
        g_string_append_printf(program, "write(a %% %u);\n", 1000003 + 7 * i);
    g_autoptr(Observation) seen = observe("lua54:O0", g_string_append(program, "}")->str);
    expect_runs(seen, "MODK *", 256);
    expect_runs(seen, "LOADK *", 4);
    expect_runs(seen, "MOD *", 4);
}

// The listing of a module that stores the value. VMC has no such operations.
static const char *listing_of(const char *description, const char *store) {
    g_autofree char *module =
        g_strdup_printf("(memory (export \"memory\") 1) (func (export \"_start\") %s)", store);
    guest_write_wasm("t", module);
    cli_write("t.isa", description);
    return cli_expect(0, cli_run("explain", "t.wasm", "--on", "./t.isa")).out;
}

Test(features, a_constant_of_64_bits_takes_a_pair_of_small_entries) {
    const char *listing =
        listing_of("isa t from jvm\nunary + o:op8 ( a -- o(a) )\nstore + o:op8 ( a b -- ) o(a, b)",
                   "(i64.store (i32.load (i32.const 0)) (i64.const 0x123456789abcdef))");
    cli_expect_text(listing, "ldc2_w 0x123456789abcdef");
}

Test(features, the_verifier_keeps_an_index_in_its_pool) {
    g_autofree char *program = with_constants(2, "");
    g_autoptr(Observation) seen = observe("jvm", program);
    Bytecode *bytecode = seen->bytecode;
    for (uint32_t i = 0; i < bytecode->instruction_count; i++)
        if (g_str_equal(bytecode->instructions[i].row->name, "ldc"))
            bytecode->bytes[bytecode->instructions[i].address + 1]++;
    g_autoptr(GError) error = NULL;
    cr_assert(!bytecode_verify(bytecode, &error));
    cli_expect_text(error->message, "pool");
}

Test(features, a_prefix_is_a_step_and_comes_only_where_it_is_needed) {
    g_autofree char *few = with_constants(256, ""), *more = with_constants(258, "");
    g_autoptr(Observation) plain = observe("cpython", few);
    g_autoptr(Observation) extended = observe("cpython", more);
    // LOAD_CONST, LOAD_FAST, the two steps of BINARY_OP, and x.WRITE. The 0 that main returns has
    // an entry too.
    cr_expect_eq(extended->profile->counts.steps - plain->profile->counts.steps, 2 * (5 + 1), "%s",
                 extended->listing);
}

Test(features, an_operand_is_a_register_or_a_constant) {
    g_autoptr(Observation) seen =
        observe("lua54",
                INPUT "u32 g; u32 h; fn main() { g = 1000003; h = read(); write(load8(read())); }");
    expect_runs(seen, "SETTABUP *", 2);
    expect_runs(seen, "LOADK *|LOADI *", 0);
}

Test(features, the_zero_register_spares_a_constant) {
    static const char program[] =
        INPUT "fn main() { store8(read(), 0); write(-read()); write(load8(read())); }";
    g_autoptr(Observation) seen = observe("rv32c", program);
    expect_runs(seen, "c.li *", 0);
    expect_runs(seen, "sb zero, *|sub *, zero, *", 2);
}

Test(features, an_access_takes_an_offset_of_zero_rather_than_an_escape) {
    g_autoptr(Observation) seen = observe("rv32c", INPUT "fn main() { write(load8(read())); }");
    expect_runs(seen, "lbu r?, r?, 0", 1);
}

Test(features, an_operation_may_come_only_with_an_immediate) {
    g_autoptr(Observation) seen =
        observe("isa t from rv32c\nremove sra x.binary", INPUT
                "fn main() { write(i32.shr_s(read(), 3)); write(i32.shr_s(read(), read())); }");
    expect_runs(seen, "c.srai *, 3", 1);
}

Test(features, a_comparison_as_a_value_becomes_a_branch) {
    g_autoptr(Observation) seen =
        observe("jvm", INPUT "fn main() { write(read() < read()); write(read() == read()); }");
    expect_runs(seen, "x.if_icmp*|if_icmp*", 2);
}

Test(features, a_test_may_skip_a_jump) {
    g_autoptr(Observation) seen =
        observe("isa t from rv32c\nremove c.beqz c.bnez beq bne blt bge bltu bgeu\n"
                "skip.eq a:reg b:reg  if (a == b) skip\nskip.ne a:reg b:reg  if (a != b) skip",
                INPUT "fn main() { let i = read(); while (i) { write(i); i--; } }");
    expect_runs(seen, "skip.*", 1 + 5);
    expect_runs(seen, "c.j *", 4);
}

Test(features, a_conditional_move_is_a_select) {
    const char *listing =
        listing_of("isa t from rv32c\nmovn d:reg + a:reg c:reg  if (c) d = a",
                   "(i32.store (select (i32.load (i32.const 4)) (i32.load (i32.const 8))"
                   "                   (i32.load (i32.const 12))) (i32.const 1))");
    cli_expect_text(listing, " movn r");
}

Test(features, the_allocator_makes_neighbours_of_what_a_row_wants_so) {
    g_autoptr(Observation) seen = observe(
        "lua54", INPUT "fn main() { let n = read(); let a = read(); let b = read();"
                       "for (let i = read(); i < n; i++) write(i * a + b); write(a); write(b); }");
    expect_runs(seen, "FORLOOP *", 3);
}

static void expect_beyond(const char *description, const char *program, const char *need) {
    cli_write("t.isa", description);
    cli_write("p.vmc", program);
    cli_expect_text(cli_run("run", "p.vmc", "--on", "./t.isa:nofuse").err, need);
    cli_write("p.vmc", "fn main() { write(65); }");
    cli_expect(0, cli_run("run", "p.vmc", "--on", "./t.isa:nofuse"));
}

Test(features, a_limit_refuses_only_the_program_that_passes_it) {
    g_autofree char *constants = with_constants(257, "");
    expect_beyond("isa t from jvm\nremove ldc_w ldc2_w", constants,
                  "cannot run main(): it has no way to reach all 257 entries of the pool");
    g_autoptr(GString) text = g_string_new("fn main() { while (read() < 9) {");
    for (unsigned i = 0; i < 200; i++)
        g_string_append(text, "write(read());");
    expect_beyond("isa t from s16\nremove JUMP_FAR JZ_FAR JNZ_FAR BLT_FAR BGT_FAR BLE_FAR BGE_FAR "
                  "BLTI BGTI\nremove OP_BRANCH OP_BRANCHI OP_IBRANCH",
                  g_string_append(text, "} }")->str, "cannot run main(): it has no way to jump");
}
