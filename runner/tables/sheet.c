#include "runner/tables/sheet.h"

#include "runner/cli/format.h"
#include "support/text.h"

#include <math.h>

// Takes `text`.
static char *one_line(char *text) {
    char *line = text_valid(text);
    g_free(text);
    for (char *byte = line; *byte; byte++)
        if (g_ascii_iscntrl(*byte))
            *byte = ' ';
    return line;
}

static void clear_cell(void *cell) {
    g_free(((SheetCell *)cell)->text);
}

static void free_sheet(Sheet *sheet) {
    g_free(sheet->caption);
    g_array_unref(sheet->alignments);
    g_array_unref(sheet->cells);
    g_ptr_array_unref(sheet->notes);
    g_free(sheet);
}

GPtrArray *sheets_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)free_sheet);
}

Sheet *sheets_add(GPtrArray *sheets, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Sheet *sheet = g_new(Sheet, 1);
    *sheet = (Sheet){.caption = one_line(g_strdup_vprintf(format, arguments)),
                     .alignments = g_array_new(FALSE, FALSE, sizeof(Alignment)),
                     .cells = g_array_new(FALSE, FALSE, sizeof(SheetCell)),
                     .notes = g_ptr_array_new_with_free_func(g_free)};
    va_end(arguments);
    g_array_set_clear_func(sheet->cells, clear_cell);
    g_ptr_array_add(sheets, sheet);
    return sheet;
}

void sheet_take(Sheet *sheet, Style style, char *text) {
    g_array_append_vals(sheet->cells, &(SheetCell){one_line(text), style}, 1);
}

void sheet_column(Sheet *sheet, Alignment alignment, const char *heading) {
    g_array_append_val(sheet->alignments, alignment);
    sheet_take(sheet, STYLE_BOLD, g_strdup(heading));
}

void sheet_cell(Sheet *sheet, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sheet_take(sheet, style, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void sheet_duration(Sheet *sheet, double nanoseconds) {
    g_autofree char *plain = isnan(nanoseconds) ? g_strdup("-") : format_duration(nanoseconds);
    GString *text = g_string_new(plain);
    g_string_replace(text, "us", "µs", 1);
    sheet_take(sheet, STYLE_PLAIN, g_string_free(text, FALSE));
}

void sheet_note(Sheet *sheet, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(sheet->notes, one_line(g_strdup_vprintf(format, arguments)));
    va_end(arguments);
}

unsigned sheet_row_count(const Sheet *sheet) {
    return sheet->alignments->len ? sheet->cells->len / sheet->alignments->len : 0;
}

const SheetCell *sheet_at(const Sheet *sheet, unsigned row, unsigned column) {
    return &g_array_index(sheet->cells, SheetCell, row * sheet->alignments->len + column);
}

static void print_sheet(const Sheet *sheet) {
    if (*sheet->caption) {
        terminal_print(stdout, STYLE_BOLD, "%s", sheet->caption);
        putchar('\n');
    }
    g_autoptr(Table) table = table_new();
    for (unsigned i = 0; i < sheet->cells->len; i++) {
        const SheetCell *cell = &g_array_index(sheet->cells, SheetCell, i);
        if (i < sheet->alignments->len)
            table_column(table, g_array_index(sheet->alignments, Alignment, i), cell->text);
        else
            table_cell(table, cell->style, "%s", cell->text);
    }
    table_print(table);
    for (unsigned i = 0; i < sheet->notes->len; i++)
        puts(sheet->notes->pdata[i]);
}

void sheets_print(const GPtrArray *sheets) {
    for (unsigned i = 0; i < sheets->len; i++) {
        if (i)
            putchar('\n');
        print_sheet(sheets->pdata[i]);
    }
}
