// `vmduel export`: a run as data, or as tables for a paper.
#include "runner/export/export.h"
#include "runner/commands/commands.h"
#include "runner/commands/formats.h"
#include "runner/tables/tables.h"

static struct {
    char *format, *baseline, *output;
    gboolean samples, full;
} given;

static const GOptionEntry options[] = {
    TEXT_OPTION("format", given.format, "json (the default), csv, markdown or latex", "FORMAT"),
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&given.output,
     "Write this file, not standard output", "FILE"},
    TEXT_OPTION("baseline", given.baseline, "The engine that ratios are to (default: the run's)",
                "ENGINE"),
    FLAG_OPTION("samples", given.samples, "Give the time of every execution"),
    FLAG_OPTION("full", given.full, "Give all that the report is drawn from, as JSON"),
    {0},
};

static bool read_format(Format *format, GError **error) {
    static const Format choices[] = {FORMAT_JSON, FORMAT_CSV, FORMAT_MARKDOWN, FORMAT_LATEX};
    if (!formats_parse(given.format, choices, format, error))
        return false;
    if (given.full && *format != FORMAT_JSON)
        return FAIL_USAGE(error, "--full is for --format json");
    return !given.samples || *format == FORMAT_JSON || *format == FORMAT_CSV ||
           FAIL_USAGE(error, "--samples is for --format json or csv");
}

static bool check_samples(const StoredRun *stored, GError **error) {
    return !given.samples || stored->rounds || !stored_run_is_bench(stored) ||
           FAIL(error, "the run was made with --counts, so it has no samples");
}

static char *render(Store *store, const StoredRun *stored, Format format) {
    DocumentForm form = given.full      ? DOCUMENT_FULL
                        : given.samples ? DOCUMENT_SAMPLES
                                        : DOCUMENT_PLAIN;
    if (format == FORMAT_JSON)
        return formats_json(export_run(store, stored, form));
    if (format == FORMAT_CSV)
        return export_csv(stored, given.samples);
    return formats_tables(format, tables_of_run(stored));
}

static ExitStatus run(char **operands, GError **error) {
    Format format = FORMAT_JSON;
    if (!read_format(&format, error))
        return STATUS_USAGE;
    g_autoptr(Output) output = formats_claim(format, given.output, error);
    g_autoptr(Store) store =
        output ? store_open(store_options_path(), STORE_EXISTING, error) : NULL;
    if (!store)
        return STATUS_FAILED;
    store_begin(store, STORE_READ);
    g_autoptr(StoredRun) stored = stored_run_find(store, operands[0], given.baseline);
    g_autofree char *text = render(store, stored, format);
    return store_end(store, error) && check_samples(stored, error) &&
                   output_write(output, text, error)
               ? STATUS_DONE
               : STATUS_FAILED;
}

const Command export_command = {
    .name = "export",
    .operands = "[RUN]",
    .summary = "Write a run, by default the latest, as JSON, CSV, Markdown or LaTeX.",
    .examples = "  vmduel export --format json > results.json\n"
                "  vmduel export 3 --format csv --baseline r32\n"
                "  vmduel export --format csv --samples\n"
                "  vmduel export --format latex -o results.tex\n",
    .options = options,
    .shared = SHARED_STORE,
    .most_operands = 1,
    .run = run,
};
