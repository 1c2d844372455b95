#include "tests/bench/setting.h"

void setting_write_workloads(void) {
    cli_write("sum.vmc", "import \"add.vmc\";\n"
                         "fn main() {\n"
                         "    for (let c = read(); c < 256; c = read()) add(c);\n"
                         "    write(total[0]);\n"
                         "}\n");
    cli_write("add.vmc", "u32 total[4];\nfn add(c) { total[c >> 8] += c; }\n");
    for (int i = 0; i < 3; i++) {
        g_autofree char *name = g_strdup_printf("%c.lua", 'a' + i);
        g_autofree char *script = g_strdup_printf(
            "return { program = 'sum.vmc', memory = 4096, cases = { only = { n = %d } },\n"
            "  input = function(case) return ('\\3'):rep(case.n) end,\n"
            "  expect = function(_, case) return string.char(3 * case.n %% 256) end }\n",
            100000 + i);
        cli_write(name, script);
    }
}

// Job control keeps bash from making its background jobs ignore SIGINT.
CliResult setting_interrupt(const char *arguments, const char *action) {
    return cli_shell("set -m; : > log; vmduel bench %s --pause 0.1 2> log &\n"
                     "until grep -q '^timing b' log || ! kill -0 $!; do sleep 0.01; done\n"
                     "%s\nwait $!; status=$?; cat log >&2; exit $status",
                     arguments, action);
}

void setting_expect_all_ok(const json_t *document, size_t count) {
    cr_expect(json_is_true(cli_at(document, "run/complete")));
    cr_expect_eq(json_array_size(cli_at(document, "results")), count);
    FOR_EACH (result, cli_at(document, "results"))
        cr_expect_str_eq(cli_text_at(result, "status"), "ok");
}
