// `vmduel export`: a run as data, or as tables for a paper.
#include "runner/cli/store_options.h"
#include "runner/commands/commands.h"
#include "runner/commands/formats.h"
#include "runner/results/csv.h"
#include "runner/results/document.h"
#include "runner/tables/run.h"

static struct {
    char *format, *baseline, *output;
    gboolean samples, full;
} given;

static const GOptionEntry options[] = {
    {"format", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.format,
     "json (the default), csv, markdown or latex", "FORMAT"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&given.output,
     "Write this file, not standard output", "FILE"},
    {"baseline", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.baseline,
     "The engine that ratios are to (default: the run's)", "ENGINE"},
    {"samples", 0, 0, G_OPTION_ARG_NONE, &given.samples, "Give the time of every execution", NULL},
    {"full", 0, 0, G_OPTION_ARG_NONE, &given.full,
     "Give all that the report is drawn from, as JSON", NULL},
    {0},
};

static bool is_tabular(Format format) {
    return format == FORMAT_MARKDOWN || format == FORMAT_LATEX;
}

static bool read_format(Format *format, GError **error) {
    static const Format choices[] = {FORMAT_JSON, FORMAT_CSV, FORMAT_MARKDOWN, FORMAT_LATEX};
    if (!format_parse(given.format, choices, format, error))
        return false;
    if (given.full && *format != FORMAT_JSON)
        return FAIL_USAGE(error, "--full is for --format json");
    return !(given.samples && is_tabular(*format)) ||
           FAIL_USAGE(error, "--samples is for --format json or csv");
}

static bool write_document(const Output *output, Format format, const json_t *document,
                           GError **error) {
    if (format == FORMAT_JSON)
        return format_write_json(output, document, error);
    if (format == FORMAT_CSV) {
        g_autofree char *text = csv_from_document(document, given.samples);
        return output_write(output, text, error);
    }
    g_autoptr(GPtrArray) sheets = sheets_of_run(document);
    return format_write_sheets(output, format, sheets, error);
}

static ExitStatus run(char **operands, GError **error) {
    Format format = FORMAT_JSON;
    if (!read_format(&format, error))
        return STATUS_USAGE;
    DocumentForm form = given.full || is_tabular(format) ? DOCUMENT_FULL
                        : given.samples                  ? DOCUMENT_SAMPLES
                                                         : DOCUMENT_PLAIN;
    g_autoptr(Output) output = format_claim(format, given.output, error);
    g_autoptr(Store) store =
        output ? store_open(store_options_path(), STORE_EXISTING, error) : NULL;
    g_autoptr(json_t) document =
        store ? document_load(store, operands[0], given.baseline, form, error) : NULL;
    return document && write_document(output, format, document, error) ? STATUS_DONE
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
