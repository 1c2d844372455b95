// The options as a user meets them: refusals, C programs, stored counts and emitted files.
#include "tests/support/cli.h"
#include "tests/support/guest.h"

#include <criterion/criterion.h>

TestSuite(command, .fini = cli_clean_up);

#define GENERATORS cli_source_path("vms/conformance/generators.vmc")

static void expect_refusal(const char *engine, const char *reason) {
    cli_expect_text(cli_expect(2, cli_run("run", GENERATORS, "--on", engine)).err, reason);
}

Test(command, an_option_that_an_engine_cannot_take_is_refused_by_name) {
    expect_refusal("r32:tos", "r32 has no operand stack, so it takes no 'tos'");
    expect_refusal("s16:direct:tos", "takes no 'tos'");
    expect_refusal("r32:direct:values=counted", "'direct' dispatch has only plain values, so it "
                                                "takes no 'values=counted'");
    expect_refusal("jit:values=tagged", "jit has no choice of values, so it takes no");
    expect_refusal("native:values=borrowed", "takes no 'values=borrowed'");
    expect_refusal("auto:tos", "auto has no choice of stack caching");
    expect_refusal("r32:values=boxed", "unknown option 'values=boxed'");
    expect_refusal("r32:values=tagged:values=counted", "asks for both");
    CliResult peer = cli_run("bench", GENERATORS, "--on", "wasm3:values=counted");
    cli_expect_text(cli_expect(2, peer).err, "takes no 'values=counted'");
    CliResult emit = cli_run("emit", GENERATORS, "--on", "r32:values=counted", "-o", "a.c");
    cli_expect_text(cli_expect(2, emit).err, "cannot emit 'values=counted'");
}

Test(command, a_description_with_too_many_variants_is_refused) {
    g_autoptr(GString) text = g_string_new("isa many from r32\nunit 64\nopcode 12\nmined 0\n");
    for (unsigned i = 0; i < 1000; i++)
        g_string_append_printf(text,
                               "fused 3 M%u a:reg b:reg c:reg d:reg e:reg f:slot8+%u  "
                               "a = d; b = e; c = f\n",
                               i, i + 1);
    cli_write("many.isa", text->str);
    CliResult result = cli_run("run", GENERATORS, "--on", "./many.isa:values=borrowed");
    cli_expect_text(cli_expect(1, result).err, "too many rows that copy for 'values=borrowed'");
}

Test(command, an_emitted_file_has_tags_and_tos) {
    CliResult emitted = cli_shell("vmduel emit '%s' --on s8:nofuse:goto:tos:values=tagged -o a.c &&"
                                  "gcc -Wall -Werror -O1 a.c -lm && ./a.out",
                                  GENERATORS);
    cr_expect_str_eq(cli_expect(0, emitted).out,
                     cli_expect(0, cli_run("run", GENERATORS, "--on", "tree")).out);
}

// It has indirect calls, switches, floats, 64-bit numbers and bulk memory, and ends by exit().
// `bench` checks each engine's output against the reference's, and audits the boxes as it counts.
// The database is one of the first release, which lacks the columns.
Test(command, a_c_program_runs_and_its_counts_are_stored_and_exported) {
    guest_write_c("a.c",
                  "char *volatile text = calloc(1, 1 << 17);\n"
                  "for (int i = 0; i < 9; i++)\n"
                  "    sprintf(text + strlen(text), \"%g %llx \", i / 7.0, i * 3ULL << 40);\n"
                  "qsort(text, 12, 4, (int (*)(const void *, const void *))strcmp);\n"
                  "puts(text); fflush(stdout); _Exit(0);");
    cli_expect(0, cli_shell("sqlite3 -bail vmduel.db < '%s'",
                            cli_source_path("tests/results/version-1.sql")));
    cli_expect(0, cli_shell("vmduel bench a.c --train vmc --trials 1 --executions 1 --seed 1 --on "
                            "s16:tail,s16:tail:tos:values=borrowed,r32:tail:guard:values=counted,"
                            "s8:tail:tos:values=tagged"));
    cr_expect(json_is_null(cli_at(cli_export("1"), "results/0/tag_tests")));
    json_t *document = cli_export("");
    json_t *plain = cli_at(document, "results/0"), *borrowed = cli_at(document, "results/1");
    cr_expect_eq(cli_number_at(plain, "steps"), cli_number_at(borrowed, "steps"));
    cr_expect_eq(cli_number_at(plain, "code_bytes"), cli_number_at(borrowed, "code_bytes"));
    static const char *const keys[] = {"tag_tests", "references_taken", "references_dropped",
                                       "allocations"};
    const char *csv = cli_expect(0, cli_run("export", "--format", "csv")).out;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        cr_expect_eq(cli_number_at(plain, keys[i]), 0);
        cr_expect_gt(cli_number_at(borrowed, keys[i]), 100);
        cr_expect_gt(cli_number_at(cli_at(document, "results/2"), keys[i]), 100);
        cr_expect_eq(cli_number_at(cli_at(document, "results/3"), keys[i]) > 0, i == 0);
        cli_expect_text(csv, keys[i]);
    }
    cr_expect_str_eq(cli_text_at(document, "run/engines/1/value_model"), "borrowed");
    cr_expect_str_eq(cli_text_at(document, "run/engines/1/stack_caching"), "tos");
    cr_expect(json_is_null(cli_at(document, "run/engines/0/value_model")));
    cli_expect_text(cli_text_at(document, "run/verdict/scope"),
                    "with untagged, borrowed, counted and tagged values but no dynamic types.");
}
