// Sheets as GitHub's Markdown.
#include "runner/tables/markup.h"

#include <string.h>

// Brackets stay bare, so that intervals can be read in the source. It is what follows them that
// would make a link.
static bool needs_escape(const char *text, const char *at) {
    bool follows_bracket = at > text && at[-1] == ']';
    bool ends_numbering =
        at > text && at == text + strspn(text, G_CSET_DIGITS) && (at[1] == ' ' || !at[1]);
    return strchr("\\`*_<>|&#~$", *at) || (follows_bracket && strchr("([:", *at)) ||
           (ends_numbering && strchr(".)", *at)) ||
           (at == text && (*at == '[' || (strchr("+-", *at) && at[1] == ' ')));
}

static void append_text(GString *out, const char *text) {
    for (const char *at = text; *at; at++) {
        if (needs_escape(text, at))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
}

static void append_row(GString *out, const Sheet *sheet, unsigned row) {
    for (unsigned column = 0; column < sheet->alignments->len; column++) {
        const char *text = sheet_at(sheet, row, column)->text;
        const char *emphasis = row && row == sheet->total_row && !column ? "**" : "";
        g_string_append_printf(out, "| %s", emphasis);
        append_text(out, text);
        g_string_append_printf(out, "%s ", emphasis);
    }
    g_string_append(out, "|\n");
}

static void append_table(GString *out, const Sheet *sheet) {
    g_string_append_c(out, '\n');
    append_row(out, sheet, 0);
    for (unsigned column = 0; column < sheet->alignments->len; column++)
        g_string_append(out, g_array_index(sheet->alignments, Alignment, column) == ALIGN_RIGHT
                                 ? "|--:"
                                 : "|:--");
    g_string_append(out, "|\n");
    for (unsigned row = 1; row < sheet_row_count(sheet); row++)
        append_row(out, sheet, row);
}

char *sheets_to_markdown(const GPtrArray *sheets) {
    GString *out = g_string_new(MARKDOWN_START);
    for (unsigned i = 0; i < sheets->len; i++) {
        const Sheet *sheet = sheets->pdata[i];
        if (*sheet->caption) {
            g_string_append(out, "\n### ");
            append_text(out, sheet->caption);
            g_string_append_c(out, '\n');
        }
        if (sheet_row_count(sheet))
            append_table(out, sheet);
        for (unsigned j = 0; j < sheet->notes->len; j++) {
            g_string_append(out, j ? "- " : "\n- ");
            append_text(out, sheet->notes->pdata[j]);
            g_string_append_c(out, '\n');
        }
    }
    return g_string_free(out, FALSE);
}
