// Peers in `bench`, and the `peers` command. Node is the real one here, and mocks go wrong.
#include "tests/support/guest.h"

TestSuite(peers, .fini = cli_clean_up);

#define HELLO "fn main() { write('h'); write('i'); }"
// A first report, and its pause.
#define READY "printf duel; head -c $((36 + 4 * $(getconf PAGESIZE))) /dev/zero\n"

// The peer `mock` is this shell script, which gets the host's script and the module.
static void write_mock(const char *script) {
    cli_write("mock.sh", script);
    cli_write("peers.ini", "[mock]\ncommand=sh;mock.sh;{host};{module}\nversion=echo;mock $HOME 1\n"
                           "[absent]\ncommand=no-such-runtime;{module}\n");
}

static CliResult vmduel(const char *arguments) {
    if (!g_file_test(cli_path("peers.ini"), G_FILE_TEST_EXISTS))
        write_mock("exec node \"$@\"\n");
    return cli_shell("VMDUEL_PEERS=peers.ini vmduel %s", arguments);
}

static void write_greeter(void) {
    guest_write_wasm("greet",
                     "(import \"wasi_snapshot_preview1\" \"fd_write\""
                     "  (func $write (param i32 i32 i32 i32) (result i32)))"
                     "(memory 1) (data (i32.const 0) \"\\10\\00\\00\\00\\05\")"
                     "(data (i32.const 16) \"hello\")"
                     "(func (export \"_start\") (drop (call $write (i32.const 1) (i32.const 0)"
                     "  (i32.const 1) (i32.const 8))))");
}

Test(peers, a_peer_is_measured_stored_and_shown_as_any_engine) {
    write_greeter();
    CliResult result = cli_expect(0, vmduel("bench greet.wasm --on mock,s16:nofuse" BRIEFLY));
    cli_expect_text(result.out, "start-up  first execution");
    json_t *document = cli_export("--samples");
    cr_expect_str_eq(cli_text_at(document, "run/engines/0/kind"), "peer");
    cli_expect_text(cli_text_at(document, "run/engines/0/version"), "mock $HOME 1 (SHA-256 ");
    cr_expect(json_is_null(cli_at(document, "results/0/steps")));
    cr_expect(json_is_null(cli_at(document, "results/0/compile_ns")));
    cr_expect_gt(cli_number_at(document, "results/1/ratio/value"), 0);
    for (size_t i = 0; i < 2; i++) {
        const json_t *cell = json_array_get(cli_at(document, "results"), i);
        cr_expect_gt(cli_number_at(cell, "startup_ns"), 0);
        cr_expect_gt(cli_number_at(cell, "first_ns"), 0);
        cr_expect_eq(json_array_size(cli_at(cell, "samples")), 2);
    }
    cli_expect(0, cli_shell("vmduel compare 1 1 && vmduel export --format csv"));
    cli_expect_text(cli_expect(0, cli_run("export", "--format", "markdown")).out, "mock is mock");
}

// Each execution must match the reference, so this fails if anything survives from the last.
Test(peers, a_c_program_has_our_wasi_and_starts_afresh) {
    cli_write("p.c", "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n"
                     "#include <unistd.h>\n"
                     "int runs = 5;\n"
                     "int main(int count, char **words) {\n"
                     "  char *far = sbrk(1 << 20); unsigned luck; getentropy(&luck, sizeof luck);\n"
                     "  printf(\"%d %d %p %u\", runs++, far[9999]++, far, luck);\n"
                     "  printf(\" %s %lld %p\", words[1], (long long)time(0), sbrk(1 << 30));\n"
                     "  fputs(\"not output\", stderr);\n"
                     "  for (int c; (c = getchar()) != EOF;) putchar(c + 1);\n"
                     "  exit(0);\n"
                     "}\n");
    cli_write("p.lua", "return { program = 'p.c', memory = 32 << 20,\n"
                       "  cases = { a = { arguments = { 'word' } } },\n"
                       "  input = function() return ('HAL'):rep(30000) end }");
    g_autofree char *shell = g_find_program_in_path("jsc");
    cli_expect(0, vmduel(shell ? "bench p.lua --on ir,liftoff,jsc --trials 1 --executions 3"
                               : "bench p.lua --on ir,liftoff --trials 1 --executions 3"));
}

Test(peers, staging_keeps_tables_segments_globals_and_the_start_function) {
    guest_write_wasm(
        "m", "(import \"bench\" \"start\" (func $mark))"
             "(import \"env\" \"never\" (func (param f64) (result i64)))"
             "(import \"wasi_unstable\" \"fd_write\""
             "  (func $write (param i32 i32 i32 i32) (result i32)))"
             "(memory 1 3) (table 4 funcref) (elem (i32.const 1) $mark) (elem (i32.const 3) $put)"
             "(global $next (mut i32) (i32.const 16)) (data $text \"passive\")"
             "(func $put (param i32) (i32.store8 (global.get $next) (local.get 0))"
             "  (global.set $next (i32.add (global.get $next) (i32.const 1))))"
             "(func $first (call $put (memory.size))) (start $first)"
             "(func (export \"_start\") (call_indirect (i32.const 1))"
             "  (call_indirect (param i32) (memory.grow (i32.const 2)) (i32.const 3))"
             "  (block (br_table 0 0 (i32.const 16)))"
             "  (call $put (memory.grow (i32.const 1))) (call $put (memory.size))"
             "  (memory.init $text (i32.const 24) (i32.const 0) (i32.const 7)) (data.drop $text)"
             "  (i64.store (i32.const 0) (i64.const 0x1000000010))"
             "  (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8))))");
    guest_write_wasm("bare", "(func (export \"_start\"))");
    cli_expect(0, vmduel("bench m.wasm bare.wasm --on ir,mock --trials 1 --executions 3"));
}

Test(peers, a_vmc_program_sees_its_statics_its_input_and_cleared_memory) {
    cli_write("shift.vmc", "u32 shift = 1; u32 runs;\n"
                           "fn main() { write(runs); runs++; write(load8(16777215));\n"
                           "  store8(16777215, 1);\n"
                           "  for (let c = read(); c != ~0; c = read()) write(c + shift); }\n");
    cli_write("text", "HAL");
    cli_expect(0, vmduel("bench shift.vmc --input text --on tree,mock --trials 1"));
}

// Counters rely on this. The mock's clock counts its readings, and outlasts the warm-up.
Test(peers, a_peer_executes_only_when_it_is_asked) {
    write_greeter();
    cli_write("clock.js", "let now = 0n;\n"
                          "process.hrtime.bigint = () => {\n"
                          "  require('fs').writeFileSync('readings', String(++now));\n"
                          "  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);\n"
                          "  return now;\n"
                          "};\n");
    write_mock("exec node --require ./clock.js \"$@\"\n");
    cli_expect(0, vmduel("bench greet.wasm --on mock --trials 1 --executions 1"));
    json_t *document = cli_export("--samples");
    cr_expect_eq(cli_number_at(document, "results/0/time_ns"), 1);
    // One execution warms up, and each reads the clock twice.
    cr_expect_eq(g_ascii_strtod(cli_read("readings"), NULL),
                 2 * (1 + cli_number_at(document, "results/0/samples/0/repeats")));
}

Test(peers, a_peer_that_goes_wrong_fails_its_own_cells) {
    static const char *const mocks[][2] = {
        {"echo cannot >&2; exit 7", "crash: the peer ended with exit status 7: cannot"},
        {READY "kill -SEGV $$", "crash: the peer died: Segmentation fault"},
        {READY "echo a trap; exit 1", "exit status 1: a trap"},
        {READY "exec sleep 60", "time-out"},
        {READY
         "printf duel; head -c 20 /dev/zero; printf 12345678; head -c 8 /dev/zero; exec sleep 60",
         "clock is wrong"},
        {READY "printf duel; head -c 28 /dev/zero; printf 12345678; exec sleep 60",
         "wrong output: the program made other calls"},
        {"sed -i s/hello/jello/ \"$2\"; exec node \"$@\"", "wrong output: byte 0 is 0x6a"},
    };
    write_greeter();
    for (size_t i = 0; i < G_N_ELEMENTS(mocks); i++) {
        write_mock(mocks[i][0]);
        cli_expect(1, vmduel("bench greet.wasm --on ir,mock,absent --timeout 1 --trials 1"));
        json_t *document = cli_export("");
        cr_expect_str_eq(cli_text_at(document, "results/0/status"), "ok");
        cli_expect_text(cli_text_at(document, "results/1/status"), mocks[i][1]);
        cr_expect_str_eq(cli_text_at(document, "results/2/status"),
                         "missing: no-such-runtime is not on PATH");
    }
}

Test(peers, a_peer_is_not_blamed_for_the_script_or_the_program) {
    write_greeter();
    cli_write("wrong.lua", "return { program = 'greet.wasm', expect = function() return 'x' end }");
    guest_write_wasm("trap", "(func (export \"_start\") unreachable)");
    guest_write_wasm("table", "(table 2 funcref) (func (export \"_start\")"
                              "  (table.copy (i32.const 0) (i32.const 1) (i32.const 1)))");
    cli_expect(1, vmduel("bench wrong.lua trap.wasm table.wasm --on mock,ir --trials 1"));
    json_t *document = cli_export("");
    cli_expect_text(cli_text_at(document, "results/0/status"), "its script is at fault");
    cli_expect_text(cli_text_at(document, "results/2/status"), "not tried");
    cli_expect_text(cli_text_at(document, "results/2/status"), "trap: unreachable");
    cli_expect_text(cli_text_at(document, "results/4/status"), "it changes its table");
}

Test(peers, a_resumed_run_stages_again_and_needs_the_same_peer) {
    write_greeter();
    write_mock("echo >> starts; [ $(wc -l < starts) != 3 ] || kill -TERM $PPID\n"
               "exec node \"$@\"\n");
    cli_expect(1, vmduel("bench greet.wasm --on ir,mock --trials 3 --executions 1"));
    cli_expect(0, cli_shell("sed -i 's/ 1$/ 2/' peers.ini"));
    cli_expect_text(cli_expect(1, vmduel("bench --resume")).err, "version of mock has changed");
    cli_expect(0, cli_shell("sed -i 's/ 2$/ 1/' peers.ini"));
    cli_expect(0, vmduel("bench --resume"));
}

Test(peers, faults_in_names_and_files_are_explained) {
    cli_write("hi.vmc", HELLO);
    cli_expect_text(cli_expect(2, vmduel("run hi.vmc --on mock")).err, "only 'vmduel bench'");
    cli_expect_text(cli_expect(2, vmduel("bench hi.vmc --on mock:O0")).err, "takes no 'O0'");
    cli_expect_text(cli_expect(2, vmduel("bench hi.vmc --on mocck")).err, "mock");
    cli_expect(2, vmduel("peers --peers wasm4 hi.vmc"));
    cli_write("peers.ini", "[mine]\ncommand=mine --fast {module}\n");
    cli_expect_text(cli_expect(1, vmduel("bench hi.vmc --on mine")).err,
                    "peers.ini: [mine]: 'command' must be words with semicolons");
    cli_expect(0, vmduel("run hi.vmc --on tree"));
}

Test(peers, a_users_entry_replaces_the_shipped_one) {
    CliResult result = cli_shell("mkdir vmduel; printf '[jsc]\\ncommand=true;{module}' > "
                                 "vmduel/peers.ini; XDG_CONFIG_HOME=$PWD vmduel peers --list");
    cr_expect(g_regex_match_simple("\njsc +yes +true \\{module\\}\n", result.out, 0, 0), "%s",
              result.out);
    cli_expect_text(result.out, "\nwasm3 ");
}

Test(peers, the_peers_command_is_bench_with_the_installed_peers_first) {
    cli_write("hi.vmc", HELLO);
    CliResult result = cli_expect(
        0, vmduel("peers hi.vmc --on tree:as=walker --peers absent,lua,mock --rounds 2 --seed 7"));
    cli_expect_text(result.err, "so absent is left out");
    cli_expect_text(result.out, "Geometric means, mock = 1");
    json_t *document = cli_export("");
    cli_expect_text(cli_text_at(document, "run/command"), "--on mock,tree:as=walker --trials 2");
    cr_expect_eq(cli_number_at(document, "run/hosts/0/seed"), 7);
}
