#include "runner/cli/table.h"

enum { GUTTER = 2 };

static char *one_line(const char *text) {
    char *line = g_utf8_make_valid(text, -1);
    for (char *byte = line; *byte; byte++)
        if (g_ascii_iscntrl(*byte))
            *byte = ' ';
    return line;
}

static void clear_cell(void *cell) {
    g_free(((TableCell *)cell)->text);
}

Table *table_new(void) {
    Table *table = g_new0(Table, 1);
    table->alignments = g_array_new(FALSE, FALSE, sizeof(Alignment));
    table->cells = g_array_new(FALSE, FALSE, sizeof(TableCell));
    table->notes = g_ptr_array_new_with_free_func(g_free);
    g_array_set_clear_func(table->cells, clear_cell);
    return table;
}

Table *table_set_caption(Table *table, const char *caption) {
    table->caption = one_line(caption);
    return table;
}

void table_free(Table *table) {
    g_free(table->caption);
    g_array_unref(table->alignments);
    g_array_unref(table->cells);
    g_ptr_array_unref(table->notes);
    g_free(table);
}

void table_take(Table *table, Style style, char *text) {
    g_array_append_vals(table->cells, &(TableCell){one_line(text), style}, 1);
    g_free(text);
}

void table_column(Table *table, Alignment alignment, const char *heading) {
    g_array_append_val(table->alignments, alignment);
    table_take(table, STYLE_BOLD, g_strdup(heading));
}

void table_add_columns(Table *table, Alignment alignment, const char *const *headings) {
    for (; *headings; headings++)
        table_column(table, alignment, *headings);
}

void table_cell(Table *table, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    table_take(table, style, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void table_text(Table *table, const char *text) {
    table_take(table, STYLE_PLAIN, g_strdup(text ? text : "-"));
}

void table_add_note(Table *table, const char *sentence) {
    g_ptr_array_add(table->notes, one_line(sentence));
}

unsigned table_row_count(const Table *table) {
    return table->alignments->len ? table->cells->len / table->alignments->len : 0;
}

const TableCell *table_at(const Table *table, unsigned row, unsigned column) {
    return &g_array_index(table->cells, TableCell, row * table->alignments->len + column);
}

static int display_width(const char *text) {
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
    }
    return width;
}

static void print_cells(const Table *table) {
    const TableCell *cells = table_at(table, 0, 0);
    unsigned columns = table->alignments->len;
    g_autofree int *widths = g_new0(int, columns);
    bool has_headings = false;
    for (unsigned i = 0; i < table->cells->len; i++) {
        widths[i % columns] = MAX(widths[i % columns], display_width(cells[i].text));
        has_headings |= i < columns && *cells[i].text;
    }
    int owed = 0; // spaces wait for the next text, so that no line ends in them
    for (unsigned i = has_headings ? 0 : columns; i < table->cells->len; i++) {
        unsigned column = i % columns;
        int padding = widths[column] - display_width(cells[i].text);
        int before =
            g_array_index(table->alignments, Alignment, column) == ALIGN_RIGHT ? padding : 0;
        owed += before;
        if (*cells[i].text) {
            printf("%*s", owed, "");
            terminal_print(stdout, cells[i].style, "%s", cells[i].text);
            owed = 0;
        }
        owed += padding - before + GUTTER;
        if (column == columns - 1 || i == table->cells->len - 1) {
            putchar('\n');
            owed = 0;
        }
    }
}

void table_print(const Table *table) {
    if (table->caption) {
        terminal_print(stdout, STYLE_BOLD, "%s", table->caption);
        putchar('\n');
    }
    if (table->alignments->len)
        print_cells(table);
    for (unsigned i = 0; i < table->notes->len; i++)
        puts(table->notes->pdata[i]);
}
