// `vmduel report`: a stored run as one HTML file.
#include "dashboards/report.h"
#include "runner/cli/terminal.h"
#include "runner/commands/commands.h"
#include "runner/commands/formats.h"
#include "runner/export/export.h"

static char *output_path, *baseline;

static const GOptionEntry options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&output_path,
     "Write this file, or - for standard output (default: report.html)", "FILE"},
    TEXT_OPTION("baseline", baseline,
                "Open with this engine as the baseline (default: the run's own)", "ENGINE"),
    {0},
};

Output *report_claim(const char *path, GError **error) {
    static const OutputKind kind = {"the report", "HTML", .recognise = report_is_page};
    return report_check_built(error) ? output_claim(path, &kind, error) : NULL;
}

bool report_write(const Output *output, const json_t *document, GError **error) {
    g_autofree char *page = report_render(document, error);
    return page && output_write(output, page, error);
}

static ExitStatus run(char **operands, GError **error) {
    const char *path = output_path ? output_path : "report.html";
    g_autoptr(Output) output = report_claim(path, error);
    g_autoptr(Store) store =
        output ? store_open(store_options_path(), STORE_EXISTING, error) : NULL;
    if (!store)
        return STATUS_FAILED;
    store_begin(store, STORE_READ);
    g_autoptr(StoredRun) stored = stored_run_find(store, operands[0], baseline);
    g_autoptr(json_t) document = export_run(store, stored, DOCUMENT_FULL);
    if (!store_end(store, error) || !report_write(output, document, error))
        return STATUS_FAILED;
    if (!output_is_stdout(output))
        terminal_note("wrote %s", path);
    return STATUS_DONE;
}

const Command report_command = {
    .name = "report",
    .operands = "[RUN]",
    .summary = "Write a run as one HTML file that works offline.",
    .examples = "  vmduel report -o report.html\n"
                "  vmduel report 3 --baseline r32 -o third.html\n",
    .options = options,
    .shared = SHARED_STORE,
    .most_operands = 1,
    .run = run,
};
