#include "runner/cli/table.h"

typedef struct {
    char *text;
    Style style;
    int width;
} TableCell;

typedef struct {
    Alignment alignment;
    int width;
} TableColumn;

struct Table {
    GArray *columns;
    GArray *cells; // the headings first
    bool has_headings;
};

static void clear_cell(void *cell) {
    g_free(((TableCell *)cell)->text);
}

Table *table_new(void) {
    Table *table = g_new0(Table, 1);
    table->columns = g_array_new(FALSE, FALSE, sizeof(TableColumn));
    table->cells = g_array_new(FALSE, FALSE, sizeof(TableCell));
    g_array_set_clear_func(table->cells, clear_cell);
    return table;
}

void table_free(Table *table) {
    g_array_unref(table->columns);
    g_array_unref(table->cells);
    g_free(table);
}

static int display_width(const char *text) {
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
    }
    return width;
}

void table_take(Table *table, Style style, char *text) {
    TableCell cell = {.text = g_utf8_make_valid(text, -1), .style = style};
    g_free(text);
    for (char *byte = cell.text; *byte; byte++)
        if (g_ascii_iscntrl(*byte))
            *byte = ' ';
    cell.width = display_width(cell.text);
    TableColumn *column =
        &g_array_index(table->columns, TableColumn, table->cells->len % table->columns->len);
    column->width = MAX(column->width, cell.width);
    g_array_append_val(table->cells, cell);
}

void table_column(Table *table, Alignment alignment, const char *heading) {
    TableColumn column = {.alignment = alignment};
    g_array_append_val(table->columns, column);
    table->has_headings |= *heading != '\0';
    table_take(table, STYLE_BOLD, g_strdup(heading));
}

void table_cell(Table *table, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    table_take(table, style, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void table_print(const Table *table) {
    unsigned columns = table->columns->len;
    int owed = 0; // spaces wait for the next text, so that no line ends in them
    for (unsigned i = table->has_headings ? 0 : columns; i < table->cells->len; i++) {
        const TableCell *cell = &g_array_index(table->cells, TableCell, i);
        const TableColumn *column = &g_array_index(table->columns, TableColumn, i % columns);
        int padding = column->width - cell->width;
        int before = column->alignment == ALIGN_RIGHT ? padding : 0;
        owed += before;
        if (*cell->text) {
            printf("%*s", owed, "");
            terminal_print(stdout, cell->style, "%s", cell->text);
            owed = 0;
        }
        owed += padding - before + 2;
        if (i % columns == columns - 1 || i == table->cells->len - 1) {
            putchar('\n');
            owed = 0;
        }
    }
}
