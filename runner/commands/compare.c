// `vmduel compare`: what changed between two runs, in the set-up and in the results.
#include "runner/cli/format.h"
#include "runner/commands/commands.h"
#include "runner/commands/formats.h"
#include "runner/export/export.h"
#include "runner/store/runs.h"
#include "runner/tables/tables.h"

static struct {
    char *fail_above, *format, *output;
    char **metrics;
} given;

static const GOptionEntry options[] = {
    TEXT_OPTION("fail-above", given.fail_above,
                "Exit with 1 if a metric rose by more, or a cell failed or vanished", "PERCENT"),
    OPTION(FILENAME_ARRAY, "metrics", given.metrics,
           "Show and gate only these of code_bytes, steps and time", "A,B,..."),
    TEXT_OPTION("format", given.format, "text (the default), json, markdown or latex", "FORMAT"),
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&given.output,
     "Write this file, not standard output; it needs --format", "FILE"},
    {0},
};

static bool read_metrics(MetricSet *metrics, GError **error) {
    *metrics = given.metrics ? 0 : COMPARED_METRICS;
    if (!given.metrics)
        return true;
    g_autofree char *list = g_strjoinv(",", given.metrics);
    g_auto(GStrv) names = g_strsplit(*list ? list : ",", ",", -1);
    for (char **name = names; *name; name++) {
        MetricSet named = 0;
        EACH_METRIC (metric, COMPARED_METRICS)
            named |= g_str_equal(g_strstrip(*name), metric_table[metric].key) << metric;
        if (!named)
            return FAIL_USAGE(error, "--metrics takes code_bytes, steps and time, not '%s'", *name);
        *metrics |= named;
    }
    return true;
}

static bool read_format(Format *format, GError **error) {
    static const Format choices[] = {FORMAT_TEXT, FORMAT_JSON, FORMAT_MARKDOWN, FORMAT_LATEX};
    return formats_parse(given.format, choices, format, error) &&
           (*format != FORMAT_TEXT || !given.output ||
            FAIL_USAGE(error, "--output needs --format json, markdown or latex"));
}

static bool show(const Output *output, Format format, const Comparison *comparison,
                 GError **error) {
    const GPtrArray *tables = format == FORMAT_JSON ? NULL : tables_of_comparison(comparison);
    if (format == FORMAT_TEXT) {
        tables_print(tables);
        return true;
    }
    g_autofree char *text =
        tables ? formats_tables(format, tables) : formats_json(export_comparison(comparison));
    return output_write(output, text, error);
}

static ExitStatus run(char **operands, GError **error) {
    double limit = 0;
    MetricSet metrics = 0;
    Format format = FORMAT_TEXT;
    if (!parse_decimal("--fail-above", given.fail_above, 0, 1e6, &limit, error) ||
        !read_metrics(&metrics, error) || !read_format(&format, error))
        return STATUS_USAGE;
    g_autoptr(Output) output = NULL;
    if (format != FORMAT_TEXT && !(output = formats_claim(format, given.output, error)))
        return STATUS_FAILED;
    g_autoptr(Store) store = store_open(store_options_path(), STORE_EXISTING, error);
    if (!store)
        return STATUS_FAILED;
    store_begin(store, STORE_READ);
    g_autoptr(StoredRun) before = stored_run_load(store, runs_find(store, operands[0]), LOAD_TIMES);
    g_autoptr(StoredRun) after = stored_run_load(store, runs_find(store, operands[1]), LOAD_TIMES);
    if (!given.metrics && !before->rounds && !after->rounds)
        metrics &= ~(1U << METRIC_TIME);
    g_auto(IsaCache) isas = {.store = store};
    Comparison comparison = comparison_of(before, after, metrics, &isas);
    if (!store_end(store, error) || !show(output, format, &comparison, error))
        return STATUS_FAILED;
    if (!given.fail_above)
        return STATUS_DONE;
    const GPtrArray *objections = gate_objections(&comparison, limit);
    EACH (char, objection, objections)
        terminal_error("%s", objection);
    return objections->len ? STATUS_FAILED : STATUS_DONE;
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
