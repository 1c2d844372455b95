// The real perf over the mock PMU of tests/pmu, whose source says what MOCK_PMU can hold.
#include "runner/host/cpus.h"
#include "tests/bench/setting.h"
#include "tests/pmu/mock_pmu.h"

#include <linux/perf_event.h>
#include <math.h>
#include <signal.h>

#define BENCH "vmduel bench a.lua --on tree --trials 1 --executions 2"

static void set_up(void) {
    if (cli_shell("perf stat -e task-clock true").status != 0)
        cr_skip_test("perf is missing or not allowed here");
    setting_write_workloads();
}

TestSuite(counters, .init = set_up, .fini = cli_clean_up);

static CliResult on_pmu(const char *settings, const char *command) {
    return cli_shell("PATH=$(dirname \"$(command -v vmduel)\")/mock-pmu:$PATH MOCK_PMU='%s' %s",
                     settings, command);
}

static CliResult with_perf_script(const char *script, const char *command) {
    cli_write("bin/perf", script);
    return cli_shell("chmod +x bin/perf; PATH=$PWD/bin:$PATH %s", command);
}

// The first cell's count of an event in the latest run, or NaN.
static double count_of(const char *key) {
    json_t *counters = json_object_get(cli_at(cli_export(""), "results/0"), "counters");
    return field_number(json_object_get(counters, key), "value");
}

static void expect_doubt(const char *part) {
    g_autofree char *doubts = values_join(cli_at(cli_export(""), "run/doubts"), "\n");
    cli_expect_text(doubts, part);
}

static void expect_timed_but_not_counted(const char *cause) {
    json_t *document = cli_export("");
    setting_expect_all_ok(document, 1);
    cr_expect_gt(cli_number_at(document, "results/0/time_ns"), 0);
    cr_expect(json_is_null(cli_at(document, "results/0/branch_misses")));
    expect_doubt(cause);
}

Test(counters, measured_misses_reach_the_table_the_export_and_the_report) {
    CliResult bench = cli_expect(
        0, on_pmu("", "vmduel bench a.lua --on s16,r32 --trials 2 --executions 3 --html out.html"));
    cli_expect_text(bench.out, "Measured by perf");
    cli_expect_text(bench.out, "4,321");
    cr_expect_null(strstr(bench.err, "counters"), "%s", bench.err);
    cli_expect_text(cli_run("export", "--format", "csv").out, "branch-misses");

    const char *page = cli_read("out.html");
    const char *data = strchr(g_strrstr(page, "<script id=\"data\""), '>') + 1;
    g_autofree char *embedded = g_strndup(data, strstr(data, "</script>") - data);
    json_t *documents[] = {cli_export(""), cli_json(embedded)};
    for (size_t i = 0; i < G_N_ELEMENTS(documents); i++) {
        cr_expect(json_is_null(cli_at(documents[i], "run/hosts/0/no_counters")));
        setting_expect_all_ok(documents[i], 2);
        FOR_EACH (result, cli_at(documents[i], "results")) {
            cr_expect_eq(cli_number_at(result, "branch_misses"), MOCK_BRANCH_MISSES);
            cr_expect_eq(json_object_size(cli_at(result, "counters")), 5);
            cr_expect_eq(cli_number_at(result, "counters/cycles/value"), MOCK_OTHER_EVENTS);
        }
    }
}

Test(counters, a_requested_event_is_never_mixed_into_a_default_one) {
    cli_expect(0,
               on_pmu("", BENCH " --events 'cycles:u, cache-misses:u,cache-misses,{branches}:k'"));
    cr_expect_eq(count_of("cycles"), MOCK_OTHER_EVENTS);
    cr_expect_eq(count_of("cache-misses:u"), MOCK_OTHER_EVENTS);
    cr_expect_eq(count_of("cache-misses"), MOCK_OTHER_EVENTS + MOCK_IN_KERNEL);
    cr_expect_eq(count_of("branches"), MOCK_OTHER_EVENTS);
    cr_expect_eq(count_of("branches:k"), MOCK_OTHER_EVENTS + MOCK_IN_KERNEL);

    cli_expect(0, on_pmu("", BENCH " --events branch-misses"));
    cr_expect_eq(cli_number_at(cli_export(""), "results/0/branch_misses"), MOCK_BRANCH_MISSES);
    cr_expect_eq(count_of("branch-misses:ukh"), MOCK_BRANCH_MISSES + MOCK_IN_KERNEL);
}

Test(counters, a_fall_back_to_user_space_shows) {
    if (cli_shell("test $(cat /proc/sys/kernel/perf_event_paranoid) -ge 2").status != 0)
        cr_skip_test("perf falls back only where the kernel restricts it");
    cli_expect(0, on_pmu("denied=1", BENCH " --events cache-misses,branch-misses"));
    cr_expect_eq(count_of("cache-misses:u"), MOCK_OTHER_EVENTS);
    cr_expect(isnan(count_of("cache-misses")));
    cr_expect(isnan(count_of("branch-misses:ukh")));
    expect_doubt("counts cache-misses in user space only: see cache-misses:u");
    expect_doubt("counts branch-misses in user space only");
    cli_expect_text(cli_expect(1, on_pmu("denied=1", BENCH " --events cycles:k")).err,
                    "perf refuses the events 'cycles:k'");
}

Test(counters, few_counters_take_more_passes) {
    static const char *const sizes[] = {"counters=3", "counters=1"};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        CliResult bench = cli_expect(0, on_pmu(sizes[i], BENCH " --events cache-misses:u"));
        cr_expect_null(strstr(bench.err, "ounters"), "%s", bench.err);
        cr_expect_eq(json_object_size(cli_at(cli_export(""), "results/0/counters")), 6);
        cr_expect_eq(count_of("branch-misses"), MOCK_BRANCH_MISSES);
        cr_expect_eq(count_of("L1-icache-load-misses"), MOCK_OTHER_EVENTS);
    }
}

Test(counters, counters_that_miss_the_pinned_core_are_explained) {
    cpu_set_t allowed = cpus_allowed();
    int cpus[] = {cpus_choose("/", &allowed, NULL, 0), -1};
    CPU_CLR(cpus[0], &allowed);
    if ((cpus[1] = cpus_choose("/", &allowed, NULL, 0)) < 0)
        cr_skip_test("this needs two CPUs");
    g_autofree char *settings = g_strdup_printf("cpu=%d", cpus[0]);
    g_autofree char *with = g_strdup_printf(BENCH " --cpu %d", cpus[0]);
    g_autofree char *without = g_strdup_printf(BENCH " --cpu %d", cpus[1]);
    cli_expect(0, on_pmu(settings, with));
    cr_expect_eq(count_of("branch-misses"), MOCK_BRANCH_MISSES);
    cli_expect(0, on_pmu(settings, without));
    expect_timed_but_not_counted("does not count them on CPU");
}

Test(counters, an_event_that_cannot_be_counted_is_named) {
    g_autofree char *no_cache = g_strdup_printf("lacks=%d", PERF_TYPE_HW_CACHE);
    CliResult bench = cli_expect(
        0, on_pmu(no_cache, BENCH " --events LLC-loads:u,page-faults:u,duration_time,user_time:u"));
    cli_expect_text(bench.err, "warning: the event LLC-loads:u is left out");
    expect_doubt("LLC-loads:u is left out, since perf gives it as not supported");
    expect_doubt("duration_time is left out, since perf gives it for the whole process");
    expect_doubt("user_time:u is left out");
    cr_expect_eq(json_object_size(cli_at(cli_export(""), "results/0/counters")), 5);
    cr_expect_geq(count_of("page-faults:u"), 0);
    cli_expect_text(cli_expect(0, on_pmu(no_cache, "vmduel doctor")).out,
                    "available, but for L1-icache-load-misses");
}

Test(counters, counters_that_are_denied_or_stuck_are_explained) {
    cli_expect(0, on_pmu("denied=2", BENCH));
    expect_timed_but_not_counted("Access to performance monitoring");
    cli_expect(0, on_pmu("stuck=1", BENCH));
    expect_timed_but_not_counted("zero");
}

Test(counters, a_perf_that_does_not_work_is_quoted_and_costs_no_timings) {
    static const char wrapper[] = "#!/bin/sh\n"
                                  "echo 'WARNING: perf not found for kernel 5.15.0-91\n\n"
                                  "  You may need to install linux-tools-5.15.0-91-generic' >&2\n"
                                  "exit 2\n";
    cli_expect(0, with_perf_script(wrapper, BENCH));
    expect_timed_but_not_counted("kernel 5.15.0-91 You may need to install linux-tools-5.15");
    const char *advice = cli_expect(0, with_perf_script(wrapper, "vmduel doctor")).out;
    cli_expect_text(advice, "perf not found for kernel");
    cr_expect_null(strstr(advice, "qemu"));

    // The real perf, less the option that came with 5.9.
    static const char old[] = "#!/bin/bash\n"
                              "PATH=${PATH#*:} exec perf \"${@/#--control=/--control-of-5.9=}\"\n";
    cli_expect(0, with_perf_script(old, BENCH));
    expect_timed_but_not_counted("perf is older than 5.9, and says \"Error: unknown option");
    cli_expect_text(cli_expect(1, with_perf_script(old, BENCH " --events cs")).err,
                    "unknown option");
}

Test(counters, perf_failing_in_mid_run_costs_no_timings) {
    cli_expect(0, on_pmu("exit=3", BENCH));
    expect_timed_but_not_counted("perf failed with \"the PMU has gone\"");
    cli_expect(0, on_pmu("taken=1", BENCH));
    expect_timed_but_not_counted("Some cells lack branch-misses");
}

Test(counters, a_workers_end_is_seen_through_perf) {
    static const struct {
        int signal;
        const char *status;
    } ends[] = {{SIGPROF, "time-out"}, {SIGKILL, "crash: Killed"}};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        g_autofree char *settings = g_strdup_printf("signal=%d", ends[i].signal);
        cli_expect(1, on_pmu(settings, BENCH));
        cli_expect_text(cli_text_at(cli_export(""), "results/0/status"), ends[i].status);
    }
}

Test(counters, a_resumed_run_says_if_the_counters_have_gone) {
    g_autofree char *stop = g_strdup_printf("signal=%d", SIGTERM);
    cli_expect_text(cli_expect(1, on_pmu(stop, BENCH)).err, "a worker was stopped");
    cli_expect(0, on_pmu("stuck=1", "vmduel bench --resume"));
    expect_timed_but_not_counted("had none when it was resumed");
}
