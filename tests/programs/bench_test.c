// Measuring C and WebAssembly: repeatable runs, failures, and stored identities.
#include "runner/bench/bench.h"
#include "tests/support/guest.h"
#include "tests/support/must.h"
#include "vms/program/program.h"

TestSuite(bench, .fini = cli_clean_up);

#define BENCH "vmduel bench --on ir:O1,r32:nofuse --seed 1" BRIEFLY " "

// Each execution must give the same output, in each process and on each engine.
Test(bench, every_execution_sees_the_same_host) {
    guest_write_c("a.c", "long long random[2]; getentropy(random, sizeof random);\n"
                         "time_t start = time(0); clock_t used = clock();\n"
                         "sleep(1000); assert(time(0) == start + 1000 && clock() > used);\n"
                         "while (time(0) < start + 1001) {}\n"
                         "assert(random[0] != random[1]);\n"
                         "char *volatile grown = calloc(1, 1); sbrk(1 << 20); grown = sbrk(0);\n"
                         "printf(\"%lld %lld %p %d\", random[0], clock(), grown, grown[-1]++);\n"
                         "fputs(\"chatter\", stderr); fflush(stdout); close(1); exit(0);");
    CliResult result = cli_expect(0, cli_shell(BENCH "a.c"));
    cr_expect_null(strstr(result.err, "chatter"));
    json_t *document = cli_export("");
    cr_expect_str_eq(cli_text_at(document, "run/cases/0/checked_against"), "ir");
    cr_expect_gt(cli_number_at(document, "results/1/steps"), 1000);
    cr_expect_null(strstr(result.out, "checked only against"));
    result = cli_expect(0, cli_run("explain", "a.c", "--on", "r32:nofuse", "--analyze"));
    cr_expect_null(strstr(result.err, "chatter"));
}

Test(bench, an_exit_status_or_a_trap_fails_the_cell_with_the_last_errors) {
    guest_write_c("a.c", "for (int i = 0; i < 999; i++) fprintf(stderr, \"line %d\\n\", i);\n"
                         "return 7;");
#define ENDING "exit status 7; its standard error ends: line 996 | line 997 | line 998"
    cli_expect_text(cli_expect(1, cli_shell(BENCH "a.c")).err, "on r32:nofuse: " ENDING "\n");
    cr_expect_str_eq(cli_text_at(cli_export(""), "results/0/status"), ENDING);
    cli_expect_text(cli_run("explain", "a.c", "--on", "r32:nofuse", "--analyze").err, ENDING);
    guest_write_c("b.c", "assert(argc == 2);");
    cli_expect_text(cli_expect(1, cli_shell(BENCH "b.c")).err,
                    "trap: unreachable; its standard error ends: Assertion failed: argc == 2");
}

Test(bench, a_program_that_may_read_gets_its_input_or_a_warning) {
    guest_write_c("a.c", "return getchar() != 'x';");
    cli_write("input", "x");
    cr_expect_null(strstr(cli_expect(0, cli_shell(BENCH "a.c --input input")).err, "may read"));
    cli_expect_text(cli_expect(1, cli_shell(BENCH "a.c")).err,
                    "a may read, and its input is empty");
}

Test(bench, the_reference_is_not_started_on_what_would_outlast_the_time_out) {
    guest_write_wasm("a", "(func (export \"_start\"))");
    g_autoptr(Module) module =
        MUST(program_load, &(ProgramRecipe){.path = cli_path("a.wasm")}, NULL);
    g_autoptr(Engine) engine = MUST(engine_new, "ir", NULL);
    g_autoptr(GBytes) expected = g_bytes_new_static("a", 1);
    BenchCase which = {.record = &(CaseRecord){.checked_against = "expect"},
                       .subject = &(Subject){.module = module},
                       .expected = expected};
    Cell cell = {&(Bench){.config.timeout = 60}, &which,
                 &(BenchEngine){.engine = engine, .record = &(EngineRecord){0}}, &(CellRecord){0}};
    g_autoptr(Reply) reply = reply_new();
    reply->figures->time_ns = 7e9;
    reply->attachment = g_bytes_new_static("b", 1);
    MUST(oracle_check, &cell, reply);
    cr_expect_str_eq(which.reference->figures->failure, "it would outlast --timeout");
    cli_expect_text(reply->figures->failure, "since ir cannot finish");
    reply_free(which.reference);
}

static const char *hash_of(const char *operand) {
    cli_expect(0, cli_shell("vmduel bench --on ir" BRIEFLY " %s", operand));
    return cli_text_at(cli_export(""), "run/cases/0/source_hash");
}

Test(bench, a_program_is_its_module_and_arguments_wherever_it_lies) {
    guest_write_c("here/a.c", "assert(argc < 9);");
    cli_write("here/one.lua", "return { program = 'a.c', arguments = { 'a', 'b' } }\n");
    cli_shell("cp -r here there");
    const char *bare = hash_of("here/a.c");
    cr_expect_str_eq(cli_expect(0, cli_shell("VMDUEL_CACHE=$PWD/cache vmduel bench --on ir" BRIEFLY
                                             " there/a.c > /dev/null && vmduel export | grep -c %s",
                                             bare))
                         .out,
                     "1\n");
    const char *one = hash_of("here/one.lua");
    cr_expect_str_neq(one, bare);
    cli_write("here/one.lua", "return { program = 'a.c', arguments = { 'ab' } }\n");
    cr_expect_str_neq(one, hash_of("here/one.lua"));
    cli_expect_text(cli_run("compare", "3", "4").out, "arguments");
}

Test(bench, shards_join_and_a_run_resumes_unless_a_header_has_changed) {
    guest_write_c("a.c", "#include \"body.h\"");
    cli_write("body.h", "puts(\"one\");\n");
    guest_write_wasm("b", "(func (export \"_start\"))");
    cli_expect(0, cli_shell(BENCH "a.c b.wasm --shard 1/2 && " BENCH
                                  "a.c b.wasm --shard 2/2 --db other.db && vmduel merge other.db"));
    cr_expect(json_is_true(cli_at(cli_export(""), "run/complete")));
    cli_expect(0,
               cli_shell(BENCH "a.c b.wasm && vmduel compare 1 2 --fail-above 0 --metrics steps"));
#define RESUME                                                                                     \
    "sqlite3 vmduel.db 'UPDATE hosts SET finished = NULL, owner = NULL WHERE run = 2'\n"           \
    "vmduel bench --resume"
    cli_expect(0, cli_shell(RESUME));
    cli_write("body.h", "puts(\"two\");\n");
    cli_expect_text(cli_expect(1, cli_shell(RESUME)).err,
                    "the source hash of a/default has changed");
}

Test(bench, an_older_database_takes_such_a_run) {
    guest_write_c("a.c", "");
    cli_expect(0, cli_shell("sqlite3 -bail vmduel.db < '%s' && " BENCH
                            "a.c && vmduel compare 1 latest",
                            cli_source_path("tests/results/version-1.sql")));
    cli_expect_text(cli_text_at(cli_export(""), "run/cases/0/compiler"), "clang");
    cr_expect(json_is_null(cli_at(cli_export("1"), "run/cases/0/compiler")));
}

Test(bench, rows_can_be_mined_on_it) {
    guest_write_c("a.c",
                  "for (int i = 0; i < 99; i++) fprintf(stderr, \"%d\", i); return argc - 1;");
    CliResult result = cli_expect(0, cli_run("isa", "mine", "r32", "--train", "a.c"));
    cr_expect_str_empty(result.err);
    guest_write_c("a.c", "return 4;");
    cli_expect_text(cli_expect(1, cli_run("isa", "mine", "r32", "--train", "a.c")).err,
                    "exit status 4");
}
