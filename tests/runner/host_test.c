#include "runner/host/cpus.h"
#include "runner/host/facts.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>

TestSuite(host, .fini = cli_clean_up);

static int choose(const char *allowed, const char *kind, unsigned turn) {
    cpu_set_t set = cpus_parse(allowed);
    return cpus_choose(cli_path("."), &set, kind, turn);
}

Test(host, cpu_lists_go_both_ways) {
    cpu_set_t set = cpus_parse("0-2,5,8-9");
    g_autofree char *list = cpus_format(&set);
    cr_expect_eq(CPU_COUNT(&set), 6);
    cr_expect_str_eq(list, "0-2,5,8-9");
}

Test(host, only_an_allowed_cpu_is_chosen) {
    cr_expect_eq(choose("2,4", NULL, 0), 4);
    cr_expect_eq(choose("2,4", NULL, 1), 2);
    cr_expect_str_eq(cpus_kind(cli_path("."), 2), "uniform");
}

Test(host, a_hybrid_processor_gives_a_performance_core) {
    cli_write(CPU_FOLDER "online", "0-7\n");
    cli_write("sys/devices/cpu_core/cpus", "0-3\n");
    cr_expect_eq(choose("0-7", NULL, 0), 3);
    cr_expect_eq(choose("0-7", "efficiency", 0), 7);
    cr_expect_eq(choose("4-5", NULL, 0), 5);
    cr_expect_eq(choose("4-5", "performance", 0), -1);
}

Test(host, arm_cores_are_told_apart_by_capacity) {
    cli_write(CPU_FOLDER "online", "0-1\n");
    cli_write(CPU_FOLDER "cpu0/cpu_capacity", "1024\n");
    cli_write(CPU_FOLDER "cpu1/cpu_capacity", "446\n");
    cr_expect_eq(choose("0-1", NULL, 0), 0);
    cr_expect_str_eq(cpus_kind(cli_path("."), 1), "efficiency");
    cli_write(CPU_FOLDER "cpu1/cpu_capacity", "1024\n");
    cr_expect_str_eq(cpus_kind(cli_path("."), 1), "uniform");
}

static void write_frequencies(const char *const kilohertz[4]) {
    cli_write(CPU_FOLDER "online", "0-3\n");
    for (int cpu = 0; cpu < 4; cpu++) {
        g_autofree char *capacity = g_strdup_printf(CPU_FOLDER "cpu%d/cpu_capacity", cpu);
        g_autofree char *top = g_strdup_printf(CPU_FOLDER "cpu%d/cpufreq/cpuinfo_max_freq", cpu);
        cli_write(capacity, "1024\n");
        cli_write(top, kilohertz[cpu]);
    }
}

Test(host, dense_cores_are_told_apart_by_frequency_and_favoured_ones_are_not) {
    write_frequencies((const char *[]){"5157000", "4950000", "3289000", "3289000"});
    cr_expect_eq(choose("0-3", NULL, 0), 1);
    cr_expect_str_eq(cpus_kind(cli_path("."), 3), "efficiency");
    write_frequencies((const char *[]){"5750000", "5750000", "5250000", ""});
    cr_expect_str_eq(cpus_kind(cli_path("."), 2), "uniform");
}

static const char *remedy_of(const HostRecord *host, const char *name) {
    FOR_EACH (fact, host->facts) {
        if (field_is(fact, "name", name))
            return field_text(fact, "remedy");
    }
    cr_assert_fail("no fact named %s", name);
    return NULL;
}

Test(host, each_problem_has_its_remedy) {
    static const char *const troubles[][4] = {
        {"governor", CPU_FOLDER "cpu1/cpufreq/scaling_governor", "powersave\n",
         "echo performance | sudo tee /" CPU_FOLDER "cpu1/cpufreq/scaling_governor"},
        {"turbo", CPU_FOLDER "cpufreq/boost", "1\n", "echo 0 | sudo tee"},
        {"SMT sibling", CPU_FOLDER "cpu1/topology/thread_siblings_list", "1,9\n", "--disable 9"},
        {"load", "proc/loadavg", "999.50 1 1 1/1 1\n", "top"},
        {"battery", "sys/class/power_supply/BAT0/uevent", "POWER_SUPPLY_STATUS=Discharging\n",
         "plug"},
        {"hypervisor", "proc/cpuinfo", "model name\t: Abacus 2\nflags\t\t: fpu hypervisor\n",
         "bare metal"},
    };
    g_autoptr(HostRecord) healthy = facts_describe_host(cli_path("."), 1, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(troubles); i++)
        cli_write(troubles[i][1], troubles[i][2]);
    g_autoptr(HostRecord) troubled = facts_describe_host(cli_path("."), 1, NULL);
    cr_expect_str_eq(troubled->processor, "Abacus 2");
    for (size_t i = 0; i < G_N_ELEMENTS(troubles); i++) {
        cr_expect_null(remedy_of(healthy, troubles[i][0]));
        cli_expect_text(remedy_of(troubled, troubles[i][0]), troubles[i][3]);
    }
}

static void expect_cause(CounterAccess access, const char *cause, const char *remedy) {
    cli_expect_text(access.cause, cause);
    cli_expect_text(access.remedy, remedy);
}

Test(host, missing_counters_have_a_cause) {
    static const char denial[] = "Error:\nAdjust perf_event_paranoid.";
    const char *root = cli_path(".");
    cli_write("bin/perf", "");
    cli_expect(0, cli_shell("chmod +x bin/perf"));
    g_setenv("PATH", cli_path("bin"), TRUE);
    expect_cause(counter_access_absent(root, 0, "not supported"), "not supported", "kernel");
    expect_cause(counter_access_refused(root, denial), "\"Error: Adjust perf_event", "PERFMON");

    cli_write("sys/hypervisor/type", "xen\n");
    cli_write("proc/sys/kernel/perf_event_paranoid", "3\n");
    expect_cause(counter_access_absent(root, 0, "not supported"), "hypervisor", "qemu");
    expect_cause(counter_access_absent(root, 5, "not counted"), "on CPU 5", "--cpu");
    expect_cause(counter_access_refused(root, denial), "perf_event_paranoid is 3", "sysctl");
    expect_cause(counter_access_refused(root, "no libdw"), "\"no libdw\"", "perf stat");
    g_setenv("PATH", root, TRUE);
    expect_cause(counter_access_refused(root, ""), "perf is not installed", "linux-perf");
}

Test(host, doctor_covers_the_machine) {
    static const char *const topics[] = {"allowed CPUs", "governor", "turbo",
                                         "SMT sibling",  "load",     "battery",
                                         "hypervisor",   "counters", "compiler"};
    const char *out = cli_expect(0, cli_run("doctor")).out;
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        cli_expect_text(out, topics[i]);
    cli_expect_text(cli_expect(1, cli_run("doctor", "--cpu", "99999")).err, "may use only");
}
