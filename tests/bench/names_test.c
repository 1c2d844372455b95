// Files whose names are not UTF-8.
#include "tests/bench/setting.h"

#include <signal.h>

TestSuite(names, .init = setting_write_workloads, .fini = cli_clean_up, .timeout = 600);

#define LATIN_1 "$'caf\\xE9'"

// The run is resumed from another folder, so all that it knows of its files is what it stored.
Test(names, in_latin_1_are_stored_exactly_and_shown_with_escapes) {
    cli_expect(0, cli_shell("cp a.lua " LATIN_1 ".lua && cp b.lua 'b\\x41.lua'"));
    cli_expect(128 + SIGKILL,
               setting_interrupt(LATIN_1 ".lua 'b\\x41.lua' --on tree --trials 4 --executions 1",
                                 "kill -KILL $!"));
    cli_expect(0, cli_shell("mkdir other && cd other && vmduel bench --resume --db ../vmduel.db"));
    json_t *document = cli_export("");
    setting_expect_all_ok(document, 2);
    cr_expect_str_eq(cli_text_at(document, "results/0/workload"), "caf\\xE9");
    cr_expect_str_eq(cli_text_at(document, "results/1/workload"), "b\\x41");
    cli_expect_text(cli_text_at(document, "run/command"), "bench $'caf\\xE9.lua' 'b\\x41.lua'");
}
