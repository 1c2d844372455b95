// `vmduel compare`: what changed between two runs, in the set-up and in the results.
#include "runner/cli/format.h"
#include "runner/cli/store_options.h"
#include "runner/commands/commands.h"
#include "runner/commands/formats.h"
#include "runner/results/changes.h"
#include "runner/results/gate.h"
#include "runner/store/runs.h"
#include "runner/tables/comparison.h"

static struct {
    char *fail_above, *format, *output;
    char **metrics;
} given;

static const GOptionEntry options[] = {
    {"fail-above", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.fail_above,
     "Exit with 1 if a metric rose by more, or a cell failed or vanished", "PERCENT"},
    {"metrics", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&given.metrics,
     "Show and gate only these of code_bytes, steps and time", "A,B,..."},
    {"format", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.format,
     "text (the default), json, markdown or latex", "FORMAT"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&given.output,
     "Write this file, not standard output; it needs --format", "FILE"},
    {0},
};

static bool read_metrics(MetricSet *metrics, GError **error) {
    *metrics = given.metrics ? 0 : ALL_COMPARED;
    if (!given.metrics)
        return true;
    g_autofree char *list = g_strjoinv(",", given.metrics);
    g_auto(GStrv) names = g_strsplit(*list ? list : ",", ",", -1);
    for (char **name = names; *name; name++) {
        Metric metric = 0;
        while (metric < (Metric)COMPARED_METRICS &&
               !g_str_equal(g_strstrip(*name), metric_key(metric)))
            metric++;
        if (metric == (Metric)COMPARED_METRICS)
            return FAIL_USAGE(error, "--metrics takes code_bytes, steps and time, not '%s'", *name);
        *metrics |= 1U << metric;
    }
    return true;
}

static bool read_format(Format *format, GError **error) {
    static const Format choices[] = {FORMAT_TEXT, FORMAT_JSON, FORMAT_MARKDOWN, FORMAT_LATEX};
    return format_parse(given.format, choices, format, error) &&
           (*format != FORMAT_TEXT || !given.output ||
            FAIL_USAGE(error, "--output needs --format json, markdown or latex"));
}

static json_t *load_changes(char **operands, MetricSet metrics, GError **error) {
    g_autoptr(Store) store = store_open(store_options_path(), STORE_EXISTING, error);
    if (!store)
        return NULL;
    store_begin(store, STORE_READ);
    g_autoptr(StoredRun) before = stored_run_load(store, runs_find(store, operands[0]), LOAD_TIMES);
    g_autoptr(StoredRun) after = stored_run_load(store, runs_find(store, operands[1]), LOAD_TIMES);
    g_autoptr(Comparer) comparer = comparer_new(store, metrics);
    g_auto(RunPair) runs = run_pair_of(before, after);
    g_autoptr(json_t) changes = changes_between(comparer, &runs);
    return store_end(store, error) ? g_steal_pointer(&changes) : NULL;
}

static bool show(const Output *output, Format format, const json_t *changes, GError **error) {
    if (format == FORMAT_JSON)
        return format_write_json(output, changes, error);
    g_autoptr(GPtrArray) sheets = sheets_of_comparison(changes);
    if (format != FORMAT_TEXT)
        return format_write_sheets(output, format, sheets, error);
    sheets_print(sheets);
    return true;
}

static ExitStatus run(char **operands, GError **error) {
    double limit = 0;
    MetricSet metrics = 0;
    Format format = FORMAT_TEXT;
    if (!parse_decimal("--fail-above", given.fail_above, 0, 1e6, &limit, error) ||
        !read_metrics(&metrics, error) || !read_format(&format, error))
        return STATUS_USAGE;
    g_autoptr(Output) output = NULL;
    if (format != FORMAT_TEXT && !(output = format_claim(format, given.output, error)))
        return STATUS_FAILED;
    g_autoptr(json_t) changes = load_changes(operands, metrics, error);
    if (!changes || !show(output, format, changes, error))
        return STATUS_FAILED;
    g_autoptr(json_t) objections = given.fail_above ? gate_objections(changes, limit) : NULL;
    FOR_EACH (objection, objections)
        terminal_error("%s", json_string_value(objection));
    return json_array_size(objections) ? STATUS_FAILED : STATUS_DONE;
}

const Command compare_command = {
    .name = "compare",
    .operands = "RUN RUN",
    .summary = "Show what changed from one run to another.",
    .examples = "  vmduel compare 3 4\n"
                "  vmduel compare 1 latest --fail-above 5\n"
                "  vmduel compare 1 latest --fail-above 0 --metrics code_bytes,steps\n"
                "  vmduel compare 3 4 --format markdown\n",
    .options = options,
    .shared = SHARED_STORE,
    .fewest_operands = 2,
    .most_operands = 2,
    .run = run,
};
