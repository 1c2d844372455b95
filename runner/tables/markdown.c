// Tables as GitHub's Markdown.
#include "runner/tables/tables.h"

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

static void append_row(GString *out, const Table *table, unsigned row) {
    for (unsigned column = 0; column < table->alignments->len; column++) {
        const char *text = table_at(table, row, column)->text;
        const char *emphasis = row && row == table->total_row && !column ? "**" : "";
        g_string_append_printf(out, "| %s", emphasis);
        append_text(out, text);
        g_string_append_printf(out, "%s ", emphasis);
    }
    g_string_append(out, "|\n");
}

static void append_table(GString *out, const Table *table) {
    g_string_append_c(out, '\n');
    append_row(out, table, 0);
    for (unsigned column = 0; column < table->alignments->len; column++)
        g_string_append(out, g_array_index(table->alignments, Alignment, column) == ALIGN_RIGHT
                                 ? "|--:"
                                 : "|:--");
    g_string_append(out, "|\n");
    for (unsigned row = 1; row < table_row_count(table); row++)
        append_row(out, table, row);
}

char *tables_to_markdown(const GPtrArray *tables) {
    GString *out = g_string_new(MARKDOWN_START);
    EACH (Table, table, tables) {
        if (table->caption) {
            g_string_append(out, "\n### ");
            append_text(out, table->caption);
            g_string_append_c(out, '\n');
        }
        if (table_row_count(table))
            append_table(out, table);
        EACH (char, note, table->notes) {
            g_string_append(out, note_index ? "- " : "\n- ");
            append_text(out, note);
            g_string_append_c(out, '\n');
        }
    }
    return g_string_free(out, FALSE);
}
