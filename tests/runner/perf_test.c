// The reports here are written in the format of perf-stat(1); tests/bench runs the real perf.
#include "runner/measure/perf.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>

Test(perf, counts_are_read_and_the_rest_is_passed_over) {
    g_autoptr(json_t) counters =
        perf_parse("Events disabled\nEvents enabled\nEvents disabled\n"
                   "8123456789;;cycles:u;2034567890;100.00;3.993;GHz\n"
                   "21987654321;;instructions:u;2034567890;100.00;2.71;insn per cycle\n"
                   ";;;;;0.02;stalled cycles per insn\n"
                   "0.88;msec;task-clock;875778;100.00;0.488;CPUs utilized\n"
                   "<not supported>;;L1-icache-load-misses:u;0;100.00;;\n"
                   "<not counted>;;branch-misses:u;0;100.00;;\n"
                   "0;;page-faults:k;875778;100.00;0.000;/sec\n");
    cr_expect_eq(json_object_size(counters), 4);
    cr_expect_eq(cli_number_at(counters, "instructions/value"), 21987654321);
    cr_expect_eq(cli_number_at(counters, "cycles/running"), 1);
    cr_expect_eq(cli_number_at(counters, "task-clock/value"), 0.88);
    cr_expect_str_eq(cli_text_at(counters, "task-clock/unit"), "msec");
    cr_expect_eq(cli_number_at(counters, "page-faults:k/value"), 0);
}

Test(perf, a_multiplexed_count_keeps_its_share) {
    g_autoptr(json_t) counters = perf_parse("4000;;branches;500;62.50;;\n");
    cr_expect_eq(cli_number_at(counters, "branches/value"), 4000);
    cr_expect_eq(cli_number_at(counters, "branches/running"), 0.625);
}

Test(perf, a_hybrid_processor_gives_the_core_that_ran) {
    g_autoptr(json_t) counters = perf_parse("160444092;;cpu_atom/cycles:u/;9000;0.47;;\n"
                                            "601097080;;cpu_core/cycles:u/;1900000;99.53;;\n"
                                            "77;;cpu_core/branch-misses/u;1900000;100.00;;\n"
                                            "<not counted>;;cpu_atom/branch-misses/u;0;0.00;;\n"
                                            "5;;cpu/event=0x3c,umask=0/;1900000;100.00;;\n");
    cr_expect_eq(json_object_size(counters), 3);
    cr_expect_eq(cli_number_at(counters, "cycles/value"), 601097080);
    cr_expect_eq(cli_number_at(counters, "branch-misses/value"), 77);
    cr_expect_not_null(json_object_get(counters, "cpu/event=0x3c,umask=0/"));
}
