// `vmduel peers`, which `make peers` runs: our engines beside other projects' interpreters.
#include "runner/bench/placement.h"
#include "runner/cli/engine_options.h"
#include "runner/cli/format.h"
#include "runner/cli/table.h"
#include "runner/commands/commands.h"
#include "runner/peers/race.h"
#include "vms/defaults.h"

#include <math.h>
#include <sched.h>

#define LUA "lua"

// The first that takes part is the baseline. Stacks are as large as our VMs'.
static const char *const known_peers[][5] = {
    {"wasm3", "--compile", "--stack-size", "67108864"},
    {"iwasm", "--interp", "--stack-size=67108864"},
    {"sf-nano"},
    {LUA},
};

static struct {
    char *engines, *peers, *input;
    int rounds, executions, cpu;
    gboolean quick;
} given = {.rounds = 5, .executions = 3, .cpu = -1};

static const GOptionEntry options[] = {
    {"on", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.engines, "Our engines", "A,B,..."},
    {"peers", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.peers,
     "Only these of wasm3, iwasm, sf-nano and lua", "A,B,..."},
    {"input", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.input, "The input of bare programs",
     "FILE"},
    {"rounds", 0, 0, G_OPTION_ARG_INT, &given.rounds, "Turns that each takes (default: 5)", "N"},
    {"executions", 0, 0, G_OPTION_ARG_INT, &given.executions,
     "Timed executions in a turn (default: 3)", "N"},
    {"cpu", 0, 0, G_OPTION_ARG_INT, &given.cpu, "The CPU to pin to", "N"},
    {"quick", 0, 0, G_OPTION_ARG_NONE, &given.quick, "Take the small cases", NULL},
    {0},
};

static void contender_clear(void *element) {
    Contender *contender = element;
    g_free(contender->name);
    g_clear_pointer(&contender->engine, engine_free);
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

static bool add_engines(GArray *contenders, GError **error) {
    g_autofree char *list = given.engines ? g_strdup(given.engines) : defaults_get("peers");
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++) {
        Contender ours = {.engine = engine_options_open(*name, error)};
        if (!ours.engine)
            return false;
        ours.name = g_strdup(*name);
        g_array_append_val(contenders, ours);
    }
    return *names || FAIL_USAGE(error, "--on names no engine");
}

typedef struct {
    Table *table;
    unsigned count;    // of contenders
    double *log_sums;  // of each one's speed against the first
    double *workloads; // how many of them went into that sum
} Standings;

// A workload's cases share its weight in the mean.
static bool add_workload(const RaceRules *rules, const char *name, Standings *standings,
                         GError **error) {
    g_autoptr(Workload) workload = workload_open(name, NULL, error);
    if (!workload)
        return false;
    g_autoptr(GPtrArray) cases = workload_cases(workload, given.quick);
    g_autofree double *times = g_new(double, standings->count);
    for (unsigned i = 0; i < cases->len; i++) {
        const WorkloadCase *which = cases->pdata[i];
        terminal_note("timing %s %s", workload->name, which->name);
        if (!race_run(rules, workload, which, times, error))
            return false;
        table_cell(standings->table, STYLE_PLAIN, "%s", workload->name);
        table_cell(standings->table, STYLE_DIM, "%s", which->name);
        table_take(standings->table, STYLE_PLAIN,
                   isnan(times[0]) ? g_strdup("-") : format_duration(times[0]));
        for (unsigned j = 1; j < standings->count; j++) {
            double speed = times[0] / times[j];
            if (isnan(speed)) {
                table_cell(standings->table, STYLE_DIM, "-");
                continue;
            }
            table_cell(standings->table, STYLE_PLAIN, "%.2f", speed);
            standings->log_sums[j] += log(speed) / cases->len;
            standings->workloads[j] += 1.0 / cases->len;
        }
    }
    return true;
}

static void add_means(const Standings *standings) {
    table_cell(standings->table, STYLE_BOLD, "geometric mean");
    table_cell(standings->table, STYLE_PLAIN, "%s", "");
    table_cell(standings->table, STYLE_PLAIN, "%s", "");
    for (unsigned j = 1; j < standings->count; j++) {
        if (standings->workloads[j] > 0)
            table_cell(standings->table, STYLE_BOLD, "%.2f",
                       exp(standings->log_sums[j] / standings->workloads[j]));
        else
            table_cell(standings->table, STYLE_DIM, "-");
    }
}

static bool compare(const RaceRules *rules, char **names, GError **error) {
    const Contender *contenders = (const Contender *)rules->contenders->data;
    unsigned count = rules->contenders->len;
    g_autoptr(Table) table = table_new();
    g_autofree double *sums = g_new0(double, 2 * count);
    Standings standings = {table, count, sums, sums + count};
    table_column(table, ALIGN_LEFT, "workload");
    table_column(table, ALIGN_LEFT, "case");
    for (unsigned i = 0; i < count; i++)
        table_column(table, ALIGN_RIGHT, contenders[i].name);
    for (; *names; names++)
        if (!add_workload(rules, *names, &standings, error))
            return false;
    add_means(&standings);
    printf("The time of %s, and the others' speed as a multiple of its speed: higher is faster.\n"
           "Execution only; medians of %u interleaved rounds of %u executions on CPU %d.\n\n",
           contenders[0].name, rules->rounds, rules->executions, sched_getcpu());
    table_print(table);
    return true;
}

static bool read_input(GBytes **input, GError **error) {
    char *bytes;
    size_t size;
    if (!g_file_get_contents(given.input, &bytes, &size, error))
        return false;
    *input = g_bytes_new_take(bytes, size);
    return true;
}

static ExitStatus run(char **operands, GError **error) {
    if (given.rounds < 1 || given.executions < 1) {
        (void)FAIL_USAGE(error, "--rounds and --executions are at least 1");
        return STATUS_USAGE;
    }
    bool wants_all = !*operands || (g_str_equal(*operands, "all") && !operands[1]);
    g_auto(GStrv) names = wants_all ? workload_names(WORKLOADS_ALL, error) : g_strdupv(operands);
    g_autoptr(GArray) contenders = g_array_new(false, false, sizeof(Contender));
    g_array_set_clear_func(contenders, contender_clear);
    g_autoptr(GBytes) input = NULL;
    if (!names || (given.input && !read_input(&input, error)) || !add_peers(contenders, error) ||
        !add_engines(contenders, error) || !placement_pin(given.cpu, error))
        return STATUS_FAILED;
    RaceRules rules = {contenders, given.rounds, given.executions, input};
    return compare(&rules, names, error) ? STATUS_DONE : STATUS_FAILED;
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
