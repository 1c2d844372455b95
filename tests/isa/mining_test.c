// The rows that fill an ISA's free opcodes.
#include "tests/support/guest.h"
#include "tests/support/must.h"
#include "vms/engine/engine.h"
#include "vms/mine/mine.h"

TestSuite(mining, .fini = cli_clean_up);

static const char *const machines[] = {"s8", "s16", "r16", "r32"};

// The optional rows, which VMC does without, may take a little of that quarter.
Test(mining, has_a_quarter_of_each_machines_opcodes) {
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        g_autoptr(Isa) isa = MUST(isa_load, machines[i]);
        unsigned optional = 0;
        for (unsigned k = 0; k < isa->row_count; k++)
            optional += isa->rows[k]->is_optional ? row_own_opcodes(isa->rows[k]) : 0;
        cr_expect_leq(isa->opcodes_used - optional, (1U << isa->opcode_bits) / 4 * 3, "%s",
                      machines[i]);
        cr_expect_leq(optional, (1U << isa->opcode_bits) / 16, "%s", machines[i]);
        for (unsigned k = 0; k < isa->row_count; k++)
            cr_expect_eq(isa->rows[k]->replaces, 0, "%s is picked by hand", isa->rows[k]->name);
    }
}

Test(mining, fills_the_free_opcodes_with_rows_of_one_unit) {
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        g_autoptr(Engine) engine = MUST(engine_new, machines[i], NULL);
        const Isa *isa = engine_isa(engine);
        cr_expect_eq(isa->opcodes_used, 1U << isa->opcode_bits, "%s", machines[i]);
        for (unsigned k = 0; k < isa->row_count; k++) {
            const Row *row = isa->rows[k];
            cr_expect(!row->is_mined || (row->units == 1 && row->replaces >= 2), "%s", row->text);
        }
        g_autofree char *text = g_strconcat(isa->text, isa->mined_text, NULL);
        g_autoptr(Isa) pasted = MUST(isa_parse, "pasted.isa", text, strlen(text));
        cr_expect_eq(pasted->row_count, isa->row_count);
        cr_expect(!mine_has_room(pasted));
    }
}

// The second time is not from the cache, and its VM comes from another compiler.
Test(mining, is_deterministic) {
    g_autoptr(Engine) cached = MUST(engine_new, "r16", NULL);
    g_autoptr(Engine) bare = MUST(engine_new, "r16:nofuse:cc=gcc", NULL);
    cr_expect_str_eq(engine_isa(bare)->mined_text, "");
    Training training = {NULL, bare->options.vm.compiler};
    g_autoptr(GBytes) rows = MUST(mine_rows, engine_isa(bare), &training, NULL);
    cr_expect_str_eq(g_bytes_get_data(rows, NULL), engine_isa(cached)->mined_text);
}

Test(mining, a_description_can_decline_it) {
    g_autoptr(Engine) engine = MUST(engine_new, "r32-study", NULL);
    cr_expect_str_eq(engine_isa(engine)->mined_text, "");
}

static const char *mine_on(const char *statement) {
    g_autofree char *program = g_strdup_printf(
        "fn main() { let h = 1; for (let i = 0; i < 999; i++) %s; write(h); }", statement);
    cli_write("train.vmc", program);
    return cli_expect(0, cli_run("isa", "mine", "r32", "--train", "train.vmc")).out;
}

Test(mining, learns_from_the_programs_that_train_names) {
    const char *dividing = mine_on("h = (h ^ i) / (i + 1) + 77777");
    cli_expect_text(dividing, " / ");
    cr_expect_null(strstr(dividing, "rotl("));
    const char *rotating = mine_on("h = rotl(h ^ i, i)");
    cli_expect_text(rotating, "rotl(");
    cr_expect_null(strstr(rotating, " / "));
}

Test(mining, refuses_a_program_that_traps) {
    cli_write("train.vmc", "fn main() { write(1 / load8(0)); }");
    cli_expect_text(cli_expect(1, cli_run("isa", "mine", "r32", "--train", "train.vmc")).err,
                    "it traps with 'division by zero'");
}

// It multiplies doubles in memory, switches on a byte, calls through the table, and exits with 1
// if its result is wrong.
static const char *write_wasm_program(void) {
    guest_write_wasm(
        "train",
        "(import \"wasi_snapshot_preview1\" \"proc_exit\" (func $exit (param i32)))"
        "(memory 1) (data (i32.const 64) \"\\00\\01\\02\\03\") (table funcref (elem $up $down))"
        "(func $up (param i32) (result i32) (i32.add (local.get 0) (i32.const 5)))"
        "(func $down (param i32) (result i32) (i32.sub (local.get 0) (i32.const 1)))"
        "(func (export \"_start\") (local $i i32) (local $at i32) (local $n i32)"
        "  (loop $again"
        "    (local.set $at (i32.shl (i32.and (local.get $i) (i32.const 7)) (i32.const 3)))"
        "    (f64.store offset=128 (local.get $at)"
        "      (f64.mul (f64.load offset=256 (local.get $at)) (f64.load (local.get $at))))"
        "    (block $done (block $c (block $b (block $a"
        "      (br_table $a $b $c $a $done"
        "        (i32.load8_u offset=64 (i32.and (local.get $i) (i32.const 3)))))"
        "      (local.set $n (call_indirect (param i32) (result i32)"
        "        (local.get $n) (i32.and (i32.shr_u (local.get $i) (i32.const 1)) (i32.const 1))))"
        "      (br $done))"
        "      (local.set $n (i32.add (local.get $n) (i32.const 100))) (br $done))"
        "      (local.set $n (i32.sub (local.get $n) (i32.const 3))))"
        "    (br_if $again (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1)))"
        "                          (i32.const 4000))))"
        "  (call $exit (i32.ne (local.get $n) (i32.const 101000))))");
    return "train.wasm";
}

static double steps_on(const char *program, const char *engine) {
    cli_expect(0, cli_run("run", program, "--on", engine, "--train", program, "--stats", "stats"));
    return cli_number_at(cli_json(cli_read("stats")), "steps");
}

// The sum of the shares that the rows are said to save.
static double promised(const char *rows) {
    double sum = 0;
    for (const char *at = rows; (at = strstr(at, "// saves ")); at++)
        sum += g_ascii_strtod(at + strlen("// saves "), NULL) / 100;
    return sum;
}

Test(mining, gives_opcodes_to_the_escaped_operations_of_webassembly) {
    const char *program = write_wasm_program();
    for (const char *const *name = (const char *[]){"r32", "s8", NULL}; *name; name++) {
        const char *rows = cli_expect(0, cli_run("isa", "mine", *name, "--train", program)).out;
        cli_expect_text(rows, "f64.mul(");
        cr_expect_null(strstr(rows, ":op"), "%s", rows);
        g_autofree char *bare = g_strconcat(*name, ":nofuse", NULL);
        double saved = 1 - steps_on(program, *name) / steps_on(program, bare);
        cr_expect_float_eq(saved, promised(rows), 0.05, "%s saves %.3f with\n%s", *name, saved,
                           rows);
    }
}

Test(mining, one_escaped_instruction_is_worth_a_row) {
    cli_write("train.vmc", "fn main() { for (let i = 0; i < 99; i++) write(i32.clz(i)); }");
    const char *rows = cli_expect(0, cli_run("isa", "mine", "s8", "--train", "train.vmc")).out;
    cr_expect(g_regex_match_simple("^fused 3 I32_CLZ +\\( z -- i32.clz\\(z\\) \\)", rows,
                                   G_REGEX_MULTILINE, 0),
              "%s", rows);
}

// One load is through a sum that wraps, and the other through an offset, which must not.
Test(mining, keeps_a_sum_that_wraps_apart_from_an_offset) {
    static const char format[] =
        "(memory 1) (global $base (mut i32) (i32.const %d))"
        "(func (export \"_start\") (local $i i32)"
        "  (loop $again"
        "    (i32.store (i32.const 0) (i32.load (i32.add (i32.load (i32.const 8)) (i32.const 24))))"
        "    (i32.store (i32.const 4) (i32.load offset=24 (i32.load (i32.const 12))))"
        "    (i32.store (i32.const 8) (i32.const -4))"
        "    (i32.store (i32.const 12) (global.get $base))"
        "    (br_if $again (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1)))"
        "                          (i32.const 999)))))";
    g_autofree char *near = g_strdup_printf(format, 16), *far = g_strdup_printf(format, -4);
    guest_write_wasm("near", near);
    guest_write_wasm("far", far);
    cli_write("wraps.vmc", "fn main() { for (let i = 0; i < 999; i++) {"
                           "store32(0, load32(load32(8) + 24)); store32(8, 0 - 4); } }");
    for (const char *const *name = (const char *[]){"r32", "s8", NULL}; *name; name++) {
        const char *run = "vmduel run --train near.wasm,wraps.vmc --on";
        cli_expect(0, cli_shell("%s %s near.wasm && %s %s wraps.vmc", run, *name, run, *name));
        cli_expect_text(cli_expect(3, cli_shell("%s %s far.wasm", run, *name)).err, "bounds");
    }
}

// Three programs in VMC weigh as much as the one that is not.
Test(mining, gives_each_language_half_of_the_weight) {
    const char *program = write_wasm_program();
    cli_write("idle.vmc", "fn main() {}");
    g_autofree char *both = g_strconcat("idle.vmc,idle.vmc,idle.vmc,", program, NULL);
    double alone = promised(cli_expect(0, cli_run("isa", "mine", "r32", "--train", program)).out);
    double mixed = promised(cli_expect(0, cli_run("isa", "mine", "r32", "--train", both)).out);
    cr_expect_float_eq(mixed, alone / 2, 0.02);
}
