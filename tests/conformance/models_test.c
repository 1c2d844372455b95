// The models of real machines have those machines' sizes, and run programs rightly.
#include "support/error.h"
#include "tests/support/cli.h"
#include "tests/support/engine_lists.h"
#include "tests/support/must.h"
#include "vms/conformance/conformance.h"

TestSuite(models, .fini = cli_clean_up);

// Each word is ROW=BYTES, or ROW=FEWEST-MOST for a row with forms. The figures are those of the
// sources that docs/models.md names.
static void expect_sizes(const char *model, const char *sizes) {
    g_autoptr(Isa) isa = MUST(isa_load, model);
    g_auto(GStrv) words = g_strsplit(sizes, " ", -1);
    for (char **word = words; *word; word++) {
        g_autofree char *name = g_strndup(*word, strcspn(*word, "="));
        const Row *row = isa_find_row(isa, name);
        cr_assert(row, "%s has no row %s", model, name);
        unsigned fewest = row->units * isa->unit_bits / 8, most = fewest;
        ROW_EACH_CHOICE (form, row)
            most = MAX(most, form->units * isa->unit_bits / 8);
        g_autofree char *found = most > fewest ? g_strdup_printf("%s=%u-%u", name, fewest, most)
                                               : g_strdup_printf("%s=%u", name, fewest);
        cr_expect_str_eq(found, *word, "%s has %s, not %s", model, found, *word);
    }
}

Test(models, instructions_have_their_real_sizes) {
    expect_sizes("jvm", "iconst_n=1 bipush=2 sipush=3 ldc=2 ldc_w=3 iload_n=1 iload=2-4 iinc=3-6 "
                        "iadd=1 getfield=3 if_icmplt=3 goto=3 goto_w=5 invokestatic=3 return=1");
    expect_sizes("cpython", "LOAD_CONST=2-8 BINARY_OP.ADD=4 COMPARE_OP.LT=4 STORE_SUBSCR.u8=4 "
                            "POP_TOP=2 JUMP_FORWARD=2-6 LOAD_FAST__LOAD_FAST=4");
    expect_sizes("lua54", "MOVE=4 LOADK=4 LOADKX=8 SETTABUP=4 ADD=8 UNM=4 EQ=8 FORLOOP=4 JMP=4");
    expect_sizes("ignition", "LdaZero=1 LdaSmi=2-6 StarN=1 Mov=3-10 Add=3-10 Inc=2 "
                             "GetNamedProperty=4-14 JumpLoop=4-14 Return=1");
    expect_sizes("wasm", "i32.add=1 i32.const=2-6 f64.const=9 i32.load=3-7 call_indirect=3-7 "
                         "memory.grow=2 memory.copy=4 memory.fill=3 i32.trunc_sat_f32_s=2");
    expect_sizes("rv32c",
                 "c.li=2 c.add=2 c.lw=2 c.beqz=2 c.j=2 lui=4 addi=4 add=4 lw=4 beq=4 jal=4");
}

// Only the programs that stress vmduel's own limits may be beyond a machine's.
static void check_style(const char *style) {
    g_autoptr(GPtrArray) cases = MUST(conformance_cases);
    g_auto(GStrv) models = engine_list_shipped(true);
    cr_assert_eq(g_strv_length(models), 6);
    for (char **model = models; *model; model++) {
        g_autofree char *name = g_strjoin(":", *model, style, NULL);
        g_autoptr(Engine) engine = MUST(engine_new, name, NULL);
        unsigned beyond = 0;
        for (guint i = 0; i < cases->len; i++) {
            g_autoptr(GError) error = NULL;
            if (!conformance_check(cases->pdata[i], engine, &error))
                cr_expect(error->code == ERROR_BEYOND_ISA && ++beyond <= 3, "%s", error->message);
        }
    }
}

Test(models, conform_with_switch) {
    check_style("switch");
}

Test(models, conform_with_goto) {
    check_style("goto:O1");
}

Test(models, conform_with_tail) {
    check_style("tail:O0");
}

Test(models, conform_with_direct) {
    check_style("direct:guard");
}

static void expect_fair_run(const char *workloads, const char *engines) {
    cli_expect(0, cli_shell("vmduel bench %s --quick --on %s --trials 1 --executions 1", workloads,
                            engines));
    cr_expect_eq(json_array_size(cli_at(cli_export(""), "run/unfair")), 0);
}

Test(models, run_the_study) {
    expect_fair_run("study", "jvm,cpython,lua54,ignition,wasm,rv32c");
}

// rv32c has neither a switch nor a select.
Test(models, two_run_real_programs_and_make_the_same_calls) {
    expect_fair_run("jsmn qoi xxhash", "wasm,rv32c");
}
