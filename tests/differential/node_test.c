// `make csmith` and `make wasm-fuzz` must notice each way in which we can differ from Node.
#include "tests/support/modules.h"

TestSuite(node, .fini = cli_clean_up);

static void write_module(const char *fields) {
    g_bytes_unref(module_bytes(fields));
    cli_expect(0, cli_shell("mv test.wasm 7.wasm"));
}

// Holds the module to an answer in which `right` has become `wrong`.
static void expect_report(const char *answer, const char *right, const char *wrong,
                          const char *report) {
    g_autoptr(GString) text = g_string_new(answer);
    g_string_replace(text, right, wrong, 1);
    g_strdelimit(text->str, "'", '"');
    cli_write("7.json", text->str);
    g_autofree char *folder = g_path_get_dirname(cli_program());
    CliResult result = cli_shell("'%s/differential' ir 7.json", folder);
    cli_expect_text(cli_expect(!g_str_equal(right, wrong), result).out, report);
}

Test(node, a_call_must_agree_in_all_that_it_does) {
    write_module("(import \"fuzzing-support\" \"log-i32\" (func $log (param i32))) (memory 0)"
                 "(func (export \"f\") (param i32) (result i32) (call $log (local.get 0))"
                 "  (i32.div_u (i32.const 12) (local.get 0)))");
    const char *answer =
        "{'calls': [{'name': 'f', 'arguments': ['3'], 'log': ['3'], 'results': ['4']},"
        "  {'name': 'f', 'arguments': ['0'], 'log': ['0'], 'traps': ['division by zero']}],"
        " 'memory': 'd41d8cd98f00b204e9800998ecf8427e'}";
    expect_report(answer, "f", "f", "1 modules in 1 runs on 1 engines: 0 differ");
    expect_report(answer, "'4'", "'5'",
                  "7.wasm: FROM=7 COUNT=1 ENGINES=ir: in f(), result 0 is 0x4, not 0x5");
    expect_report(answer, "'log': ['3'", "'log': ['2'", "logged value 0 is 0x3, not 0x2");
    expect_report(answer, "'log': ['3'", "'log': ['3', '3'", "there are 1 logged values, not 2");
    expect_report(answer, "division by zero", "unreachable", "the trap is 'division by zero'");
    expect_report(answer, "'results': ['4']", "'traps': ['unreachable']", "the trap is 'none'");
    expect_report(answer, "d41d", "0000", "memory differs");
}

Test(node, a_program_must_agree_in_its_output_and_its_status) {
    write_module("(import \"wasi_snapshot_preview1\" \"proc_exit\" (func $exit (param i32)))"
                 "(memory 1) (func (export \"_start\") (call $exit (i32.const 9)))");
    const char *answer = "{'status': 9, 'output': ''}";
    expect_report(answer, "9", "9", "0 differ");
    expect_report(answer, "9", "0", "the status is 9, not 0");
    expect_report(answer, "''", "'x'", "the output is");
}
