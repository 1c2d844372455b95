// `make spec` must notice each way in which an engine or the front end can be wrong.
#include "tests/support/modules.h"

TestSuite(spec, .fini = cli_clean_up);

#define MODULE                                                                                     \
    "(module (global $n (mut i32) (i32.const 0))\n"                                                \
    "(func (export \"next\") (result i32 i64) (global.set $n (i32.add (global.get $n) "            \
    "(i32.const 1))) (global.get $n) (i64.const -1))"                                              \
    "(func (export \"same\") (param f32) (result f32) (local.get 0))"                              \
    "(func (export \"null\") (result i32) (ref.is_null (ref.null func)))"                          \
    "(func $deep (export \"deep\") (call $deep)) (func (export \"stop\") (unreachable)))\n"

static CliResult run_spec(const char *script) {
    cli_write("test.wast", script);
    g_autofree char *folder = g_path_get_dirname(cli_program());
    return cli_shell("'%s/spec' ir . | tr -s ' '; exit ${PIPESTATUS[0]}", folder);
}

Test(spec, counts_passes_and_skips_by_feature) {
    CliResult result = cli_expect(
        0, run_spec(MODULE
                    "(assert_return (invoke \"next\") (i32.const 1) (i64.const -1))"
                    "(assert_trap (invoke \"stop\") \"unreachable\")"
                    "(assert_exhaustion (invoke \"deep\") \"call stack exhausted\")"
                    "(assert_return (invoke \"next\") (i32.const 2) (i64.const -1))"
                    "(assert_return (invoke \"same\" (f32.const -nan)) (f32.const nan:canonical))"
                    "(assert_return (invoke \"null\") (i32.const 1))"
                    "(assert_invalid (module (func (br 1))) \"unknown label\")"
                    "(assert_malformed (module quote \"(\") \"unexpected token\")"));
    cli_expect_text(result.out, "ir 7 0 1 reference values, 1 text format");
}

Test(spec, reports_each_failure_with_its_line) {
    CliResult result = cli_expect(
        1,
        run_spec(
            MODULE
            "(assert_return (invoke \"next\") (i32.const 1) (i64.const 1))\n"
            "(assert_trap (invoke \"stop\") \"integer overflow\")"
            "(assert_trap (invoke \"same\" (f32.const 0)) \"unreachable\")"
            "(assert_return (invoke \"stop\"))"
            "(assert_return (invoke \"same\" (f32.const nan:0x400001)) (f32.const nan:canonical))"
            "(assert_return (invoke \"same\" (f32.const nan:0x1)) (f32.const nan:arithmetic))"
            "(assert_invalid (module (func (br 1))) \"type mismatch\")"
            "(assert_malformed (module binary \"\\00asm\\01\\00\\00\\00\") \"unexpected end\")"));
    cli_expect_text(result.out, "test.wast:3: on ir: assert_return next: result 1 is");
    cli_expect_text(result.out, "ir 1 8 0");
}
