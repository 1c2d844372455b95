#include "runner/commands/formats.h"

#include "runner/export/export.h"
#include "runner/tables/tables.h"

#define RUN_START "{\n  \"run\": {\n    \"id\": "
#define COMPARISON_START "{\n  \"findings\": [\n"

static const struct {
    const char *name;
    OutputKind kind;
} formats[] = {
    [FORMAT_TEXT] = {"text", {0}},
    [FORMAT_JSON] = {"json", {"the results", "JSON", .starts = {RUN_START, COMPARISON_START}}},
    [FORMAT_CSV] = {"csv",
                    {"the results", "CSV",
                     .starts = {CSV_START ",", CSV_START "\n", "nodes,expression,"}}},
    [FORMAT_MARKDOWN] = {"markdown", {"the tables", "Markdown", .starts = {MARKDOWN_START}}},
    [FORMAT_LATEX] = {"latex", {"the tables", "LaTeX", .starts = {LATEX_START}}},
};

bool formats_parse(const char *text, const Format choices[FORMAT_CHOICES], Format *format,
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

Output *formats_claim(Format format, const char *path, GError **error) {
    return output_claim(path ? path : "-", &formats[format].kind, error);
}

char *formats_json(json_t *document) {
    g_autofree char *json = json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    json_decref(document);
    return g_strconcat(json, "\n", NULL);
}

char *formats_tables(Format format, const GPtrArray *tables) {
    return format == FORMAT_LATEX ? tables_to_latex(tables) : tables_to_markdown(tables);
}
