// Node stands in for a peer here: it runs the real WebAssembly build.
#include "tests/support/cli.h"

#include <criterion/criterion.h>

TestSuite(peers, .fini = cli_clean_up);

static const char ON_NODE[] =
    "#!/bin/sh\n"
    "exec node --no-warnings --experimental-wasi-unstable-preview1 -e '\n"
    "const wasi = new (require(\"wasi\").WASI)({version: \"preview1\"});\n"
    "const code = new WebAssembly.Module(require(\"fs\").readFileSync(\"program.wasm\"));\n"
    "wasi.start(new WebAssembly.Instance(code, {wasi_snapshot_preview1: wasi.wasiImport}));'\n";

#define SPEED "[\\d.]+ \\[[\\d.]+, [\\d.]+\\]"

static CliResult race(const char *peer, const char *arguments) {
    cli_write("wasm3", peer);
    return cli_shell("chmod +x wasm3 && PATH=$PWD:$PATH vmduel peers --on tree --rounds 2 %s",
                     arguments);
}

Test(peers, compares_a_workload_with_webassembly_and_lua) {
    CliResult result = cli_expect(0, race(ON_NODE, "--peers wasm3,lua --quick merge-sort"));
    cli_expect_text(result.out, "The time of wasm3");
    cr_expect(g_regex_match_simple("merge-sort .*s( +" SPEED "){2}\ngeometric mean( +" SPEED
                                   "){2}\n",
                                   result.out, 0, 0),
              "%s", result.out);
}

Test(peers, a_mean_that_leaves_a_workload_out_says_so) {
    cli_write("one.vmc", "fn main() { write(1); }");
    CliResult result = cli_expect(0, race("", "--peers lua --quick merge-sort one.vmc"));
    cli_expect_text(result.out, "] (1 of 2)\n");
}

Test(peers, each_turn_of_an_engine_and_its_copy_takes_another_layout) {
    cli_write("one.vmc", "fn main() { write(1); }");
    CliResult result = cli_shell("LD_DEBUG=files vmduel peers one.vmc --peers '' --on r32,r32 "
                                 "--rounds 3 2>&1 | grep -c 'calling init: .*r32-switch'");
    cr_expect_str_eq(result.out, "6\n");
}

Test(peers, a_program_sees_its_statics_its_input_and_cleared_memory) {
    cli_write("shift.vmc", "u32 shift = 1; u32 runs;\n"
                           "fn main() { write(runs); runs++; write(load8(16777215));\n"
                           "  for (let c = read(); c != ~0; c = read()) write(c + shift); }\n");
    cli_write("text", "HAL");
    cli_expect(0, race(ON_NODE, "--peers wasm3,lua --input text shift.vmc"));
}

Test(peers, a_wrong_output_or_a_failure_is_an_error) {
    cli_write("one.vmc", "fn main() { write(1); }");
    CliResult wrong = race("#!/bin/sh\nhead -c 25 /dev/zero\n", "--peers wasm3 one.vmc");
    cli_expect_text(cli_expect(1, wrong).err, "one on wasm3: wrong output");
    CliResult failed = race("#!/bin/sh\nexit 7\n", "--peers wasm3 one.vmc");
    cli_expect_text(cli_expect(1, failed).err, "one on wasm3");
    cli_expect(2, race("", "--peers wasm4 one.vmc"));
}

Test(peers, a_program_too_deep_for_the_reference_is_raced) {
    cli_write("deep.vmc", "fn sum(n) { return n ? (sum(n - 1) ^ 5) + n : 0; }\n"
                          "fn main() { write(sum(1500000)); }\n");
    CliResult result = cli_expect(0, race("", "deep.vmc --peers lua --on r32,s16 --executions 1"));
    cli_expect_text(result.err, "tree, overflows its stack, so the outputs are checked only "
                                "against that of r32");
    result = cli_expect(1, race("", "deep.vmc --peers lua --on r32,tree --executions 1"));
    cli_expect_text(result.err, "deep on tree: trap: stack overflow");
}

Test(peers, engines_go_by_their_labels) {
    cli_write("one.vmc", "fn main() { write(1); }");
    CliResult result = cli_expect(0, race("", "one.vmc --peers '' --on tree:as=walker,tree,tree"));
    cr_expect(g_regex_match_simple("case +walker +tree +tree#2\n", result.out, 0, 0), "%s",
              result.out);
}

Test(peers, engines_and_workloads_are_named_as_for_bench) {
    cli_write("one.vmc", "fn main() { write(1); }");
    CliResult result = cli_expect(0, race("", "--peers '' --on 'tree, tree' one.vmc ./one.vmc"));
    cli_expect_text(result.out, "tree#2");
    cr_expect_eq(strstr(result.out, "\none "), g_strrstr(result.out, "\none "), "%s", result.out);
}
