// Finds out why the hardware counters cannot be read, and what would mend that.
#include "runner/host/cpus.h"
#include "runner/host/facts.h"

#include <string.h>

enum { LONGEST_QUOTE = 240 };

const char *counter_access_quote(const char *complaint) {
    g_autoptr(GRegex) spaces = g_regex_new("\\s+", 0, 0, NULL);
    g_autofree char *line =
        g_strstrip(g_regex_replace_literal(spaces, complaint, -1, 0, " ", 0, NULL));
    const char *end = strlen(line) > LONGEST_QUOTE ? strchr(line + LONGEST_QUOTE, ' ') : NULL;
    return record_format("\"%.*s%s\"", end ? (int)(end - line) : -1, line, end ? " ..." : "");
}

#define REFUSAL(cure, ...) ((CounterAccess){.cause = record_format(__VA_ARGS__), .remedy = (cure)})

CounterAccess counter_access_refused(const char *root, const char *complaint) {
    g_autofree char *perf = g_find_program_in_path("perf");
    if (!perf)
        return REFUSAL("install linux-perf (Debian), linux-tools-$(uname -r) (Ubuntu) or perf",
                       "perf is not installed");

    const char *quote = counter_access_quote(complaint);
    if (strstr(complaint, "unknown option") || strstr(complaint, "`delay'"))
        return REFUSAL("install perf 5.9 or later, which has --control",
                       "perf is older than 5.9, and says %s", quote);
    if (!strstr(complaint, "perf_event_paranoid") && !strstr(complaint, "permission"))
        return REFUSAL("perf stat -e branch-misses:u true gives its whole message",
                       "perf fails with %s", quote);

    g_autofree char *paranoia = host_read(root, "proc/sys/kernel/perf_event_paranoid");
    if (paranoia && strtol(paranoia, NULL, 10) > 2)
        return REFUSAL("sudo sysctl kernel.perf_event_paranoid=2",
                       "kernel.perf_event_paranoid is %s, and perf says %s", paranoia, quote);
    return REFUSAL("in Docker, add --cap-add PERFMON; elsewhere, see the security policy",
                   "perf is denied access, and says %s", quote);
}

CounterAccess counter_access_absent(const char *root, int cpu, const char *absence) {
    if (g_strcmp0(absence, "not counted") == 0)
        return REFUSAL(
            g_str_equal(cpus_kind(root, cpu), "uniform")
                ? "stop whatever else holds the counters, or try another --cpu"
                : "this perf counts on one kind of core: update it, or try another --cpu",
            "perf has branch-misses, but does not count them on CPU %d", cpu);
    if (facts_has_hypervisor(root))
        return REFUSAL("use bare metal, or turn on the virtual PMU: qemu -cpu host,pmu=on",
                       absence ? "the hypervisor does not expose them"
                               : "the hypervisor's counters stay at zero");
    return REFUSAL("use a kernel that knows this processor's PMU; dmesg | grep -i pmu shows it",
                   "perf gives branch-misses as %s", absence ? absence : "zero");
}
