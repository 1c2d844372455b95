// Finding workloads, and what the runner reads from them.
#include "compiler/front/front.h"
#include "runner/workload/workload.h"
#include "support/error.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>

TestSuite(workload, .fini = cli_clean_up);

static Workload *open_text(const char *name, const char *text) {
    cli_write(name, text);
    g_autoptr(GError) error = NULL;
    Workload *workload = workload_open(cli_path(name), NULL, &error);
    cr_assert_not_null(workload, "%s", error->message);
    return workload;
}

Test(workload, the_study_comes_first_and_held_out_programs_are_not_listed) {
    g_auto(GStrv) study = workload_names(WORKLOADS_STUDY, NULL);
    g_auto(GStrv) all = workload_names(WORKLOADS_ALL, NULL);
    g_autofree char *joined = g_strjoinv(" ", all);
    cr_expect_eq(g_strv_length(study), 6);
    cr_expect_str_eq(joined, "array-sum merge-sort maze pbkdf2 ratsnest interpreter b-tree deform "
                             "json mark-sweep ntt pipeline pointer-chase regex sieve sudoku");
}

Test(workload, a_mistyped_name_gets_a_suggestion) {
    g_autoptr(GError) error = NULL;
    cr_assert_null(workload_open("merge_sort", NULL, &error));
    cr_expect_eq(error->code, ERROR_USAGE);
    cli_expect_text(error->message, "did you mean 'merge-sort'?");
}

Test(workload, a_bare_program_has_one_case_and_no_input) {
    g_autoptr(Workload) workload = open_text("my.prog.vmc", "fn main() {}");
    g_autoptr(GPtrArray) cases = workload_cases(workload, true);
    cr_assert_eq(cases->len, 1);
    g_autoptr(Module) program = workload_program(workload, cases->pdata[0], NULL);
    cr_expect_str_eq(workload->name, "my.prog");
    cr_expect_str_eq(sources_get(program->sources, 0)->name, workload->path);
    cr_expect(!workload->has_input && !workload->has_expect);
}

Test(workload, a_case_is_full_or_quick_and_may_have_its_own_program) {
    g_autoptr(Workload) workload = open_text(
        "w.lua", "return { about = 'é', program = 'shared.vmc', memory = 2^20, output_limit = 5,\n"
                 "cases = { c = {}, b = { quick = true },\n"
                 "          a = { n = 3, program = function(case) return 'fn main() {} //' .. "
                 "case.n end } } }");
    cr_expect_str_eq(workload->about, "é");
    cr_expect(workload->memory_size == 1 << 20 && workload->output_limit == 5);
    g_autoptr(GPtrArray) full = workload_cases(workload, false);
    g_autoptr(GPtrArray) quick = workload_cases(workload, true);
    cr_assert(full->len == 2 && quick->len == 1);
    cr_expect_str_eq(((WorkloadCase *)quick->pdata[0])->name, "b");
    g_autoptr(Module) generated = workload_program(workload, full->pdata[0], NULL);
    cr_expect_str_eq(sources_get(generated->sources, 0)->text, "fn main() {} //3");
    cr_expect(g_str_has_suffix(((WorkloadCase *)full->pdata[1])->program, "/shared.vmc"));
}

Test(workload, the_reference_takes_and_gives_any_bytes) {
    g_autoptr(Workload) workload = open_text(
        "w.lua", "return { program = 'p', expect = function(input) return input:reverse() end }");
    g_autoptr(GBytes) input = g_bytes_new_static("\0\xff\r\n", 4);
    g_autoptr(GBytes) reversed = g_bytes_new_static("\n\r\xff\0", 4);
    g_autoptr(GBytes) output = workload_expect(workload, workload->cases->pdata[0], input, NULL);
    cr_expect(g_bytes_equal(output, reversed));
}

Test(workload, a_picture_is_checked_and_becomes_json) {
    static const char *const pictures[][2] = {
        {"kind = 'tree', parents = { -1, 0 }", "{\"kind\": \"tree\", \"parents\": [-1, 0]}"},
        {"kind = 'tree', parents = { -1, 1 }", "the parent of node 1 must be an earlier node"},
        {"kind = 'grid', width = 5, height = 3, cells = 'fc7e'", "\"cells\": \"fc7e\""},
        {"kind = 'grid', width = 5, height = 3, cells = 'fc7'", "must be 4 hexadecimal digits"},
        {"kind = 'pie'", "must be 'grid' or 'tree'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pictures); i++) {
        g_autofree char *script = g_strdup_printf(
            "return { program = 'p', picture = function() return { %s } end }", pictures[i][0]);
        g_autoptr(Workload) workload = open_text("w.lua", script);
        g_autoptr(GError) error = NULL;
        json_auto_t *picture = workload_picture(workload, workload->cases->pdata[0], NULL, &error);
        g_autofree char *text = picture ? json_dumps(picture, 0) : g_strdup(error->message);
        cli_expect_text(text, pictures[i][1]);
    }
}

// The error, or NULL if the program of own/w.lua, which `program` gives, compiles.
static char *program_error(const char *program) {
    g_autofree char *text = g_strdup_printf("return { program = %s }", program);
    g_autoptr(Workload) workload = open_text("own/w.lua", text);
    g_autoptr(GError) error = NULL;
    g_autoptr(Module) loaded = workload_program(workload, workload->cases->pdata[0], &error);
    return loaded ? NULL : g_strdup(error->message);
}

Test(workload, a_scripts_program_reaches_nothing_outside_its_folder) {
    cli_write("own-other/private", "the first line");
    cli_write("own/imports.vmc", "import \"../own-other/private\";");
    cli_expect(0, cli_shell("ln -s ../own-other own/link && ln -s ../absent own/dangling"));
    g_autofree char *absolute = g_strdup_printf("'%s'", cli_path("own-other/private"));
    const char *attempts[] = {
        "'../own-other/private'",
        "'../own-other/absent'",
        "'link/private'",
        "'dangling'",
        "'imports.vmc'",
        absolute,
        "function() return 'import \"../own-other/private\";' end",
        "function() return 'import \"link/../own-other/private\";' end",
        "function() return 'import \"/dev/stdin\";' end",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(attempts); i++) {
        g_autofree char *message = program_error(attempts[i]);
        cli_expect_text(message, "must lie in the script's own folder");
        cr_expect_null(strstr(message, "first line"), "%s", message);
    }
}

Test(workload, a_scripts_program_may_import_from_its_folder_and_from_the_shipped_library) {
    cli_write("own/lib/empty.vmc", "");
    g_autofree char *program = g_strdup_printf(
        "function() return 'import \"lib/../lib/empty.vmc\"; import \"%s\"; fn main() {}' end",
        cli_source_path("workloads/lib/io.vmc"));
    g_autofree char *message = program_error(program);
    cr_expect_null(message, "%s", message);
}

// A copy of a shipped workload imports "../lib/NAME.vmc", and so does one in another checkout.
Test(workload, a_copy_of_the_shipped_library_is_importable_until_it_is_edited) {
    cli_write("own/uses.vmc", "import \"../lib/block.vmc\"; fn main() {}");
    cli_expect(0, cli_shell("cp -R '%s' lib", cli_source_path("workloads/lib")));
    g_autofree char *message = program_error("'uses.vmc'");
    cr_expect_null(message, "%s", message);
    cli_expect(0, cli_shell("echo '// private' >> lib/io.vmc"));
    g_autofree char *refusal = program_error("'uses.vmc'");
    cli_expect_text(refusal, "lib/io.vmc: a script's program and its imports must lie");
}
