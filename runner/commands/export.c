// `vmduel export`: a run as JSON or CSV.
#include "runner/cli/store_options.h"
#include "runner/commands/commands.h"
#include "runner/results/csv.h"
#include "runner/results/document.h"

#include <stdio.h>

static struct {
    char *format, *baseline;
    gboolean samples, full;
} given;

static const GOptionEntry options[] = {
    {"format", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.format, "json (the default) or csv",
     "FORMAT"},
    {"baseline", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.baseline,
     "The engine that ratios are to (default: the run's)", "ENGINE"},
    {"samples", 0, 0, G_OPTION_ARG_NONE, &given.samples, "Give the time of every execution", NULL},
    {"full", 0, 0, G_OPTION_ARG_NONE, &given.full,
     "Give all that the report is drawn from, as JSON", NULL},
    {0},
};

static bool check_format(bool is_csv, GError **error) {
    if (given.format && !is_csv && !g_str_equal(given.format, "json"))
        return FAIL_USAGE(error, "--format takes json or csv, not '%s'", given.format);
    return !(is_csv && given.full) || FAIL_USAGE(error, "--full is for --format json");
}

static ExitStatus run(char **operands, GError **error) {
    bool is_csv = g_strcmp0(given.format, "csv") == 0;
    if (!check_format(is_csv, error))
        return STATUS_USAGE;
    DocumentForm form = given.full      ? DOCUMENT_FULL
                        : given.samples ? DOCUMENT_SAMPLES
                                        : DOCUMENT_PLAIN;
    g_autoptr(Store) store = store_open(store_options_path(), STORE_EXISTING, error);
    g_autoptr(json_t) document =
        store ? document_load(store, operands[0], given.baseline, form, error) : NULL;
    if (!document)
        return STATUS_FAILED;
    g_autofree char *text = is_csv ? csv_from_document(document, given.samples)
                                   : json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    printf("%s%s", text, is_csv ? "" : "\n");
    return STATUS_DONE;
}

const Command export_command = {
    .name = "export",
    .operands = "[RUN]",
    .summary = "Write a run, by default the latest, as JSON or CSV.",
    .examples = "  vmduel export --format json > results.json\n"
                "  vmduel export 3 --format csv --baseline r32\n"
                "  vmduel export --format csv --samples\n",
    .options = options,
    .shared = SHARED_STORE,
    .most_operands = 1,
    .run = run,
};
