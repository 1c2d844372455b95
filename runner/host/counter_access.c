#include "runner/host/counter_access.h"

#include "runner/host/cpus.h"
#include "runner/host/facts.h"

#include <string.h>

enum { LONGEST_QUOTE = 240 };

void counter_access_clear(CounterAccess *access) {
    g_free(access->cause);
    g_free(access->lacking);
}

char *counter_access_quote(const char *complaint) {
    g_autoptr(GRegex) spaces = g_regex_new("\\s+", 0, 0, NULL);
    g_autofree char *line =
        g_strstrip(g_regex_replace_literal(spaces, complaint, -1, 0, " ", 0, NULL));
    const char *end = strlen(line) > LONGEST_QUOTE ? strchr(line + LONGEST_QUOTE, ' ') : NULL;
    return g_strdup_printf("\"%.*s%s\"", end ? (int)(end - line) : -1, line, end ? " ..." : "");
}

static CounterAccess refusal(char *cause, const char *remedy) {
    return (CounterAccess){.cause = cause, .remedy = remedy};
}

CounterAccess counter_access_refused(const char *root, const char *complaint) {
    g_autofree char *perf = g_find_program_in_path("perf");
    if (!perf)
        return refusal(g_strdup("perf is not installed"),
                       "install linux-perf (Debian), linux-tools-$(uname -r) (Ubuntu) or perf");

    g_autofree char *quote = counter_access_quote(complaint);
    if (strstr(complaint, "unknown option") || strstr(complaint, "`delay'"))
        return refusal(g_strconcat("perf is older than 5.9, and says ", quote, NULL),
                       "install perf 5.9 or later, which has --control");
    if (!strstr(complaint, "perf_event_paranoid") && !strstr(complaint, "permission"))
        return refusal(g_strconcat("perf fails with ", quote, NULL),
                       "perf stat -e branch-misses:u true gives its whole message");

    g_autofree char *paranoia = host_read(root, "proc/sys/kernel/perf_event_paranoid");
    if (paranoia && strtol(paranoia, NULL, 10) > 2)
        return refusal(
            g_strdup_printf("kernel.perf_event_paranoid is %s, and perf says %s", paranoia, quote),
            "sudo sysctl kernel.perf_event_paranoid=2");
    return refusal(g_strconcat("perf is denied access, and says ", quote, NULL),
                   "in Docker, add --cap-add PERFMON; elsewhere, see the security policy");
}

CounterAccess counter_access_absent(const char *root, int cpu, const char *absence) {
    if (g_strcmp0(absence, "not counted") == 0)
        return refusal(
            g_strdup_printf("perf has branch-misses, but does not count them on CPU %d", cpu),
            g_str_equal(cpus_kind(root, cpu), "uniform")
                ? "stop whatever else holds the counters, or try another --cpu"
                : "this perf counts on one kind of core: update it, or try another --cpu");
    if (facts_has_hypervisor(root))
        return refusal(g_strdup(absence ? "the hypervisor does not expose them"
                                        : "the hypervisor's counters stay at zero"),
                       "use bare metal, or turn on the virtual PMU: qemu -cpu host,pmu=on");
    return refusal(g_strdup_printf("perf gives branch-misses as %s", absence ? absence : "zero"),
                   "use a kernel that knows this processor's PMU; dmesg | grep -i pmu shows it");
}
