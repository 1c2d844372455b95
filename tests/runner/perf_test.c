// The reports here are written in the format of perf-stat(1); tests/bench runs the real perf.
#include "runner/measure/perf.h"

#include <criterion/criterion.h>

static GPtrArray *parse(const char *report, const char *events) {
    GPtrArray *counts = g_ptr_array_new_with_free_func(g_free);
    perf_parse(report, events, counts);
    return counts;
}

Test(perf, counts_are_read_and_the_rest_is_passed_over) {
    g_autoptr(GPtrArray) counters =
        parse("Events disabled\nEvents enabled\nEvents disabled\n"
              "8123456789;;cycles:u;2034567890;100.00;3.993;GHz\n"
              "21987654321;;instructions:u;2034567890;100.00;2.71;insn per cycle\n"
              ";;;;;0.02;stalled cycles per insn\n"
              "0.88;msec;task-clock;875778;100.00;0.488;CPUs utilized\n"
              "<not supported>;;L1-icache-load-misses:u;0;100.00;;\n"
              "<not counted>;;branch-misses:u;0;100.00;;\n"
              "0;;page-faults:k;875778;100.00;0.000;/sec\n",
              "");
    cr_expect_eq(counters->len, 6);
    cr_expect_str_eq(perf_find(counters, "branch-misses:u")->absence, "not counted");
    cr_expect_str_eq(perf_find(counters, "L1-icache-load-misses:u")->absence, "not supported");
    cr_expect_eq(perf_find(counters, "instructions:u")->value, 21987654321);
    cr_expect_eq(perf_find(counters, "cycles:u")->running, 1);
    cr_expect_eq(perf_find(counters, "task-clock")->value, 0.88);
    cr_expect_str_eq(perf_find(counters, "task-clock")->unit, "msec");
    cr_expect_eq(perf_find(counters, "page-faults:k")->value, 0);
}

Test(perf, a_multiplexed_count_keeps_its_share) {
    g_autoptr(GPtrArray) counters = parse("4000;;branches;500;62.50;;\n", "branches");
    cr_expect_eq(perf_find(counters, "branches")->value, 4000);
    cr_expect_eq(perf_find(counters, "branches")->running, 0.625);
}

Test(perf, a_hybrid_processor_gives_the_core_that_ran) {
    g_autoptr(GPtrArray) counters =
        parse("160444092;;cpu_atom/cycles:u/;9000;0.47;;\n"
              "601097080;;cpu_core/cycles:u/;1900000;99.53;;\n"
              "<not counted>;;cpu_lowpower/cycles:u/;0;100.00;;\n"
              "<not counted>;;apple_icestorm_pmu/branch-misses/u;0;0.00;;\n"
              "77;;apple_firestorm_pmu/branch-misses/u;1900000;100.00;;\n",
              "cycles:u,branch-misses:u");
    cr_expect_eq(counters->len, 2);
    cr_expect_eq(perf_find(counters, "cycles:u")->value, 601097080);
    cr_expect_eq(perf_find(counters, "branch-misses:u")->value, 77);
}

Test(perf, each_count_has_a_key_of_its_own) {
    static const struct {
        const char *asked, *reported, *key;
        bool was_narrowed;
    } events[] = {
        {"cycles:u", "cycles:u", "cycles", false},
        {"cycles:u", "armv8_cortex_a76/cycles/u", "cycles", false},
        {"cycles", "cycles", "cycles:ukh", false},
        {"cycles", "cpu_lowpower/cycles/", "cycles:ukh", false},
        {"cycles", "cpu_core/cycles/u", "cycles", true},
        {"cycles:k", "cpu_core/cycles:k/", "cycles:k", false},
        {"cpu_atom/cycles/u", "cpu_atom/cycles/u", "cpu_atom/cycles/u", false},
        {"cpu_atom/cycles/u", "cpu_atom/cycles:u/", "cpu_atom/cycles/u", false},
        {"msr/tsc/", "msr/tsc/u", "msr/tsc/u", true},
        {"cpu/event=0x3c,umask=0/", "cpu/event=0x3c,umask=0/", "cpu/event=0x3c,umask=0/", false},
        {"L1-icache-load-misses:u", "L1-icache-load-misses", "L1-icache-load-misses", false},
        {"L1-icache-load-misses:k", "L1-icache-load-misses", "L1-icache-load-misses:k", false},
        {"sched:*", "sched:sched_switch", "sched:sched_switch", false},
        {"mem:0x10/8:w", "mem:0x10/8:w", "mem:0x10/8:w", false},
        {"a/b/c/-", "a/b/c/-", "a/b/c/-", false},
        {"page-faults", "page-faults", "page-faults", false},
        {"page-faults:pp", "page-faults:ppu", "page-faults:ppu", true},
        {"{cs, faults}:u", " faults", "faults:u", false},
        {"{cs:u,faults}", "faults:u", "faults:u", true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++) {
        g_autoptr(GPtrArray) asked = events_parse(events[i].asked);
        bool was_narrowed = false;
        const char *name = events_name_line(asked, events[i].reported, &was_narrowed);
        const char *key = event_key(name);
        cr_expect_str_eq(key, events[i].key);
        cr_expect_eq(was_narrowed, events[i].was_narrowed, "%s", key);
    }
}

Test(perf, lines_of_one_name_go_to_their_events_in_order) {
    g_autoptr(GPtrArray) counters =
        parse("1;;LLC-loads;9;100.00;;\n2;;LLC-loads;9;100.00;;\n", "{LLC-loads:u,LLC-loads}");
    cr_expect_eq(perf_find(counters, "LLC-loads:u")->value, 1);
    cr_expect_eq(perf_find(counters, "LLC-loads")->value, 2);
}

Test(perf, a_list_is_split_outside_groups_and_terms) {
    g_auto(GStrv) events = events_split("cs, {a,b}:u,cpu/event=1,umask=2/k, mem:0x10/8:w,faults");
    g_autofree char *joined = g_strjoinv("|", events);
    cr_expect_str_eq(joined, "cs|{a,b}:u|cpu/event=1,umask=2/k|mem:0x10/8:w|faults");
}
