// What the commands that write results share: --format, and the file that -o names.
#pragma once

#include "runner/cli/output.h"

#include <jansson.h>

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV, FORMAT_MARKDOWN, FORMAT_LATEX } Format;

enum { FORMAT_CHOICES = 4 };

// Reads --format. Without it, the format is the first choice.
bool formats_parse(const char *text, const Format choices[FORMAT_CHOICES], Format *format,
                   GError **error);

// Standard output if `path` is NULL. FORMAT_TEXT is only ever printed, so it has no file to claim.
Output *formats_claim(Format format, const char *path, GError **error);

// The caller frees these texts. The first takes the document; the second is Markdown or LaTeX.
char *formats_json(json_t *document);
char *formats_tables(Format format, const GPtrArray *tables);

// The report, which `bench --html` writes too.
Output *report_claim(const char *path, GError **error);
bool report_write(const Output *output, const json_t *document, GError **error);
