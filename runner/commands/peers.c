// `vmduel peers`, which `make peers` runs: our engines beside other projects' interpreters.
#include "runner/bench/placement.h"
#include "runner/cli/engine_options.h"
#include "runner/cli/format.h"
#include "runner/cli/table.h"
#include "runner/commands/commands.h"
#include "runner/peers/standings.h"
#include "runner/results/ratios.h"
#include "support/files.h"
#include "vms/engine/compiler.h"
#include "vms/engine/defaults.h"
#include "vms/engine/label.h"
#include "vms/engine/layouts.h"

#include <math.h>
#include <sched.h>

#define LUA "lua"

enum { DEFAULT_ROUNDS = 12, DEFAULT_EXECUTIONS = 3, MOST_REPEATS = 10000 };

// The first that takes part is the baseline. Stacks are as large as our VMs'.
static const char *const known_peers[][5] = {
    {"wasm3", "--compile", "--stack-size", "67108864"},
    {"iwasm", "--interp", "--stack-size=67108864"},
    {"sf-nano"},
    {LUA},
};

static struct {
    char *engines, *peers, *input, *rounds, *executions, *seed;
    int cpu;
    gboolean quick;
} given = {.cpu = -1};

static const GOptionEntry options[] = {
    {"on", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.engines, "Our engines", "A,B,..."},
    {"peers", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.peers,
     "Only these of wasm3, iwasm, sf-nano and lua", "A,B,..."},
    {"input", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.input, "The input of bare programs",
     "FILE"},
    {"rounds", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.rounds,
     "Turns that each takes (default: 12)", "N"},
    {"executions", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.executions,
     "Timed executions in a turn (default: 3)", "N"},
    {"seed", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.seed,
     "The seed of the layouts and the order (default: random)", "N"},
    {"cpu", 0, 0, G_OPTION_ARG_INT, &given.cpu, "The CPU to pin to", "N"},
    {"quick", 0, 0, G_OPTION_ARG_NONE, &given.quick, "Take the small cases", NULL},
    {0},
};

static void contender_clear(void *element) {
    Contender *contender = element;
    g_free(contender->name);
    g_clear_pointer(&contender->engine, engine_free);
    g_clear_pointer(&contender->layouts, g_array_unref);
    g_strfreev(contender->command);
}

static bool add_peers(GArray *contenders, GError **error) {
    g_auto(GStrv) wanted = given.peers ? g_strsplit(given.peers, ",", -1) : NULL;
    unsigned recognised = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(known_peers); i++) {
        const char *name = known_peers[i][0];
        if (wanted && !g_strv_contains((const char *const *)wanted, name))
            continue;
        recognised++;
        Contender peer = {0};
        if (!g_str_equal(name, LUA)) {
            g_autofree char *path = g_find_program_in_path(name);
            if (!path) {
                terminal_note("%s is not on PATH, so it is left out", name);
                continue;
            }
            peer.command = g_strdupv((char **)known_peers[i]);
            g_free(peer.command[0]);
            peer.command[0] = g_steal_pointer(&path);
        }
        peer.name = g_strdup(name);
        g_array_append_val(contenders, peer);
    }
    return !wanted || recognised == g_strv_length(wanted) ||
           FAIL_USAGE(error, "--peers takes wasm3, iwasm, sf-nano and lua, not '%s'", given.peers);
}

static bool add_engines(GArray *contenders, const RaceRules *rules, GError **error) {
    g_autofree char *list = given.engines ? g_strdup(given.engines) : defaults_get("peers");
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    if (!*names)
        return FAIL_USAGE(error, "--on names no engine");
    g_auto(GStrv) labels = engine_labels((const char *const *)names, error);
    if (!labels)
        return false;
    unsigned first = contenders->len;
    g_autoptr(GPtrArray) engines = g_ptr_array_new();
    for (unsigned i = 0; names[i]; i++) {
        Contender ours = {.engine = engine_options_open(names[i], error)};
        if (!ours.engine)
            return false;
        ours.name = g_strdup(labels[i]);
        g_array_append_val(contenders, ours);
        g_ptr_array_add(engines, ours.engine);
    }
    if (!engine_compiler_share(engines, error))
        return false;
    for (unsigned i = 0; i < engines->len; i++)
        g_array_index(contenders, Contender, first + i).layouts =
            layouts_draw(engines, i, rules->rounds, rules->seed);
    return true;
}

// `coverage`, which may be NULL, is taken.
static void add_speed(Table *table, Style style, Interval speed, json_t *coverage) {
    g_autoptr(json_t) ratio = interval_to_json(speed);
    if (coverage)
        json_object_set_new(ratio, "coverage", coverage);
    table_take(table, isnan(speed.value) ? STYLE_DIM : style, format_ratio(ratio));
}

// A workload's cases share its weight in the mean.
static bool add_workload(const RaceRules *rules, const char *name, Standings *standings,
                         Table *table, GError **error) {
    g_autoptr(Workload) workload = workload_open(name, NULL, error);
    if (!workload)
        return false;
    g_autoptr(GPtrArray) cases = workload_cases(workload, given.quick);
    unsigned count = rules->contenders->len;
    g_autofree double *times = g_new(double, (size_t)count * rules->rounds);
    for (unsigned i = 0; i < cases->len; i++) {
        const WorkloadCase *which = cases->pdata[i];
        terminal_note("timing %s %s", workload->name, which->name);
        if (!race_run(rules, workload, which, times, error))
            return false;
        table_cell(table, STYLE_PLAIN, "%s", workload->name);
        table_cell(table, STYLE_DIM, "%s", which->name);
        table_take(table, STYLE_PLAIN,
                   isnan(*times) ? g_strdup("-")
                                 : format_duration(statistics_median(times, rules->rounds)));
        for (unsigned j = 1; j < count; j++)
            add_speed(table, STYLE_PLAIN, standings_add(standings, j, times, 1.0 / cases->len),
                      NULL);
    }
    return true;
}

static void add_means(const RaceRules *rules, const Standings *standings, unsigned workloads,
                      Table *table) {
    table_cell(table, STYLE_BOLD, "geometric mean");
    table_cell(table, STYLE_PLAIN, "%s", "");
    table_cell(table, STYLE_PLAIN, "%s", "");
    for (unsigned j = 1; j < rules->contenders->len; j++) {
        double weight = 0;
        Interval mean = standings_mean(standings, j, &weight);
        unsigned covered = lround(weight);
        add_speed(table, STYLE_BOLD, mean,
                  covered < workloads ? value_format("%u of %u", covered, workloads) : NULL);
    }
}

static bool compare(const RaceRules *rules, char **names, GError **error) {
    const Contender *contenders = (const Contender *)rules->contenders->data;
    g_autoptr(Table) table = table_new();
    g_autoptr(Standings) standings = standings_new(rules);
    table_column(table, ALIGN_LEFT, "workload");
    table_column(table, ALIGN_LEFT, "case");
    for (unsigned i = 0; i < rules->contenders->len; i++)
        table_column(table, ALIGN_RIGHT, contenders[i].name);
    for (char **name = names; *name; name++)
        if (!add_workload(rules, *name, standings, table, error))
            return false;
    add_means(rules, standings, g_strv_length(names), table);
    printf("The time of %s, and the others' speed as a multiple of its speed, with 95%% intervals: "
           "higher is faster.\n"
           "Execution only; %u interleaved rounds of %u executions on CPU %d, with seed %u.\n\n",
           contenders[0].name, rules->rounds, rules->executions, sched_getcpu(), rules->seed);
    table_print(table);
    return true;
}

static bool read_numbers(RaceRules *rules, GError **error) {
    return parse_count("--rounds", given.rounds, 1, MOST_REPEATS, &rules->rounds, error) &&
           parse_count("--executions", given.executions, 1, MOST_REPEATS, &rules->executions,
                       error) &&
           parse_count("--seed", given.seed, 0, UINT32_MAX, &rules->seed, error);
}

static ExitStatus run(char **operands, GError **error) {
    g_autoptr(GArray) contenders = g_array_new(false, false, sizeof(Contender));
    g_array_set_clear_func(contenders, contender_clear);
    RaceRules rules = {contenders, DEFAULT_ROUNDS, DEFAULT_EXECUTIONS, g_random_int(), NULL};
    if (!read_numbers(&rules, error))
        return STATUS_USAGE;
    g_autoptr(GBytes) input = rules.input =
        given.input ? files_read(given.input, SIZE_MAX, error) : NULL;
    if (given.input && !input)
        return STATUS_FAILED;
    bool wants_all = !*operands || (g_str_equal(*operands, "all") && !operands[1]);
    g_auto(GStrv) names = wants_all ? workload_names(WORKLOADS_ALL, error) : g_strdupv(operands);
    return names && add_peers(contenders, error) && add_engines(contenders, &rules, error) &&
                   placement_pin(given.cpu, error) && compare(&rules, names, error)
               ? STATUS_DONE
               : STATUS_FAILED;
}

const Command peers_command = {
    .name = "peers",
    .operands = "[WORKLOAD|FILE.lua|PROG.vmc]...",
    .examples = "  vmduel peers maze --on r32,r32:direct:guard --peers wasm3\n",
    .options = options,
    .shared = SHARED_ENGINES,
    .most_operands = ANY_NUMBER,
    .run = run,
};
