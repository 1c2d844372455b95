#include "runner/commands/bench_options.h"

#include "runner/cli/command.h"
#include "runner/cli/engine_options.h"
#include "runner/cli/format.h"
#include "support/suggest.h"
#include "vms/engine/defaults.h"
#include "vms/engine/label.h"

enum { DEFAULT_TRIALS = 12, QUICK_TRIALS = 4 };
enum { MOST_TRIALS = 10000, MOST_SHARDS = 10000, DAY_SECONDS = 86400 };

BenchOptions bench_given;

enum { EXPERIMENT_OPTIONS = 9 }; // they come first

const GOptionEntry bench_options[] = {
    TEXT_OPTION("on", bench_given.engines, "The engines (default: the study's four machines)",
                "A,B,..."),
    TEXT_OPTION("baseline", bench_given.baseline,
                "The engine that ratios are to (default: the first)", "ENGINE"),
    FLAG_OPTION("quick", bench_given.quick, "Small cases and few trials"),
    TEXT_OPTION("trials", bench_given.trials,
                "Fresh processes for each cell (default: 12; quick: 4)", "N"),
    TEXT_OPTION("executions", bench_given.executions,
                "Timed executions in a trial (default: 0.1 s worth)", "N"),
    TEXT_OPTION("pause", bench_given.pause, "Seconds to rest between trials (default: 0)", "S"),
    TEXT_OPTION("timeout", bench_given.timeout,
                "Seconds allowed for one execution or Lua call (default: 60)", "S"),
    TEXT_OPTION("input", bench_given.input, "The input for a bare PROG.vmc", "FILE"),
    TEXT_OPTION("events", bench_given.events, "perf events to count, beside the default ones",
                "A,B,..."),

    TEXT_OPTION("cpu", bench_given.cpu, "The CPU to pin to (default: an idle performance core)",
                "N"),
    TEXT_OPTION("seed", bench_given.seed, "The seed of the layouts and the order (default: random)",
                "N"),
    TEXT_OPTION("shard", bench_given.shard,
                "Take only part I of N, from 1; 'vmduel merge' joins them", "I/N"),
    TEXT_OPTION("note", bench_given.note, "A note to store with the run", "TEXT"),
    TEXT_OPTION("html", bench_given.html, "Write the report too", "FILE"),
    FLAG_OPTION("resume", bench_given.resume, "Finish the latest interrupted run"),
    FLAG_OPTION("list", bench_given.list, "Describe the workloads, and measure nothing"),
    {0},
};

json_t *bench_options_arguments(char **operands) {
    json_t *words = json_pack("[s]", "bench");
    for (; *operands; operands++) {
        g_autofree char *word = g_strconcat(**operands == '-' ? "./" : "", *operands, NULL);
        command_write_word(word, words);
    }
    command_write_options(bench_options, EXPERIMENT_OPTIONS, words);
    command_write_options(engine_options, SIZE_MAX, words);
    return words;
}

bool bench_options_shard(unsigned *shard, unsigned *shards, GError **error) {
    *shard = *shards = 0;
    if (!bench_given.shard)
        return true;
    g_auto(GStrv) parts = g_strsplit(bench_given.shard, "/", 2);
    return (g_strv_length(parts) == 2 && parse_count("", parts[1], 1, MOST_SHARDS, shards, NULL) &&
            parse_count("", parts[0], 1, *shards, shard, NULL)) ||
           FAIL_USAGE(error, "--shard takes I/N with I from 1 to N, such as 2/3, not '%s'",
                      bench_given.shard);
}

bool bench_options_engines(const char *list, const char *command, BenchConfig *config,
                           GError **error) {
    g_autofree char *names = list ? g_strdup(list) : defaults_get(command);
    config->engines = g_strsplit(names, ",", -1);
    for (char **name = config->engines; *name; name++)
        g_strstrip(*name);
    return (*names && !g_strv_contains((const char *const *)config->engines, "")) ||
           FAIL_USAGE(error, "--on takes engines separated by commas, not '%s'", names);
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

bool bench_options_read(char **operands, BenchConfig *config, GError **error) {
    const BenchOptions *given = &bench_given;
    config->workloads = (const char *const *)operands;
    config->input = given->input;
    config->events = given->events;
    config->quick = given->quick;
    config->trials = given->quick ? QUICK_TRIALS : DEFAULT_TRIALS;
    config->timeout = WORKLOAD_DEFAULT_TIMEOUT;
    config->seed = g_random_int();
    unsigned cpu = 0;
    bool is_valid =
        parse_count("--trials", given->trials, 1, MOST_TRIALS, &config->trials, error) &&
        parse_count("--executions", given->executions, 1, MOST_TRIALS, &config->executions,
                    error) &&
        parse_decimal("--pause", given->pause, 0, DAY_SECONDS, &config->pause, error) &&
        parse_decimal("--timeout", given->timeout, 0.001, DAY_SECONDS, &config->timeout, error) &&
        parse_count("--seed", given->seed, 0, UINT32_MAX, &config->seed, error) &&
        parse_count("--cpu", given->cpu, 0, G_MAXINT, &cpu, error) &&
        bench_options_engines(given->engines, "bench", config, error) &&
        check_baseline((const char *const *)config->engines, given->baseline, error);
    config->cpu = given->cpu ? (int)cpu : -1;
    config->settings = is_valid ? engine_options_settings(error) : NULL;
    return config->settings != NULL;
}

json_t *bench_options_settings(const BenchConfig *config) {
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
