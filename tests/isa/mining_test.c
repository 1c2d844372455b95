// The rows that fill an ISA's free opcodes.
#include "tests/support/cli.h"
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
