#include "runner/host/facts.h"

#include "runner/host/cpus.h"
#include "vms/runtime/library.h"

#include <glob.h>
#include <string.h>
#include <sys/utsname.h>

#define CPU_FOLDER "sys/devices/system/cpu/"

typedef struct {
    const char *root;
    int cpu;
    json_t *facts;
} Survey;

json_t *fact_new(const char *name, const char *value, const char *problem, const char *remedy) {
    return json_pack("{ss so so so}", "name", name, "value", value_text(value), "problem",
                     value_text(problem), "remedy", value_text(problem ? remedy : NULL));
}

static void add_fact(Survey *survey, const char *name, const char *value, const char *problem,
                     const char *remedy) {
    json_array_append_new(survey->facts, fact_new(name, value, problem, remedy));
}

// The first value of a line of /proc/cpuinfo, or NULL.
static char *processor_detail(const char *root, const char *key) {
    g_autofree char *text = host_read(root, "proc/cpuinfo");
    g_autofree char *pattern = g_strdup_printf("^%s[ \t]*: (.*)$", key);
    g_autoptr(GRegex) line = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(line, text ? text : "", 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

char *facts_processor(const char *root) {
    char *name = processor_detail(root, "model name");
    if (name)
        return name;
    g_autofree char *part = processor_detail(root, "CPU part");
    return part ? g_strconcat("Arm part ", part, NULL) : g_strdup("unknown processor");
}

bool facts_has_hypervisor(const char *root) {
    g_autofree char *flags = processor_detail(root, "flags");
    g_autofree char *type = host_read(root, "sys/hypervisor/type");
    g_autofree char *vendor = host_read(root, "sys/class/dmi/id/sys_vendor");
    return (flags && strstr(flags, "hypervisor")) || type || g_strcmp0(vendor, "QEMU") == 0;
}

static void survey_cpus(Survey *survey) {
    cpu_set_t allowed = cpus_allowed();
    g_autofree char *list = cpus_format(&allowed);
    add_fact(survey, "allowed CPUs", list, NULL, NULL);

    const char *kind = cpus_kind(survey->root, survey->cpu);
    g_autofree char *value = g_strdup_printf("%d (%s)", survey->cpu, kind);
    add_fact(survey, "pinned CPU", value,
             g_str_equal(kind, "efficiency") ? "the measuring CPU is an efficiency core" : NULL,
             "vmduel bench --cpu N, with a performance core from 'lscpu --extended'");
}

static void survey_governor(Survey *survey) {
    g_autofree char *path =
        g_strdup_printf(CPU_FOLDER "cpu%d/cpufreq/scaling_governor", survey->cpu);
    g_autofree char *governor = host_read(survey->root, "%s", path);
    g_autofree char *remedy = g_strdup_printf("echo performance | sudo tee /%s", path);
    bool varies = governor && !g_str_equal(governor, "performance");
    add_fact(survey, "governor", governor ? governor : "not exposed",
             varies ? "the frequency governor changes the clock with the load" : NULL, remedy);
}

static void survey_turbo(Survey *survey) {
    static const struct {
        const char *path, *off;
    } switches[] = {{CPU_FOLDER "intel_pstate/no_turbo", "1"}, {CPU_FOLDER "cpufreq/boost", "0"}};
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++) {
        g_autofree char *state = host_read(survey->root, "%s", switches[i].path);
        if (!state)
            continue;
        bool is_on = !g_str_equal(state, switches[i].off);
        g_autofree char *remedy =
            g_strdup_printf("echo %s | sudo tee /%s", switches[i].off, switches[i].path);
        add_fact(survey, "turbo", is_on ? "on" : "off",
                 is_on ? "turbo changes the clock with the temperature" : NULL, remedy);
        return;
    }
    add_fact(survey, "turbo", "not exposed", NULL, NULL);
}

static void survey_siblings(Survey *survey) {
    g_autofree char *text =
        host_read(survey->root, CPU_FOLDER "cpu%d/topology/thread_siblings_list", survey->cpu);
    cpu_set_t siblings = cpus_parse(text);
    CPU_CLR(survey->cpu, &siblings);
    g_autofree char *list = cpus_format(&siblings);
    g_autofree char *remedy = g_strconcat("sudo chcpu --disable ", list, NULL);
    add_fact(survey, "SMT sibling", *list ? list : "none",
             *list ? "another hardware thread shares the core and its branch predictor" : NULL,
             remedy);
}

static void survey_load(Survey *survey) {
    g_autofree char *text = host_read(survey->root, "proc/loadavg");
    double load = text ? g_ascii_strtod(text, NULL) : 0;
    g_autofree char *value = g_strdup_printf("%.2f", load);
    // A build or a run just before this one leaves a load of up to 1.
    bool is_busy = load > 1 + 0.25 * g_get_num_processors();
    add_fact(survey, "load", text ? value : "not exposed",
             is_busy ? "the machine was busy in the last minute" : NULL,
             "top -o %CPU, and stop what it shows");
}

static void survey_battery(Survey *survey) {
    g_autofree char *pattern =
        g_build_filename(survey->root, "sys/class/power_supply/*/uevent", NULL);
    glob_t supplies = {0};
    glob(pattern, 0, NULL, &supplies);
    bool is_discharging = false;
    for (size_t i = 0; i < supplies.gl_pathc; i++) {
        g_autofree char *state = host_read("/", "%s", supplies.gl_pathv[i]);
        // A battery whose scope is a device is that of a mouse or the like.
        is_discharging |=
            state && strstr(state, "STATUS=Discharging") && !strstr(state, "SCOPE=Device");
    }
    globfree(&supplies);
    add_fact(survey, "battery", is_discharging ? "discharging" : "not in use",
             is_discharging ? "the machine runs on its battery, and may be throttled" : NULL,
             "plug it in");
}

static void survey_hypervisor(Survey *survey) {
    bool is_virtual = facts_has_hypervisor(survey->root);
    add_fact(survey, "hypervisor", is_virtual ? "yes" : "none",
             is_virtual ? "this is a virtual machine, whose neighbours can disturb it" : NULL,
             "use bare metal, or narrow the intervals: vmduel bench --trials 40");
}

static void survey_counters(Survey *survey, const CounterAccess *counters) {
    g_autofree char *value = counters->lacking
                                 ? g_strconcat("available, but for ", counters->lacking, NULL)
                                 : g_strdup(counters->cause ? "unavailable" : "available");
    add_fact(survey, "hardware counters", value, counters->cause, counters->remedy);
}

static void survey_compiler(Survey *survey) {
    g_autoptr(GError) error = NULL;
    const HostCompiler *compiler = host_compiler_find(NULL, &error);
    const char *problem = compiler ? NULL : error->message;
    if (compiler && !(compiler->has_musttail && compiler->has_preserve_none))
        problem = "the C compiler lacks musttail or preserve_none, which the fastest VMs need";
    add_fact(survey, "compiler", compiler ? compiler->version : "none", problem,
             "sudo apt-get install clang-19");
    const HostCompiler *other = host_compiler_find("gcc", NULL);
    add_fact(survey, "compiler for cc=gcc", other ? other->version : "none", NULL, NULL);
}

json_t *facts_describe_host(const char *root, int cpu, const CounterAccess *counters) {
    Survey survey = {root, cpu, json_array()};
    survey_cpus(&survey);
    survey_governor(&survey);
    survey_turbo(&survey);
    survey_siblings(&survey);
    survey_load(&survey);
    survey_battery(&survey);
    survey_hypervisor(&survey);
    if (counters)
        survey_counters(&survey, counters);
    survey_compiler(&survey);

    struct utsname system = {0};
    uname(&system);
    g_autofree char *processor = facts_processor(root);
    return json_pack("{so so so si ss so so}", "name", value_text(g_get_host_name()), "processor",
                     value_text(processor), "system",
                     value_format("%s %s %s", system.sysname, system.release, system.machine),
                     "cpu", cpu, "core_kind", cpus_kind(root, cpu), "no_counters",
                     value_text(counters ? counters->cause : NULL), "facts", survey.facts);
}
