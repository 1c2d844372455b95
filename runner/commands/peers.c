// `vmduel peers`, which `make peers` runs: our engines beside other projects' interpreters.
#include "runner/bench/bench.h"
#include "runner/cli/engine_options.h"
#include "runner/cli/format.h"
#include "runner/cli/table.h"
#include "runner/commands/commands.h"
#include "runner/peers/contenders.h"
#include "support/files.h"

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
    TEXT_OPTION("on", given.engines, "Our engines", "A,B,..."),
    TEXT_OPTION("peers", given.peers, "Only these of wasm3, iwasm, sf-nano and lua", "A,B,..."),
    TEXT_OPTION("input", given.input, "The input of bare programs", "FILE"),
    TEXT_OPTION("rounds", given.rounds, "Turns that each takes (default: 12)", "N"),
    TEXT_OPTION("executions", given.executions, "Timed executions in a turn (default: 3)", "N"),
    TEXT_OPTION("seed", given.seed, "The seed of the layouts and the order (default: random)", "N"),
    OPTION(INT, "cpu", given.cpu, "The CPU to pin to", "N"),
    FLAG_OPTION("quick", given.quick, "Take the small cases"),
    {0},
};

// These live until the process ends.
static Bench bench; // for its configuration and its engines
static BenchConfig *const config = &bench.config;
static GPtrArray *contenders;
static GBytes *input;

static void add_contender(Contender added) {
    const Contender *first = contenders->len ? contenders->pdata[0] : &added;
    added.times = g_new(double, config->trials);
    added.speedup = speedup_new(config->trials, first->engine ? first->engine->layouts : NULL,
                                added.engine ? added.engine->layouts : NULL);
    g_ptr_array_add(contenders, g_memdup2(&added, sizeof added));
}

static bool add_peers(GError **error) {
    g_auto(GStrv) wanted = given.peers ? g_strsplit(given.peers, ",", -1) : NULL;
    unsigned recognised = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(known_peers); i++) {
        Contender peer = {.name = known_peers[i][0]};
        if (wanted && !g_strv_contains((const char *const *)wanted, peer.name))
            continue;
        recognised++;
        if (!g_str_equal(peer.name, LUA)) {
            char *path = g_find_program_in_path(peer.name);
            if (!path) {
                terminal_note("%s is not on PATH, so it is left out", peer.name);
                continue;
            }
            peer.command = g_strdupv((char **)known_peers[i]);
            g_free(peer.command[0]);
            peer.command[0] = path;
        }
        add_contender(peer);
    }
    return !wanted || recognised == g_strv_length(wanted) ||
           FAIL_USAGE(error, "--peers takes wasm3, iwasm, sf-nano and lua, not '%s'", given.peers);
}

static void add_speed(Table *table, Style style, Interval speed, const char *coverage) {
    table_take(table, isnan(speed.value) ? STYLE_DIM : style, format_ratio(speed, coverage));
}

// A workload's cases share its weight in the mean.
static bool add_workload(Workload *workload, Table *table, GError **error) {
    g_autoptr(GPtrArray) cases = workload_cases(workload, given.quick);
    const double *baseline = ((Contender *)contenders->pdata[0])->times;
    EACH (WorkloadCase, which, cases) {
        terminal_note("timing %s %s", workload->name, which->name);
        if (!contenders_time(contenders, config, workload, which, input, error))
            return false;
        table_cell(table, STYLE_PLAIN, "%s", workload->name);
        table_cell(table, STYLE_DIM, "%s", which->name);
        table_take(
            table, STYLE_PLAIN,
            format_duration(isnan(*baseline) ? NAN : statistics_median(baseline, config->trials)));
        EACH (Contender, other, contenders)
            if (other_index > 0)
                add_speed(table, STYLE_PLAIN,
                          speedup_add(&other->speedup, baseline, other->times, 1.0 / cases->len),
                          NULL);
    }
    return true;
}

static void add_means(unsigned workloads, Table *table) {
    table_cell(table, STYLE_BOLD, "geometric mean");
    table_text(table, "");
    table_text(table, "");
    EACH (Contender, other, contenders) {
        unsigned covered = lround(other->speedup.weight);
        if (other_index > 0)
            add_speed(table, STYLE_BOLD, speedup_mean(&other->speedup),
                      covered < workloads ? record_format("%u of %u", covered, workloads) : NULL);
    }
}

static bool compare(GError **error) {
    g_autoptr(GPtrArray) workloads = workloads_open(config->workloads, 0, error);
    if (!workloads)
        return false;
    g_autoptr(Table) table = table_new();
    table_columns(table, ALIGN_LEFT, "workload", "case");
    EACH (Contender, contender, contenders)
        table_column(table, ALIGN_RIGHT, contender->name);
    EACH (Workload, workload, workloads)
        if (!add_workload(workload, table, error))
            return false;
    add_means(workloads->len, table);
    printf("The time of %s, and the others' speed as a multiple of its speed, with 95%% intervals: "
           "higher is faster.\n"
           "Execution only; %u interleaved rounds of %u executions on CPU %d, with seed %u.\n\n",
           ((Contender *)contenders->pdata[0])->name, config->trials, config->executions,
           sched_getcpu(), config->seed);
    table_print(table);
    return true;
}

static bool read_options(char **operands, GError **error) {
    static const char *const all[] = {"all", NULL};
    *config = (BenchConfig){.workloads = *operands ? (const char *const *)operands : all,
                            .trials = DEFAULT_ROUNDS,
                            .executions = DEFAULT_EXECUTIONS,
                            .seed = g_random_int()};
    return parse_count("--rounds", given.rounds, 1, MOST_REPEATS, &config->trials, error) &&
           parse_count("--executions", given.executions, 1, MOST_REPEATS, &config->executions,
                       error) &&
           parse_count("--seed", given.seed, 0, UINT32_MAX, &config->seed, error) &&
           bench_read_engines(given.engines, "peers", config, error) &&
           (config->settings = engine_options_settings(error));
}

static ExitStatus run(char **operands, GError **error) {
    contenders = g_ptr_array_new();
    if (!read_options(operands, error) ||
        (given.input && !(input = files_read(given.input, SIZE_MAX, error))) || !add_peers(error) ||
        !(bench.engines = bench_open_engines(config, false, error)))
        return STATUS_FAILED;
    EACH (BenchEngine, ours, bench.engines)
        add_contender((Contender){ours->record->name, .engine = ours});
    return placement_pin(given.cpu, error) && compare(error) ? STATUS_DONE : STATUS_FAILED;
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
