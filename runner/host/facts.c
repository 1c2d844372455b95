#include "runner/host/facts.h"

#include "runner/host/cpus.h"
#include "vms/runtime/library.h"

#include <glob.h>
#include <string.h>
#include <sys/utsname.h>

bool facts_add(HostRecord *host, const char *name, const char *value, const char *problem,
               const char *remedy) {
    g_autoptr(json_t) fact =
        json_pack("{ss so so so}", "name", name, "value", value_text(value), "problem",
                  value_text(problem), "remedy", value_text(problem ? remedy : NULL));
    FOR_EACH (known, host->facts)
        if (json_equal(known, fact))
            return false;
    return json_array_append(host->facts, fact) == 0;
}

// The first value of a line of /proc/cpuinfo, or NULL.
static char *processor_detail(const char *root, const char *key) {
    g_autofree char *text = host_read(root, "proc/cpuinfo");
    g_autofree char *pattern = g_strdup_printf("^%s[ \t]*: (.*)$", key);
    g_autoptr(GRegex) line = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(line, text ? text : "", 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

const char *facts_processor(const char *root) {
    g_autofree char *name = processor_detail(root, "model name");
    g_autofree char *part = name ? NULL : processor_detail(root, "CPU part");
    return part ? record_format("Arm part %s", part)
                : record_text(name ? name : "unknown processor");
}

bool facts_has_hypervisor(const char *root) {
    g_autofree char *flags = processor_detail(root, "flags");
    g_autofree char *type = host_read(root, "sys/hypervisor/type");
    g_autofree char *vendor = host_read(root, "sys/class/dmi/id/sys_vendor");
    return (flags && strstr(flags, "hypervisor")) || type || g_strcmp0(vendor, "QEMU") == 0;
}

static void survey_cpus(HostRecord *host) {
    cpu_set_t allowed = cpus_allowed();
    g_autofree char *list = cpus_format(&allowed);
    facts_add(host, "allowed CPUs", list, NULL, NULL);
    facts_add(host, "pinned CPU", record_format("%d (%s)", (int)host->cpu, host->core_kind),
              g_str_equal(host->core_kind, "efficiency") ? "the measuring CPU is an efficiency core"
                                                         : NULL,
              "vmduel bench --cpu N, with a performance core from 'lscpu --extended'");
}

static void survey_governor(HostRecord *host, const char *root) {
    const char *path = record_format(CPU_FOLDER "cpu%d/cpufreq/scaling_governor", (int)host->cpu);
    g_autofree char *governor = host_read(root, path);
    bool varies = governor && !g_str_equal(governor, "performance");
    facts_add(host, "governor", governor ? governor : "not exposed",
              varies ? "the frequency governor changes the clock with the load" : NULL,
              record_format("echo performance | sudo tee /%s", path));
}

static void survey_turbo(HostRecord *host, const char *root) {
    static const struct {
        const char *path, *off;
    } switches[] = {{CPU_FOLDER "intel_pstate/no_turbo", "1"}, {CPU_FOLDER "cpufreq/boost", "0"}};
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++) {
        g_autofree char *state = host_read(root, switches[i].path);
        if (!state)
            continue;
        bool is_on = !g_str_equal(state, switches[i].off);
        facts_add(host, "turbo", is_on ? "on" : "off",
                  is_on ? "turbo changes the clock with the temperature" : NULL,
                  record_format("echo %s | sudo tee /%s", switches[i].off, switches[i].path));
        return;
    }
    facts_add(host, "turbo", "not exposed", NULL, NULL);
}

static void survey_siblings(HostRecord *host, const char *root) {
    g_autofree char *text = host_read(
        root, record_format(CPU_FOLDER "cpu%d/topology/thread_siblings_list", (int)host->cpu));
    cpu_set_t siblings = cpus_parse(text);
    CPU_CLR((int)host->cpu, &siblings);
    g_autofree char *list = cpus_format(&siblings);
    facts_add(host, "SMT sibling", *list ? list : "none",
              *list ? "another hardware thread shares the core and its branch predictor" : NULL,
              record_format("sudo chcpu --disable %s", list));
}

static void survey_load(HostRecord *host, const char *root) {
    g_autofree char *text = host_read(root, "proc/loadavg");
    double load = text ? g_ascii_strtod(text, NULL) : 0;
    // A build or a run just before this one leaves a load of up to 1.
    bool is_busy = load > 1 + 0.25 * g_get_num_processors();
    facts_add(host, "load", text ? record_format("%.2f", load) : "not exposed",
              is_busy ? "the machine was busy in the last minute" : NULL,
              "top -o %CPU, and stop what it shows");
}

static void survey_battery(HostRecord *host, const char *root) {
    g_autofree char *pattern = g_build_filename(root, "sys/class/power_supply/*/uevent", NULL);
    glob_t supplies = {0};
    glob(pattern, 0, NULL, &supplies);
    bool is_discharging = false;
    for (size_t i = 0; i < supplies.gl_pathc; i++) {
        g_autofree char *state = host_read("/", supplies.gl_pathv[i]);
        // A battery whose scope is a device is that of a mouse or the like.
        is_discharging |=
            state && strstr(state, "STATUS=Discharging") && !strstr(state, "SCOPE=Device");
    }
    globfree(&supplies);
    facts_add(host, "battery", is_discharging ? "discharging" : "not in use",
              is_discharging ? "the machine runs on its battery, and may be throttled" : NULL,
              "plug it in");
}

static void survey_hypervisor(HostRecord *host, const char *root) {
    bool is_virtual = facts_has_hypervisor(root);
    facts_add(host, "hypervisor", is_virtual ? "yes" : "none",
              is_virtual ? "this is a virtual machine, whose neighbours can disturb it" : NULL,
              "use bare metal, or narrow the intervals: vmduel bench --trials 40");
}

static void survey_counters(HostRecord *host, const CounterAccess *counters) {
    const char *value = counters->cause ? "unavailable" : "available";
    if (counters->lacking)
        value = record_format("available, but for %s", counters->lacking);
    facts_add(host, "hardware counters", value, counters->cause, counters->remedy);
    host->no_counters = counters->cause;
}

static void survey_compiler(HostRecord *host) {
    g_autoptr(GError) error = NULL;
    const HostCompiler *compiler = host_compiler_find(NULL, &error);
    const char *problem = compiler ? NULL : error->message;
    if (compiler && !(compiler->has_musttail && compiler->has_preserve_none))
        problem = "the C compiler lacks musttail or preserve_none, which the fastest VMs need";
    facts_add(host, "compiler", compiler ? compiler->version : "none", problem,
              "sudo apt-get install clang-19");
    const HostCompiler *other = host_compiler_find("gcc", NULL);
    facts_add(host, "compiler for cc=gcc", other ? other->version : "none", NULL, NULL);
}

HostRecord *facts_describe_host(const char *root, int cpu, const CounterAccess *counters) {
    struct utsname system = {0};
    uname(&system);
    HostRecord *host = record_new(host_type());
    host->name = g_get_host_name();
    host->processor = facts_processor(root);
    host->system = record_format("%s %s %s", system.sysname, system.release, system.machine);
    host->facts = json_array();
    if (cpu < 0)
        return host;
    host->cpu = cpu;
    host->core_kind = cpus_kind(root, cpu);
    survey_cpus(host);
    survey_governor(host, root);
    survey_turbo(host, root);
    survey_siblings(host, root);
    survey_load(host, root);
    survey_battery(host, root);
    survey_hypervisor(host, root);
    if (counters)
        survey_counters(host, counters);
    survey_compiler(host);
    return host;
}
