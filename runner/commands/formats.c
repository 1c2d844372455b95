#include "runner/commands/formats.h"

#include "runner/export/export.h"
#include "runner/tables/tables.h"
#include "support/error.h"

#include <string.h>

static bool starts_with(GBytes *bytes, const char *prefix) {
    return g_bytes_get_size(bytes) >= strlen(prefix) &&
           memcmp(g_bytes_get_data(bytes, NULL), prefix, strlen(prefix)) == 0;
}

static bool is_our_json(GBytes *start) {
    return starts_with(start, "{\n  \"run\": {\n    \"id\": ") ||
           starts_with(start, "{\n  \"findings\": [\n");
}

static bool is_our_csv(GBytes *start) {
    return starts_with(start, CSV_START ",") || starts_with(start, CSV_START "\n") ||
           starts_with(start, "nodes,expression,");
}

static bool is_our_markdown(GBytes *start) {
    return starts_with(start, MARKDOWN_START);
}

static bool is_our_latex(GBytes *start) {
    return starts_with(start, LATEX_START);
}

static const struct {
    const char *name;
    OutputKind kind;
} formats[] = {
    [FORMAT_TEXT] = {"text", {0}},
    [FORMAT_JSON] = {"json", {"the results", "JSON", is_our_json}},
    [FORMAT_CSV] = {"csv", {"the results", "CSV", is_our_csv}},
    [FORMAT_MARKDOWN] = {"markdown", {"the tables", "Markdown", is_our_markdown}},
    [FORMAT_LATEX] = {"latex", {"the tables", "LaTeX", is_our_latex}},
};

bool format_parse(const char *text, const Format choices[FORMAT_CHOICES], Format *format,
                  GError **error) {
    for (size_t i = 0; i < FORMAT_CHOICES; i++) {
        *format = choices[i];
        if (!text || g_str_equal(text, formats[*format].name))
            return true;
    }
    return FAIL_USAGE(error, "--format takes %s, %s, %s or %s, not '%s'", formats[choices[0]].name,
                      formats[choices[1]].name, formats[choices[2]].name, formats[choices[3]].name,
                      text);
}

Output *format_claim(Format format, const char *path, GError **error) {
    return output_claim(path ? path : "-", &formats[format].kind, error);
}

char *format_json(json_t *document) {
    g_autofree char *json = json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    json_decref(document);
    return g_strconcat(json, "\n", NULL);
}

char *format_tables(Format format, const GPtrArray *tables) {
    return format == FORMAT_LATEX ? tables_to_latex(tables) : tables_to_markdown(tables);
}
