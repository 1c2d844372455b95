// --format markdown and --format latex.
#include "runner/tables/figures.h"
#include "tests/results/fixture.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>

TestSuite(tables, .fini = cli_clean_up);

#define TIMES(time) {time, (time) + 1, (time) - 1, time}
static const FixtureCase cases[] = {
    {"x", "one", {TIMES(8000), TIMES(4000), TIMES(8000)}, {1000, 500}},
    {"y", "one", {TIMES(8000), TIMES(1000), TIMES(8000)}, {1000, 125}},
    {0},
};

#define MODELLED "UPDATE cells SET ittage_misses = 10 WHERE run = ?1"
#define FAILED                                                                                     \
    "UPDATE cells SET status = 'trap: deep' WHERE run = ?1 AND case_id = 11 AND engine_id = 1"
#define SPECIALS "[*a_b#c%d&e$f{g}h~i^j\\k<l>m|n\"o`p--q é ж 世 ]"

static const char *markdown(const char *arguments) {
    return cli_expect(0, cli_shell("vmduel %s --format markdown", arguments)).out;
}

Test(tables, give_means_with_intervals_and_label_models) {
    fixture_add_hashed_run(cases, CHANGES(MODELLED));
    const char *text = markdown("export");
    cli_expect_text(
        text,
        "| engine | time [95%] | verdict | steps | code size | misses (modelled, ittage) |\n");
    cli_expect_text(text, "| b | 0.250 [0.250, 0.250] | faster | 0.250 | 1.000 | 1.000 |\n");
    cli_expect_text(text, "| y/one | 1,000 | 0.125 |\n| **geometric mean** | 1.000 | 0.250 |\n");
    cli_expect_text(text, "| x/one | 8.00 µs | 0.500 [");
    cli_expect_text(text, "covers the run's 2 workloads");
    cr_expect_null(strstr(text, "(measured)"));
    cli_expect_text(markdown("export --baseline b"), "| a | 4.000 [");
}

Test(tables, give_the_coverage_of_a_mean_and_the_reason_for_a_gap) {
    fixture_add_hashed_run(cases, NULL);
    fixture_add_hashed_run(cases, CHANGES(FAILED));
    const char *text = markdown("export");
    cli_expect_text(text, "] (1 of 2) | incomplete | 0.500 (1 of 2) |");
    cli_expect_text(text, "| y/one | 1,000 | failed |");
    cli_expect_text(text, "- No figures for y/one on b: trap: deep.");
    cli_expect_text(markdown("export --baseline b"), "| y/one | failed | 1,000 |");
    text = markdown("compare 1 2");
    cli_expect_text(text, "| b | same (1 of 2 cases) |");
    cli_expect_text(text, "- No comparison for y/one on b: failed in run 2 (trap: deep).");
}

Test(tables, text_is_never_markdown) {
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)table_free);
    Table *table = tables_add(tables, "a_b #");
    table_column(table, ALIGN_LEFT, "x|y\nz");
    table_cell(table, STYLE_PLAIN, "<b>*[a](b)* 1.5 [1, 2] &amp; `\\");
    table_note(table, "1. no list");
    table_note(table, "- [x]: nor this");
    g_autofree char *text = tables_to_markdown(tables);
    cr_expect_str_eq(text, MARKDOWN_START "\n### a\\_b \\#\n\n| x\\|y z |\n|:--|\n"
                                          "| \\<b\\>\\*[a]\\(b)\\* 1.5 [1, 2] \\&amp; \\`\\\\ |\n"
                                          "\n- 1\\. no list\n- \\- [x]\\: nor this\n");
}

static void compile(const char *name) {
    CliResult result =
        cli_shell("TEXMFVAR=$PWD pdflatex -halt-on-error -interaction=nonstopmode %s >&2", name);
    cr_expect_null(strstr(cli_expect(0, result).err, "Float too large"));
}

Test(tables, latex_compiles_alone_and_in_a_paper_whatever_the_names) {
    fixture_add_hashed_run(cases, NULL);
    fixture_add_hashed_run(
        cases,
        CHANGES(FAILED, MODELLED, "UPDATE engines SET name = '" SPECIALS "' || name WHERE run = ?1",
                "UPDATE cases SET workload = '" SPECIALS "' || workload WHERE run = ?1",
                "UPDATE runs SET note = '\\end{document}' || char(10, 10) || '" SPECIALS
                "' WHERE id = ?1"));
    cli_expect(0, cli_shell("vmduel export --format latex -o run.tex && vmduel compare 1 2 "
                            "--format latex -o change.tex"));
    cli_expect_text(cli_read("run.tex"), "a\\_b\\#c\\%d\\&e\\$f\\{g\\}h\\textasciitilde{}");
    cli_write("paper.tex",
              "\\documentclass[twocolumn]{article}\\usepackage{booktabs,graphicx}\n"
              "\\begin{document}\\input{run}\\input{change}\\typeout{THE END}\\end{document}\n");
    compile("run.tex");
    compile("paper.tex");
    cli_expect_text(cli_read("paper.log"), "THE END");
}

Test(tables, latex_holds_any_number_of_rows_and_any_length_of_text) {
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)table_free);
    g_autofree char *endless = g_strnfill(5000, 'W');
    Table *table = tables_add(tables, "%s", endless);
    table_column(table, ALIGN_LEFT, "row");
    for (int row = 0; row < 2200; row++)
        table_cell(table, STYLE_PLAIN, "%d", row);
    table_cell(table, STYLE_PLAIN, "%s", endless);
    for (int note = 0; note < 100; note++)
        table_note(table, "One of more notes than a page holds.");
    g_autofree char *text = tables_to_latex(tables);
    cli_expect_text(text, "\n2199 \\\\\n");
    cli_write("long.tex", text);
    compile("long.tex");
}

Test(tables, a_file_is_replaced_only_by_its_own_kind) {
    fixture_add_hashed_run(cases, NULL);
    cli_write("paper.tex", "\\documentclass{article}\n");
    cli_expect_text(cli_expect(1, cli_run("export", "--format", "latex", "-o", "paper.tex")).err,
                    "left untouched");
    cr_expect_str_eq(cli_read("paper.tex"), "\\documentclass{article}\n");
    cli_expect(0, cli_shell("for command in 'export --format '{json,csv,markdown,latex} 'compare 1 "
                            "1 --format json'; do\n"
                            "  rm -f out; vmduel $command -o out && vmduel $command -o out && "
                            "vmduel $command | cmp - out || exit\n"
                            "done"));
    cr_expect_neq(cli_run("compare", "1", "1", "--format", "json", "-o", "vmduel.db").status, 0);
    cli_expect(2, cli_run("compare", "1", "1", "-o", "out"));
    cli_expect(2, cli_run("compare", "1", "1", "--format", "csv"));
    cli_expect(2, cli_run("export", "--format", "latex", "--samples"));
}

Test(tables, the_csv_of_a_run_without_cells_is_replaced_too) {
    fixture_add_run((FixtureCase[]){{0}});
    cli_expect(0, cli_run("export", "--format", "csv", "-o", "out.csv"));
    fixture_add_run(cases);
    cli_expect(0, cli_run("export", "--format", "csv", "-o", "out.csv"));
    cli_expect_text(cli_read("out.csv"), "\nx,one,a,2,");
}

Test(tables, a_cell_that_lacks_its_row_or_a_trial_is_incomplete) {
    fixture_add_hashed_run(
        cases,
        CHANGES(
            "DELETE FROM cells WHERE run = ?1 AND case_id = 10 AND engine_id = 1",
            "DELETE FROM trials WHERE run = ?1 AND case_id = 11 AND engine_id = 1 AND round = 0"));
    cli_expect_text(markdown("export"), "- No figures for b: incomplete.");
    cr_expect_str_eq(cli_text_at(cli_export(""), "results/1/status"), "incomplete");
    cr_expect_str_eq(cli_text_at(cli_export(""), "results/3/status"), "incomplete");
}
