// The rows that WebAssembly needs: that each is chosen, and that a machine can do without it.
#include "compiler/wasm/wasm.h"
#include "tests/support/cli.h"
#include "tests/support/must.h"
#include "vms/engine/engine.h"

TestSuite(wasm_rows, .fini = cli_clean_up);

static const char *const machines[] = {"s8", "s16", "r16", "r32"};

// `body` gives the exit status. $x is 3, which the optimiser cannot know.
static void write_module(const char *declarations, const char *body) {
    g_autofree char *text = g_strdup_printf(
        "(module (import \"wasi_snapshot_preview1\" \"proc_exit\" (func $exit (param i32)))\n"
        "(memory 1) (data (i32.const 0) \"\\03\\00\\00\\00\\0b\\0c\\0d\\0e\\0f\\10\\11\\12\") %s\n"
        "(func (export \"_start\") (local $x i32) (local $w i64)\n"
        "(local.set $x (i32.load (i32.const 0))) (call $exit (block (result i32) %s))))",
        declarations, body);
    cli_write("t.wat", text);
    cli_expect(0, cli_shell("wat2wasm t.wat"));
}

// The engine of a shipped machine after these edits.
static const char *edited(const char *machine, const char *edits) {
    g_autofree char *text = g_strdup_printf("isa t from %s\n%s\n", machine, edits);
    cli_write("t.isa", text);
    return cli_path("t.isa:nofuse");
}

static unsigned count_instructions(const char *name, const char *pattern) {
    g_autoptr(Engine) engine = MUST(engine_new, name, NULL);
    g_autoptr(Module) module = MUST(wasm_load, cli_path("t.wasm"));
    g_autoptr(Executable) executable =
        MUST(engine_compile, engine, module, &(CompileOptions){.memory_size = 1 << 20});
    unsigned count = 0;
    for (uint32_t i = 0; i < executable->bytecode->instruction_count; i++) {
        g_autofree char *assembly = bytecode_assembly(executable->bytecode, i);
        count += g_pattern_match_simple(pattern, assembly);
    }
    return count;
}

static void expect_status(const char *engine, int status) {
    cli_expect(status, cli_run("run", "t.wasm", "--on", engine));
}

static void expect_optional(const char *row, int status) {
    g_autofree char *pattern = g_strconcat(row, "*", NULL),
                    *removal = g_strconcat("remove ", row, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        const char *engine = edited(machines[i], "");
        cr_expect_eq(count_instructions(engine, pattern), 1, "%s on %s", row, machines[i]);
        expect_status(engine, status);
        expect_status(edited(machines[i], removal), status);
    }
}

Test(wasm_rows, a_table_jump_is_optional) {
    write_module(
        "",
        "(block (block (block (block (block (br_table 0 1 2 3 4 0 1 2 4 (local.get $x)))\n"
        "(br 4 (i32.load8_u (i32.const 4)))) (br 3 (i32.load8_u (i32.const 5))))\n"
        "(br 2 (i32.load8_u (i32.const 6)))) (br 1 (i32.load8_u (i32.const 7)))) (i32.const 9)");
    expect_optional("SWITCH", 14);
}

static const char table[] =
    "(type $t (func (param i32 i32) (result i32))) (table funcref (elem $a $b $a $b))\n"
    "(func $a (type $t) (i32.add (local.get 0) (local.get 1)))\n"
    "(func $b (type $t) (i32.sub (local.get 0) (local.get 1)))";

Test(wasm_rows, an_indirect_call_is_optional) {
    write_module(table, "(call_indirect (type $t) (i32.const 50) (local.get $x) (local.get $x))");
    expect_optional("CALL_TABLE", 47);
}

Test(wasm_rows, select_is_optional) {
    write_module("",
                 "(select (i32.load8_u (i32.const 4)) (i32.load8_u (i32.const 5)) (local.get $x))");
    expect_optional("SELECT", 11);
}

Test(wasm_rows, bulk_memory_is_optional) {
    write_module(
        "",
        "(memory.copy (i32.const 20) (i32.const 5) (local.get $x)) (i32.load8_u (i32.const 22))");
    expect_optional("OP_BULK", 14);
}

static const char wide_product[] =
    "(i32.wrap_i64 (i64.shr_u (i64.mul (i64.extend_i32_u (local.get $x))\n"
    "(i64.const 0x1100000000000001)) (i64.const 56)))";

Test(wasm_rows, a_row_for_wide_constants_is_optional) {
    static const char *const rows[] = {"C64", "LIT64", "LI64", "LI64"};
    write_module("", wide_product);
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        g_autofree char *pattern = g_strconcat(rows[i], "*", NULL),
                        *removal = g_strconcat("remove ", rows[i], NULL);
        cr_expect_eq(count_instructions(edited(machines[i], ""), pattern), 1, "%s", machines[i]);
        expect_status(edited(machines[i], ""), 0x33);
        expect_status(edited(machines[i], removal), 0x33);
    }
}

Test(wasm_rows, a_narrow_constant_does_not_take_the_row_for_wide_ones) {
    write_module("", "(i32.xor (local.get $x) (i32.const 0x12345678))");
    cr_expect_eq(count_instructions("s16:nofuse", "LIT64*"), 0);
}

Test(wasm_rows, a_listing_shows_an_immediate_as_its_operation_sees_it) {
    write_module("", "(i64.eq (i64.load (local.get $x)) (i64.const 0xfffffffe))");
    cr_expect_eq(count_instructions("r32:nofuse", "OPI *i64.eq, 0xfffffffe"), 1);
}

Test(wasm_rows, an_offset_is_part_of_its_access_and_a_sum_is_not) {
    write_module("", "(i32.load8_u offset=2 (local.get $x))");
    cr_expect_eq(count_instructions("r32:nofuse", "LOAD8I *, 2"), 1);
    cr_expect_eq(count_instructions("s16:nofuse", "LOAD8I *, 2"), 1);
    write_module("",
                 "(i32.load8_u (i32.add (i32.sub (i32.const 0) (local.get $x)) (i32.const 8)))");
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++)
        expect_status(machines[i], 12);
    write_module("", "(i32.load8_u offset=8 (i32.sub (i32.const 0) (local.get $x)))");
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++)
        expect_status(machines[i], 3);
}

Test(wasm_rows, an_offset_that_no_row_holds_is_a_plain_sum_if_it_cannot_wrap) {
    write_module("", "(i32.load8_u offset=100000 (local.get $x))");
    cr_expect_eq(count_instructions("r32:nofuse", "*add_sat*"), 1);
    write_module("", "(i32.load8_u offset=100000 (i32.and (local.get $x) (i32.const 255)))");
    cr_expect_eq(count_instructions("r32:nofuse", "*add_sat*"), 0);
}

Test(wasm_rows, an_offset_row_serves_where_nothing_else_can_add_one) {
    write_module("", "(i32.load8_u offset=2 (local.get $x))");
    const char *engine = edited("r32", "remove OP OPI");
    cr_expect_eq(count_instructions(engine, "LOAD8I *, 2"), 1);
    write_module("", "(i32.load8_u offset=65536 (i32.sub (i32.const 0) (local.get $x)))");
    expect_status(engine, 3);
}

Test(wasm_rows, a_row_of_its_own_beats_the_escape) {
    write_module("", wide_product);
    cr_expect_eq(count_instructions("r32:nofuse", "OP *i64.mul"), 1);
    const char *engine = edited("r32", "MUL64 d:reg a:reg b:reg  d = i64.mul(a, b)");
    cr_expect_eq(count_instructions(engine, "*i64.mul*"), 0);
    expect_status(engine, 0x33);
}

Test(wasm_rows, a_refusal_names_the_need_and_rows_that_meet_it) {
    write_module("", wide_product);
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        const char *removal = g_str_equal(machines[i], "s8") ? "remove OP" : "remove OP OPI";
        CliResult result =
            cli_expect(1, cli_run("run", "t.wasm", "--on", edited(machines[i], removal)));
        cli_expect_text(result.err, "(): it has no way to do i64.mul");
        g_auto(GStrv) lines = g_strsplit(result.err, "\n", -1);
        g_autofree char *own = g_strconcat(removal, "\n", lines[1], NULL),
                        *escape = g_strconcat(removal, "\n", lines[3], NULL);
        cli_expect_text(cli_run("run", "t.wasm", "--on", edited(machines[i], own)).err,
                        "no way to do i64.shr_u");
        expect_status(edited(machines[i], escape), 0x33);
    }
}

Test(wasm_rows, isa_check_lists_the_limits) {
    const char *out =
        cli_expect(0, cli_run("isa", "check", edited("s8", "remove OP SWITCH SELECT"))).out;
    cli_expect_text(out, "it refuses a program that needs i32.div_s, i32.rem_s, i64.add");
    cli_expect_text(out, "written out  table jumps, select\n");
}
