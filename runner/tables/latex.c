// Tables as LaTeX floats, in a file that a paper can \input and that also compiles alone.
#include "runner/tables/tables.h"

#include <string.h>

// A float cannot break across pages, and LaTeX holds only so many floats back.
enum { MOST_ROWS = 36, MOST_FLOATS = 12, MOST_NOTE_BYTES = 900 };
enum { LONGEST_CELL = 120, LONGEST_CAPTION = 400 }; // in characters
enum { MICRO_SIGN = 0xb5 };

// \begin{document} makes \@nodocument do nothing, which tells the two uses apart.
static const char opening[] =
    LATEX_START " Compile this file, or \\input it with booktabs and graphicx loaded.\n"
                "\\expandafter\\ifx\\csname @nodocument\\endcsname\\relax\n"
                "  \\def\\vmduelend{}\n"
                "\\else\n"
                "  \\documentclass{article}\n"
                "  \\usepackage{booktabs,graphicx}\n"
                "  \\def\\vmduelend{\\end{document}}\n"
                "  \\begin{document}\n"
                "\\fi\n"
                "% A character that pdfLaTeX may lack shows there as its code point.\n"
                "\\providecommand{\\vmduelchar}[2]{\\ifdefined\\Umathcode#1\\else{[}U+#2{]}\\fi}\n"
                "% A table that is wider than the line is scaled down to it.\n"
                "\\providecommand{\\vmduelfit}[1]{%\n"
                "  \\sbox0{#1}\\ifdim\\wd0>\\linewidth\\resizebox{\\linewidth}{!}{\\usebox0}"
                "\\else\\usebox0\\fi}\n";

// LaTeX's default fonts have other glyphs in the places of several ASCII characters.
static const char *const ascii_commands[0x80] = {
    ['\\'] = "\\textbackslash{}", ['^'] = "\\textasciicircum{}",
    ['~'] = "\\textasciitilde{}", ['<'] = "\\textless{}",
    ['>'] = "\\textgreater{}",    ['|'] = "\\textbar{}",
    ['"'] = "\\texttt{\\char34}", ['`'] = "\\`{}"};

// An ASCII letter with one accent that the default fonts have.
static bool append_accented(GString *out, gunichar character) {
    static const struct {
        gunichar mark;
        char command;
    } accents[] = {{0x300, '`'}, {0x301, '\''}, {0x302, '^'}, {0x303, '~'},
                   {0x304, '='}, {0x306, 'u'},  {0x307, '.'}, {0x308, '"'},
                   {0x30a, 'r'}, {0x30b, 'H'},  {0x30c, 'v'}, {0x327, 'c'}};
    gunichar letter = 0;
    gunichar mark = 0;
    g_unichar_decompose(character, &letter, &mark);
    for (size_t i = 0; i < G_N_ELEMENTS(accents) && letter < 0x80; i++) {
        if (accents[i].mark == mark) {
            g_string_append_printf(out, "\\%c{%c}", accents[i].command, (char)letter);
            return true;
        }
    }
    return false;
}

static void append_ascii(GString *out, const char *text, const char *at) {
    bool would_join = at > text && at[-1] == *at && strchr("-',", *at);
    bool would_be_an_argument = at == text && strchr("[*(", *at); // of a preceding \\ or rule
    if (would_join || would_be_an_argument)
        g_string_append(out, "{}");
    if (ascii_commands[(unsigned char)*at])
        g_string_append(out, ascii_commands[(unsigned char)*at]);
    else
        g_string_append_printf(out, "%s%c", strchr("#$%&_{}", *at) ? "\\" : "", *at);
}

// A longer text is cut, as TeX cannot measure a line of more than some metres.
static void append_text(GString *out, const char *text, size_t longest) {
    const char *at = text;
    for (size_t count = 0; *at && count < longest; count++, at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character < 0x80)
            append_ascii(out, text, at);
        else if (character == MICRO_SIGN)
            g_string_append(out, "\\ensuremath{\\mu}");
        else if (!append_accented(out, character))
            g_string_append_printf(out, "\\vmduelchar{%.*s}{%04X}",
                                   (int)(g_utf8_next_char(at) - at), at, character);
    }
    if (*at)
        g_string_append(out, "\\dots{}");
}

static void append_row(GString *out, const Table *table, unsigned row) {
    if (row && row == table->total_row)
        g_string_append(out, "\\midrule\n");
    for (unsigned column = 0; column < table->alignments->len; column++) {
        g_string_append(out, column ? " & " : "");
        append_text(out, table_at(table, row, column)->text, LONGEST_CELL);
    }
    g_string_append(out, " \\\\\n");
}

static void append_notes(GString *out, const Table *table) {
    g_string_append(out, "\\par\\smallskip{\\footnotesize\\raggedright\n");
    EACH (char, note, table->notes) {
        append_text(out, note, SIZE_MAX);
        g_string_append(out, "\\par\n");
    }
    g_string_append(out, "}\n");
}

static void begin_float(GString *out, const Table *table, unsigned first_row) {
    g_string_append(out, "\n\\begin{table}[htbp]\n\\centering\\small\n\\caption{");
    append_text(out, table->caption, LONGEST_CAPTION);
    g_string_append_printf(out, "%s}\n\\smallskip\n\\vmduelfit{\\begin{tabular}{@{}",
                           first_row > 1 ? " (continued)" : "");
    for (unsigned column = 0; column < table->alignments->len; column++)
        g_string_append_c(
            out, g_array_index(table->alignments, Alignment, column) == ALIGN_RIGHT ? 'r' : 'l');
    g_string_append(out, "@{}}\n\\toprule\n");
    append_row(out, table, 0);
    g_string_append(out, "\\midrule\n");
    for (unsigned row = first_row; row < MIN(first_row + MOST_ROWS, table_row_count(table)); row++)
        append_row(out, table, row);
    g_string_append(out, "\\bottomrule\n\\end{tabular}}\n");
}

// Notes go under the last rows, unless they are too long for a float and must go in the text.
static void append_table(GString *out, const Table *table, unsigned *floats) {
    unsigned rows = table_row_count(table);
    size_t note_bytes = strlen(prose_join(table->notes, ""));
    bool has_notes_within = rows > 1 && table->notes->len && note_bytes <= MOST_NOTE_BYTES;
    for (unsigned first_row = 1; first_row < rows; first_row += MOST_ROWS) {
        begin_float(out, table, first_row);
        if (has_notes_within && first_row + MOST_ROWS >= rows)
            append_notes(out, table);
        g_string_append(out, "\\end{table}\n");
        if (++*floats % MOST_FLOATS == 0)
            g_string_append(out, "\\clearpage\n");
    }
    if (has_notes_within || !table->notes->len)
        return;
    if (table->caption) {
        g_string_append(out, "\n\\medskip\\noindent\\textbf{");
        append_text(out, table->caption, LONGEST_CAPTION);
        g_string_append(out, "}\\nopagebreak\n");
    }
    append_notes(out, table);
}

char *tables_to_latex(const GPtrArray *tables) {
    GString *out = g_string_new(opening);
    unsigned floats = 0;
    EACH (Table, table, tables)
        append_table(out, table, &floats);
    g_string_append(out, "\n\\vmduelend\n");
    return g_string_free(out, FALSE);
}
