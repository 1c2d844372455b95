#include "runner/host/cpus.h"

#include "runner/records/record.h"
#include "support/error.h"

#include <errno.h>
#include <string.h>

enum { WATCH_MICROSECONDS = 60000, TICKS_OF_SLACK = 2 };

// Cores of one kind differ a little in how high they boost. Dense cores fall short by much more.
#define SAME_KIND_FREQUENCY 0.8

char *host_read(const char *root, const char *relative) {
    g_autofree char *path = g_build_filename(root, relative, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_strstrip(text) : NULL;
}

cpu_set_t cpus_allowed(void) {
    cpu_set_t set;
    CPU_ZERO(&set);
    sched_getaffinity(0, sizeof set, &set);
    return set;
}

cpu_set_t cpus_parse(const char *list) {
    cpu_set_t set;
    CPU_ZERO(&set);
    for (char *next = (char *)list; next && g_ascii_isdigit(*next); next += *next == ',') {
        unsigned long first = strtoul(next, &next, 10);
        unsigned long last = *next == '-' ? strtoul(next + 1, &next, 10) : first;
        for (unsigned long cpu = first; cpu <= last && cpu < CPU_SETSIZE; cpu++)
            CPU_SET(cpu, &set);
    }
    return set;
}

char *cpus_format(const cpu_set_t *set) {
    GString *list = g_string_new(NULL);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, set))
            continue;
        if (cpu == 0 || !CPU_ISSET(cpu - 1, set))
            g_string_append_printf(list, "%s%d", list->len ? "," : "", cpu);
        else if (!CPU_ISSET(cpu + 1, set))
            g_string_append_printf(list, "-%d", cpu);
    }
    return g_string_free(list, FALSE);
}

// The online CPUs whose `rating`, a file of each, is at least `share` of the highest.
static cpu_set_t best_rated(const char *root, const cpu_set_t *online, const char *rating,
                            double share) {
    double ratings[CPU_SETSIZE] = {0};
    double highest = 0;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, online))
            continue;
        g_autofree char *text = host_read(root, record_format(CPU_FOLDER "cpu%d/%s", cpu, rating));
        ratings[cpu] = text ? g_ascii_strtod(text, NULL) : 0;
        highest = MAX(highest, ratings[cpu]);
    }
    cpu_set_t best = *online;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (ratings[cpu] > 0 && ratings[cpu] < share * highest)
            CPU_CLR(cpu, &best);
    return best;
}

// The performance cores; none if all cores are alike. Intel lists them, Arm rates each core's
// capacity, and AMD's differ only in their top frequency.
static cpu_set_t performance_cores(const char *root) {
    g_autofree char *listed = host_read(root, "sys/devices/cpu_core/cpus");
    g_autofree char *online_list = host_read(root, CPU_FOLDER "online");
    cpu_set_t online = cpus_parse(online_list);
    cpu_set_t fastest = listed ? cpus_parse(listed) : best_rated(root, &online, "cpu_capacity", 1);
    if (CPU_EQUAL(&fastest, &online))
        fastest = best_rated(root, &online, "cpufreq/cpuinfo_max_freq", SAME_KIND_FREQUENCY);
    return CPU_EQUAL(&fastest, &online) ? cpus_parse(NULL) : fastest;
}

static const char *kind_among(const cpu_set_t *performance, int cpu) {
    if (CPU_COUNT(performance) == 0)
        return "uniform";
    return CPU_ISSET(cpu, performance) ? "performance" : "efficiency";
}

const char *cpus_kind(const char *root, int cpu) {
    cpu_set_t performance = performance_cores(root);
    return kind_among(&performance, cpu);
}

// Adds each CPU's idle ticks so far, times `sign`.
static void add_idle_ticks(const char *root, int64_t ticks[CPU_SETSIZE], int sign) {
    enum { IDLE_COLUMN = 4 };
    g_autofree char *text = host_read(root, "proc/stat");
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!g_str_has_prefix(*line, "cpu") || !g_ascii_isdigit((*line)[3]))
            continue;
        g_auto(GStrv) columns = g_strsplit(*line, " ", -1);
        unsigned long cpu = strtoul(*line + 3, NULL, 10);
        if (cpu < CPU_SETSIZE && g_strv_length(columns) > IDLE_COLUMN)
            ticks[cpu] += sign * g_ascii_strtoll(columns[IDLE_COLUMN], NULL, 10);
    }
}

static int choose_idlest(const char *root, const cpu_set_t *candidates, unsigned turn) {
    int64_t idle[CPU_SETSIZE] = {0};
    if (CPU_COUNT(candidates) > 1) {
        add_idle_ticks(root, idle, -1);
        g_usleep(WATCH_MICROSECONDS);
        add_idle_ticks(root, idle, 1);
    }
    int64_t most = INT32_MIN;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, candidates))
            most = MAX(most, idle[cpu]);
    int idlest[CPU_SETSIZE];
    unsigned count = 0;
    for (int cpu = CPU_SETSIZE - 1; cpu >= 0; cpu--) // CPU 0 tends to take the interrupts
        if (CPU_ISSET(cpu, candidates) && idle[cpu] + TICKS_OF_SLACK >= most)
            idlest[count++] = cpu;
    return count ? idlest[turn % count] : -1;
}

int cpus_choose(const char *root, const cpu_set_t *allowed, const char *kind, unsigned turn) {
    cpu_set_t performance = performance_cores(root);
    cpu_set_t candidates = cpus_parse(NULL);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, allowed) &&
            g_str_equal(kind_among(&performance, cpu), kind ? kind : "performance"))
            CPU_SET(cpu, &candidates);
    return choose_idlest(root, kind || CPU_COUNT(&candidates) ? &candidates : allowed, turn);
}

bool cpus_pin(int cpu, GError **error) {
    cpu_set_t set = cpus_parse(NULL);
    CPU_SET(cpu, &set);
    return sched_setaffinity(0, sizeof set, &set) == 0 ||
           FAIL(error, "cannot pin to CPU %d: %s", cpu, g_strerror(errno));
}
