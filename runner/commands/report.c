// `vmduel report`: a stored run as one HTML file.
#include "dashboards/report.h"
#include "runner/cli/store_options.h"
#include "runner/cli/terminal.h"
#include "runner/commands/commands.h"
#include "runner/results/document.h"

static char *output, *baseline;

static const GOptionEntry options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&output,
     "Write this file (default: report.html)", "FILE"},
    {"baseline", 0, 0, G_OPTION_ARG_FILENAME, (void *)&baseline,
     "Open with this engine as the baseline (default: the run's own)", "ENGINE"},
    {0},
};

static ExitStatus run(char **operands, GError **error) {
    const char *path = output ? output : "report.html";
    if (g_str_equal(path, "-")) {
        (void)FAIL_USAGE(error,
                         "a report goes to a file, not to standard output: name one with -o");
        return STATUS_USAGE;
    }
    g_autoptr(Store) store = store_open(store_options_path(), STORE_EXISTING, error);
    g_autoptr(json_t) document =
        store ? document_load(store, operands[0], baseline, DOCUMENT_FULL, error) : NULL;
    if (!document || !report_write(document, path, error))
        return STATUS_FAILED;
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
