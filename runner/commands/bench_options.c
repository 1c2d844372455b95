#include "runner/commands/bench_options.h"

#include "runner/bench/matrix.h"
#include "runner/cli/command.h"
#include "runner/cli/engine_options.h"
#include "runner/cli/format.h"
#include "vms/engine/defaults.h"

#include <sched.h>

enum { DEFAULT_TRIALS = 12, QUICK_TRIALS = 4 };
enum { MOST_TRIALS = 10000, MOST_SHARDS = 10000, DAY_SECONDS = 86400 };

BenchOptions bench_given;

#define TEXT_OPTION(name, field, description, value)                                               \
    {name, 0, 0, G_OPTION_ARG_FILENAME, (void *)&bench_given.field, description, value}
#define FLAG_OPTION(name, field, description)                                                      \
    {name, 0, 0, G_OPTION_ARG_NONE, &bench_given.field, description, NULL}

enum { EXPERIMENT_OPTIONS = 9 }; // they come first

const GOptionEntry bench_options[] = {
    TEXT_OPTION("on", engines, "The engines (default: the study's four machines)", "A,B,..."),
    TEXT_OPTION("baseline", baseline, "The engine that ratios are to (default: the first)",
                "ENGINE"),
    FLAG_OPTION("quick", quick, "Small cases and few trials"),
    TEXT_OPTION("trials", trials, "Fresh processes for each cell (default: 12; quick: 4)", "N"),
    TEXT_OPTION("executions", executions, "Timed executions in a trial (default: 0.1 s worth)",
                "N"),
    TEXT_OPTION("pause", pause, "Seconds to rest between trials (default: 0)", "S"),
    TEXT_OPTION("timeout", timeout, "Seconds allowed for one execution or Lua call (default: 60)",
                "S"),
    TEXT_OPTION("input", input, "The input for a bare PROG.vmc", "FILE"),
    TEXT_OPTION("events", events, "perf events to count, beside the default ones", "A,B,..."),

    TEXT_OPTION("cpu", cpu, "The CPU to pin to (default: an idle performance core)", "N"),
    TEXT_OPTION("seed", seed, "The seed of the layouts and the order (default: random)", "N"),
    TEXT_OPTION("shard", shard, "Take only part I of N, from 1; 'vmduel merge' joins them", "I/N"),
    TEXT_OPTION("note", note, "A note to store with the run", "TEXT"),
    TEXT_OPTION("html", html, "Write the report too", "FILE"),
    FLAG_OPTION("resume", resume, "Finish the latest interrupted run"),
    FLAG_OPTION("list", list, "Describe the workloads, and measure nothing"),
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

static bool plan_engines(Plan *plan, GError **error) {
    g_autofree char *list =
        bench_given.engines ? g_strdup(bench_given.engines) : defaults_get("bench");
    plan->engines = g_strsplit(list, ",", -1);
    for (char **name = plan->engines; *name; name++)
        g_strstrip(*name);
    if (!*list || g_strv_contains((const char *const *)plan->engines, ""))
        return FAIL_USAGE(error, "--on takes engines separated by commas, not '%s'", list);
    return matrix_check_baseline(plan, bench_given.baseline, error);
}

bool bench_options_plan(char **operands, Plan *plan, GError **error) {
    const BenchOptions *given = &bench_given;
    plan->workloads = (const char *const *)operands;
    plan->input = given->input;
    plan->events = given->events;
    plan->quick = given->quick;
    plan->trials = given->quick ? QUICK_TRIALS : DEFAULT_TRIALS;
    plan->timeout = WORKLOAD_DEFAULT_TIMEOUT;
    plan->seed = g_random_int();
    unsigned cpu = 0;
    bool is_valid =
        parse_count("--trials", given->trials, 1, MOST_TRIALS, &plan->trials, error) &&
        parse_count("--executions", given->executions, 1, MOST_TRIALS, &plan->executions, error) &&
        parse_decimal("--pause", given->pause, 0, DAY_SECONDS, &plan->pause, error) &&
        parse_decimal("--timeout", given->timeout, 0.001, DAY_SECONDS, &plan->timeout, error) &&
        parse_count("--seed", given->seed, 0, UINT32_MAX, &plan->seed, error) &&
        parse_count("--cpu", given->cpu, 0, G_MAXINT, &cpu, error) && plan_engines(plan, error);
    plan->cpu = given->cpu ? (int)cpu : -1;
    plan->settings = is_valid ? engine_options_settings(error) : NULL;
    return plan->settings != NULL;
}

json_t *bench_options_settings(const Plan *plan) {
    const EngineSettings *settings = plan->settings;
    return json_pack("{si so sf sf sb so so so so so}", "trials", plan->trials, "executions",
                     plan->executions ? json_integer(plan->executions) : json_null(), "pause",
                     plan->pause, "timeout", plan->timeout, "quick", plan->quick, "events",
                     plan->events ? json_pack("[o]", value_text(plan->events)) : json_array(),
                     "training", value_texts(engine_options_training()), "jit_above_cost",
                     value_number(settings->jit_above_cost), "jit_inline_above_cost",
                     value_number(settings->jit_inline_above_cost), "jit_optimize_above_cost",
                     value_number(settings->jit_optimize_above_cost));
}
