// `vmduel bench`: starts or resumes a run, takes it through its stages, and shows the results.
#include "runner/bench/bench.h"
#include "runner/cli/engine_options.h"
#include "runner/cli/format.h"
#include "runner/cli/table.h"
#include "runner/commands/commands.h"
#include "runner/commands/formats.h"
#include "runner/export/export.h"
#include "runner/results/analysis.h"
#include "runner/store/experiment.h"
#include "runner/tables/tables.h"
#include "runner/version.h"
#include "support/suggest.h"
#include "support/text.h"
#include "vms/engine/label.h"
#include "vms/engine/sweep.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_TRIALS = 12, QUICK_TRIALS = 4 };
enum { MOST_TRIALS = 10000, MOST_SHARDS = 10000, DAY_SECONDS = 86400 };

static struct {
    char *engines, *baseline, *trials, *executions, *pause, *timeout, *input, *events;
    char **sweeps;
    char *cpu, *seed, *shard, *note, *html;
    gboolean quick, counts, resume, list;
} given;

// All of these live until the process ends.
static Bench bench;
static json_t *arguments;  // the experiment's
static char *command;      // the same, as one line
static RunRecord *resumed; // or NULL
static Output *html;       // or NULL

enum { EXPERIMENT_OPTIONS = 11 }; // they come first

static const GOptionEntry options[] = {
    TEXT_OPTION("on", given.engines, "The engines (default: the study's four machines)", "A,B,..."),
    TEXT_OPTION("baseline", given.baseline, "The engine that ratios are to (default: the first)",
                "ENGINE"),
    FLAG_OPTION("quick", given.quick, "Small cases and few trials"),
    TEXT_OPTION("trials", given.trials, "Fresh processes for each cell (default: 12; quick: 4)",
                "N"),
    TEXT_OPTION("executions", given.executions,
                "Timed executions in a trial (default: 0.1 s worth)", "N"),
    TEXT_OPTION("pause", given.pause, "Seconds to rest between trials (default: 0)", "S"),
    TEXT_OPTION("timeout", given.timeout,
                "Seconds allowed for one execution or Lua call (default: 60)", "S"),
    TEXT_OPTION("input", given.input, "The input for a bare program", "FILE"),
    TEXT_OPTION("events", given.events, "perf events to count, beside the default ones", "A,B,..."),
    FLAG_OPTION("counts", given.counts,
                "Only sizes, steps and models, on every core; time nothing"),
    OPTION(FILENAME_ARRAY, "sweep", given.sweeps,
           "Take each engine at these values of a numeric option", "OPTION=A,B,..."),

    TEXT_OPTION("cpu", given.cpu, "The CPU to pin to (default: an idle performance core)", "N"),
    TEXT_OPTION("seed", given.seed, "The seed of the layouts and the order (default: random)", "N"),
    TEXT_OPTION("shard", given.shard, "Take only part I of N, from 1; 'vmduel merge' joins them",
                "I/N"),
    TEXT_OPTION("note", given.note, "A note to store with the run", "TEXT"),
    TEXT_OPTION("html", given.html, "Write the report too", "FILE"),
    FLAG_OPTION("resume", given.resume, "Finish the latest interrupted run"),
    FLAG_OPTION("list", given.list, "Describe the workloads, and measure nothing"),
    {0},
};

// The words that define the experiment, from "bench" on, in one fixed order. They leave out where
// and when it runs, so they are the same for all of its shards.
static json_t *experiment_words(char **operands) {
    json_t *words = json_pack("[s]", "bench");
    for (; *operands; operands++) {
        g_autofree char *word = g_strconcat(**operands == '-' ? "./" : "", *operands, NULL);
        command_write_word(word, words);
    }
    command_write_options(options, EXPERIMENT_OPTIONS, words);
    command_write_options(engine_options, SIZE_MAX, words);
    return words;
}

// Without --shard both numbers stay 0.
static bool read_shard(unsigned *shard, unsigned *shards, GError **error) {
    if (!given.shard)
        return true;
    g_auto(GStrv) parts = g_strsplit(given.shard, "/", 2);
    return (g_strv_length(parts) == 2 && parse_count("", parts[1], 1, MOST_SHARDS, shards, NULL) &&
            parse_count("", parts[0], 1, *shards, shard, NULL)) ||
           FAIL_USAGE(error, "--shard takes I/N with I from 1 to N, such as 2/3, not '%s'",
                      given.shard);
}

// A baseline, unless it is NULL, must be an engine's label, or its name as it was typed.
static bool check_baseline(const char *const *engines, const char *baseline, GError **error) {
    g_auto(GStrv) typed = engine_names_numbered(engines);
    if (!baseline || g_strv_contains((const char *const *)typed, baseline))
        return true;
    g_auto(GStrv) labels = engine_labels(engines, error);
    if (!labels || g_strv_contains((const char *const *)labels, baseline))
        return labels != NULL;
    g_autofree char *list = g_strjoinv(", ", labels);
    g_autofree char *hint = suggest_hint(baseline, (const char *const *)labels);
    return FAIL_USAGE(error, "the baseline '%s' is not among the engines (%s)%s", baseline, list,
                      hint);
}

static bool check_untimed(GError **error) {
    const char *const timing[][2] = {{"trials", given.trials},
                                     {"executions", given.executions},
                                     {"pause", given.pause},
                                     {"events", given.events},
                                     {"cpu", given.cpu}};
    for (size_t i = 0; given.counts && i < G_N_ELEMENTS(timing); i++)
        if (timing[i][1])
            return FAIL_USAGE(error, "--counts times nothing, so it takes no --%s", timing[i][0]);
    return true;
}

static bool apply_sweep(BenchConfig *config, GError **error) {
    if (!given.sweeps)
        return true;
    if (given.sweeps[1])
        return FAIL_USAGE(error, "a run has one --sweep; name an engine for each value of the "
                                 "other option, and each gets a curve");
    g_auto(Sweep) sweep = {0};
    g_auto(GStrv) named = g_steal_pointer(&config->engines);
    return sweep_read(*given.sweeps, &sweep, error) &&
           (config->engines = sweep_expand(&sweep, (const char *const *)named, error));
}

// Fills in all but the workloads and the shard. The CPU is -1 unless one was asked for.
static bool read_config(BenchConfig *config, GError **error) {
    config->input = given.input;
    config->events = given.events;
    config->quick = given.quick;
    config->trials = given.counts ? 0 : given.quick ? QUICK_TRIALS : DEFAULT_TRIALS;
    config->timeout = WORKLOAD_DEFAULT_TIMEOUT;
    config->seed = g_random_int();
    unsigned cpu = 0;
    bool is_valid =
        check_untimed(error) &&
        parse_count("--trials", given.trials, 1, MOST_TRIALS, &config->trials, error) &&
        parse_count("--executions", given.executions, 1, MOST_TRIALS, &config->executions, error) &&
        parse_decimal("--pause", given.pause, 0, DAY_SECONDS, &config->pause, error) &&
        parse_decimal("--timeout", given.timeout, 0.001, DAY_SECONDS, &config->timeout, error) &&
        parse_count("--seed", given.seed, 0, UINT32_MAX, &config->seed, error) &&
        parse_count("--cpu", given.cpu, 0, G_MAXINT, &cpu, error) &&
        bench_read_engines(given.engines, "bench", config, error) && apply_sweep(config, error) &&
        check_baseline((const char *const *)config->engines, given.baseline, error);
    config->cpu = given.cpu ? (int)cpu : -1;
    config->settings = is_valid ? engine_options_settings(error) : NULL;
    return config->settings != NULL;
}

// The configuration as "settings" in docs/export.md.
static json_t *describe_config(const BenchConfig *config) {
    const EngineSettings *settings = config->settings;
    const char *const *names = engine_options_training();
    json_t *training = names ? json_array() : json_null();
    for (; names && *names; names++)
        json_array_append_new(training, value_text(*names));
    return json_pack("{si so sf sf sb so so so so so}", "trials", config->trials, "executions",
                     config->executions ? json_integer(config->executions) : json_null(), "pause",
                     config->pause, "timeout", config->timeout, "quick", config->quick, "events",
                     config->events ? json_pack("[o]", value_text(config->events)) : json_array(),
                     "training", training, "jit_above_cost", value_number(settings->jit_above_cost),
                     "jit_inline_above_cost", value_number(settings->jit_inline_above_cost),
                     "jit_optimize_above_cost", value_number(settings->jit_optimize_above_cost));
}

static char *case_names(const Workload *workload, bool quick) {
    g_autoptr(GPtrArray) cases = workload_cases(workload, quick);
    GString *names = g_string_new(NULL);
    EACH (WorkloadCase, which, cases)
        g_string_append_printf(names, "%s%s", which_index ? ", " : "", which->name);
    return g_string_free(names, FALSE);
}

static bool list_workloads(char **operands, GError **error) {
    static const char *const all[] = {"all", "real", NULL};
    g_autoptr(GPtrArray) workloads =
        workloads_open(*operands ? (const char *const *)operands : all, 0, error);
    if (!workloads)
        return false;
    g_autoptr(Table) table = table_new();
    table_columns(table, ALIGN_LEFT, "workload", "cases", "--quick", "about");
    EACH (Workload, workload, workloads) {
        table_cell(table, STYLE_PLAIN, "%s", workload->name);
        table_take(table, STYLE_PLAIN, case_names(workload, false));
        table_take(table, STYLE_PLAIN, case_names(workload, true));
        table_cell(table, STYLE_PLAIN, "%s", workload->about);
    }
    table_print(table);
    return true;
}

// What was committed is safe whenever the process ends, so there is nothing to do but say so.
static void on_interrupt(int signal_number) {
    static const char message[] =
        "\nvmduel: interrupted; 'vmduel bench --resume' finishes the run\n";
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static bool read_experiment(char **operands, GError **error) {
    arguments = experiment_words(operands);
    g_auto(GStrv) words = command_read_words(arguments);
    command = command_line((const char *const *)words);
    if (given.html && !(html = report_claim(given.html, error)))
        return false;
    bench.config.workloads = (const char *const *)operands;
    return read_shard(&bench.config.shard, &bench.config.shards, error);
}

// With no experiment on the command line, the stored one is read in its place, in its own folder.
// With one that has never been started, there is nothing to resume, and it starts now.
static bool find_resumed(GError **error) {
    bool is_bare = json_array_size(arguments) == 1;
    bench.store = store_open(store_options_path(), is_bare ? STORE_EXISTING : STORE_CREATE, error);
    if (!bench.store || !placement_resume(&bench, is_bare ? NULL : command, &resumed, error))
        return false;
    if (!is_bare)
        return true;
    if (!resumed)
        return FAIL(error, "%s has no run to resume", store_path(bench.store));
    g_autofree char *folder = text_unescape(bench.host->folder);
    if (!bench.host->finished && chdir(folder) != 0)
        terminal_warning("the run began in %s, which is gone", folder);
    GStrv operands = command_read_options(&bench_command, resumed->arguments, error);
    bench.config.workloads = (const char *const *)operands;
    return operands != NULL;
}

static bool start_shard(GError **error) {
    const BenchConfig *config = &bench.config;
    if (!bench.store && !(bench.store = store_open(store_options_path(), STORE_CREATE, error)))
        return false;
    bench.host = facts_describe_host("/", config->cpu, &bench.events.access);
    bench.host->shard = config->shard;
    bench.host->seed = config->seed;
    g_autoptr(json_t) settings = describe_config(config);
    if (given.sweeps)
        json_object_set_new(settings, "sweep", value_text(*given.sweeps));
    RunRecord run = {run_type(),
                     .kind = "bench",
                     .version = VMDUEL_VERSION,
                     .command = command,
                     .arguments = arguments,
                     .settings = settings,
                     .baseline = given.baseline,
                     .shards = config->shards};
    store_begin(bench.store, STORE_WRITE);
    runs_start(bench.store, &run, bench.host);
    return store_end(bench.store, error);
}

// An empty file may become the database, unless it turns out to be one of the inputs.
static bool would_fill_a_file(void) {
    struct stat status;
    return stat(store_options_path(), &status) == 0 && status.st_size == 0;
}

static bool place(GPtrArray *workloads, GError **error) {
    BenchConfig *config = &bench.config;
    const HostRecord *host = bench.host;
    config->shard = host ? host->shard : MAX(config->shard, 1);
    config->shards = host ? resumed->shards : MAX(config->shards, 1);
    config->seed = host ? host->seed : config->seed;
    if ((config->trials && !placement_choose_cpu(&config->cpu, host, config->shard, error)) ||
        (would_fill_a_file() && !bench_load(&bench, workloads, error)))
        return false;
    if (!config->trials)
        return host || start_shard(error);
    // A shard that began without counters goes on without, so that it stays as it describes itself.
    bool with_defaults = !host || !host->no_counters;
    return event_schedule_make(&bench.events, config->cpu, with_defaults, config->events, error) &&
           (host || start_shard(error));
}

// The run is stored before its workloads and engines load, so that even an early interruption can
// be resumed. One that cannot load is taken out again.
static bool load(GPtrArray *workloads, GError **error) {
    bool is_loaded = bench.content || bench_load(&bench, workloads, error);
    store_begin(bench.store, STORE_WRITE);
    if (is_loaded) {
        experiment_settle(bench.store, bench.host, bench.content);
        runs_add_note(bench.store, bench.host->run, given.note);
    } else if (!resumed) {
        runs_discard(bench.store, bench.host, false);
    }
    return store_end(bench.store, is_loaded ? error : NULL) && is_loaded;
}

static bool measure(GError **error) {
    if (!read_config(&bench.config, error))
        return false;
    g_autoptr(GPtrArray) workloads =
        workloads_open(bench.config.workloads, bench.config.timeout, error);
    if (!workloads || !place(workloads, error))
        return false;
    signal(SIGINT, on_interrupt);
    bool is_timed = bench.config.trials > 0;
    if (!load(workloads, error) || !bench_record(&bench, error) ||
        !bench_note_skipped(&bench, error) || (is_timed && !bench_note_event_gaps(&bench, error)))
        return false;
    EACH (BenchCase, which, bench.cases)
        terminal_warn_of(which->subject->module);
    g_autoptr(GError) cause = NULL;
    if (bench_check(&bench, &cause) && (!is_timed || bench_time(&bench, &cause)) &&
        bench_finish(&bench, &cause))
        return true;
    return FAIL(error, "%s; run %" PRId64 " is incomplete, and 'vmduel bench --resume' finishes it",
                cause->message, bench.host->run);
}

static ExitStatus present(GError **error) {
    Store *store = bench.store;
    const HostRecord *host = bench.host;
    const char *run = record_format("%" PRId64, host->run);
    store_begin(store, STORE_READ);
    g_autoptr(StoredRun) stored = stored_run_find(store, run, given.baseline);
    g_autoptr(json_t) document = html ? export_run(store, stored, DOCUMENT_FULL) : NULL;
    bool has_failure =
        store_integer(store, "SELECT 1 FROM cells WHERE run = ? AND shard = ? AND status != ?",
                      "iis", host->run, host->shard, CELL_OK);
    if (!store_end(store, error))
        return STATUS_FAILED;
    if (!html || !output_is_stdout(html))
        tables_print_run(stored);
    if (html && !report_write(html, document, error))
        return STATUS_FAILED;
    terminal_note("This is run %s in %s%s%s.", run, store_path(store),
                  html ? "; its report is " : "", html ? given.html : "");
    return has_failure || bench.has_refusal || caveats_unfair(stored)->len ? STATUS_FAILED
                                                                           : STATUS_DONE;
}

static ExitStatus run(char **operands, GError **error) {
    if (given.list)
        return list_workloads(operands, error) ? STATUS_DONE : STATUS_FAILED;
    // A dead worker and a limit on file sizes should be errors, not the end of this process.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (!read_experiment(operands, error) || (given.resume && !find_resumed(error)))
        return STATUS_FAILED;
    if (resumed && bench.host->finished)
        terminal_note("Nothing to resume: run %" PRId64 " has finished.", resumed->id);
    else if (!measure(error))
        return STATUS_FAILED;
    return present(error);
}

const Command bench_command = {
    .name = "bench",
    .operands = "[WORKLOAD|study|all|real|FILE.lua|PROG.vmc|PROG.wasm|PROG.c]...",
    .summary = "Measure workloads on several engines, and store the results.",
    .examples = "  vmduel bench --html report.html\n"
                "  vmduel bench study real\n"
                "  vmduel bench mine.c\n"
                "  vmduel bench prog.wasm --on r32,r32:direct:guard,wasm3,jsc\n"
                "  vmduel bench modules/*.wasm\n"
                "  vmduel bench all --quick --on r16,./mine.isa\n"
                "  vmduel bench maze --on r32,r32:goto,r32:direct:guard --note 'dispatch styles'\n"
                "  vmduel bench sort.vmc --input words.bin --events page-faults\n"
                "  vmduel bench --trials 3 --executions 10 --pause 5\n"
                "  vmduel bench --counts --quick --on r16,./mine.isa\n"
                "  vmduel bench --counts --on r32-lua --sweep registers=4,8,16,32\n"
                "  vmduel bench --resume\n",
    .options = options,
    .shared = SHARED_STORE | SHARED_ENGINES,
    .most_operands = ANY_NUMBER,
    .run = run,
};
