#include "tests/support/cli.h"

#include <criterion/criterion.h>

#define BENCH "vmduel bench --on tree --trials 1 --executions 1 "
#define RUN "vmduel run --on tree "

static void write_files(void) {
    cli_write("main.vmc", "import \"blank\";\nfn main() { write('a'); }\n");
    cli_write("blank", "");
    cli_write("notes", "a year of work\n");
}

TestSuite(output, .init = write_files, .fini = cli_clean_up);

// The command fails, gives `cause`, prints no result, and leaves every file as it was.
static void expect_refusal(const char *command, const char *cause) {
    static const char list[] = "find . -type f ! -name .stdout ! -name '*.db' | sort | xargs cksum";
    const char *before = cli_shell("%s", list).out;
    CliResult result = cli_shell("%s", command);
    cr_expect(result.status == 1 || result.status == 2, "%s gave %d", command, result.status);
    cli_expect_text(result.err, cause);
    cr_expect_str_empty(result.out, "%s did its work first", command);
    cr_expect_str_eq(cli_shell("%s", list).out, before, "%s changed a file", command);
}

Test(output, a_file_of_another_kind_is_kept) {
    cli_write("package.json", "{\"steps\": []}");
    cli_write("index.html", "<!doctype html><title>My page</title>");
    cli_expect(0, cli_shell(BENCH "main.vmc --html page && " RUN "main.vmc --stats counts && "
                                  "ln -s notes soft && ln notes hard && cp vmduel.db kept"));
    expect_refusal(RUN "main.vmc --stats vmduel.db", "it is a database");
    static const char *const commands[] = {
        RUN "main.vmc --stats notes",  RUN "main.vmc --stats soft",
        RUN "main.vmc --stats page",   RUN "main.vmc --stats package.json",
        "vmduel report -o hard",       "vmduel report -o counts",
        "vmduel report -o index.html", BENCH "main.vmc --html notes",
        "vmduel report -o main.vmc",   BENCH "main.vmc --db notes",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        expect_refusal(commands[i], "left untouched");
    cli_expect(0, cli_shell("cmp vmduel.db kept"));
}

Test(output, what_the_command_reads_is_kept_even_if_it_is_empty_or_of_the_same_kind) {
    cli_write("child.isa", "isa child\nfrom \"blank\"\n");
    cli_expect(0, cli_shell(RUN "main.vmc --stats counts && mkdir -p a/b && ln -s a/b link && "
                                "ln blank twin"));
    expect_refusal(RUN "main.vmc --stats blank", "both an input and the counts");
    expect_refusal(RUN "main.vmc --stats twin", "both an input and the counts");
    expect_refusal(RUN "main.vmc --stats link/../../blank", "both an input and the counts");
    expect_refusal(RUN "main.vmc --stats ./counts < counts", "both the input and the counts");
    expect_refusal("vmduel run absent.vmc --on child.isa --stats blank", "both an input and");
    expect_refusal(BENCH "main.vmc --html blank", "both an input and the report");
    cli_write("reads.lua", "return { program = 'main.vmc', expect = function() "
                           "return 'a' .. io.open('data'):read('a') end }");
    cli_write("data", "");
    expect_refusal(BENCH "reads.lua --html data", "both an input and the report");
    expect_refusal(BENCH "main.vmc --db blank", "both an input and the database");
}

Test(output, two_outputs_cannot_share_a_file) {
    cli_expect(0, cli_shell("ln -s results ahead && touch log"));
    expect_refusal(BENCH "main.vmc --db results --html ahead", "both the database and the report");
    expect_refusal(BENCH "main.vmc --html vmduel.db-journal", "journal");
    expect_refusal(RUN "main.vmc --stats log >> log", "both the standard output and the counts");
}

Test(output, sqlite_is_kept_from_deleting_a_file_as_a_journal) {
    cli_write("travel-journal", "day one\n");
    expect_refusal(BENCH "main.vmc --db travel", "travel-journal for its journal");
    expect_refusal(BENCH "main.vmc --db notes-journal", "a journal of");
    expect_refusal(RUN "main.vmc --stats notes-wal", "a journal of");
}

Test(output, a_name_that_promises_another_format_is_refused) {
    expect_refusal("vmduel report -o chart.SVG", "it would be HTML, but .svg stands for a picture");
    expect_refusal(RUN "main.vmc --stats counts.csv", "it would be JSON");
    expect_refusal(BENCH "main.vmc --db results.json", "it would be a database");
    expect_refusal(BENCH "main.vmc --db -", "not a regular file");
    expect_refusal(RUN "main.vmc --stats ''", "is empty");
    expect_refusal(RUN "main.vmc --stats new/", "folder");
}

Test(output, an_earlier_output_is_replaced_through_its_link_and_keeps_its_mode) {
    cli_expect(0,
               cli_shell("ln -s counts link && " RUN "main.vmc --stats link && "
                         "chmod 600 counts && vmduel run main.vmc --stats link && test -L link"));
    cr_expect_gt(cli_number_at(cli_json(cli_read("counts")), "steps"), 0);
    cr_expect_str_eq(cli_shell("stat -c %%a counts").out, "600\n");
}

Test(output, a_failed_write_leaves_the_old_file_whole) {
    cli_expect(0, cli_shell(BENCH "main.vmc --html report.html"));
    expect_refusal("ulimit -f 8; vmduel report", "File too large");
    expect_refusal("vmduel report -o /dev/full", "No space left");
    expect_refusal("vmduel report -o - > /dev/full", "No space left");
}

Test(output, streams_pipes_and_devices_are_written_in_place) {
    static const char *const commands[] = {
        RUN "main.vmc --stats -",
        RUN "main.vmc --stats /dev/stdout",
        RUN "main.vmc --stats /dev/stderr 2>&1",
        RUN "main.vmc --stats >(cat); wait $!",
        "mkfifo pipe; cat pipe & " RUN "main.vmc --stats pipe; wait; test -p pipe",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        const char *out = cli_expect(0, cli_shell("%s", commands[i])).out;
        cr_expect(out[0] == 'a' && cli_at(cli_json(out + 1), "steps"), "%s", commands[i]);
    }
    cli_expect(0, cli_shell(RUN "main.vmc --stats /dev/null < /dev/null && test ! -e ./-"));
    expect_refusal(RUN "main.vmc --stats /dev/stdin < notes", "not open for writing");
    cr_expect(g_str_has_prefix(cli_shell(BENCH "main.vmc --html -").out, "<!doctype html>"));
    cr_expect(g_str_has_prefix(cli_shell("vmduel report -o -").out, "<!doctype html>"));
}

static void expect_full_disk(const char *command) {
    cli_expect_text(cli_expect(1, cli_shell("%s > /dev/full", command)).err,
                    "output: No space left");
}

Test(output, a_full_disk_is_named_however_early_the_write_failed) {
    expect_full_disk(BENCH "main.vmc");
    expect_full_disk("vmduel export --full");
    expect_full_disk("vmduel runs");
    expect_full_disk("vmduel explain main.vmc --on tree --analyze");
    expect_full_disk("vmduel isa source r32");
    expect_full_disk("vmduel --help");
}
