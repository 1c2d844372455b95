// Aligned columns of text, printed to stdout.
#pragma once

#include "runner/cli/terminal.h"

typedef struct Table Table;

Table *table_new(void);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

typedef enum { ALIGN_LEFT, ALIGN_RIGHT } Alignment;

// Add every column before the first cell. If all headings are empty, their row is left out.
void table_column(Table *table, Alignment alignment, const char *heading);

// Cells fill the rows from left to right. Control characters show as spaces.
void table_cell(Table *table, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
// The same for text that the table then frees, such as a result of format.h.
void table_take(Table *table, Style style, char *text);

void table_print(const Table *table);
