// Tables of plain text. They are printed in aligned columns here, and runner/tables also writes
// them as Markdown and LaTeX. In all of their text, control characters become spaces.
#pragma once

#include "runner/cli/terminal.h"

typedef enum { ALIGN_LEFT, ALIGN_RIGHT } Alignment;

typedef struct {
    char *text;
    Style style;
} TableCell;

// With no columns, a table is only its caption and its notes.
typedef struct {
    char *caption;      // may be NULL
    GArray *alignments; // of Alignment, one for each column
    GArray *cells;      // of TableCell, row by row; the headings are row 0
    GPtrArray *notes;   // the sentences that go under it
    unsigned total_row; // the row that markup sets apart from those above it, or 0
} Table;

Table *table_new(void);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

// Add every column before the first cell. If all headings are empty, their row is not printed.
void table_column(Table *table, Alignment alignment, const char *heading);
void table_add_columns(Table *table, Alignment alignment, const char *const *headings);
#define table_columns(table, alignment, ...)                                                       \
    table_add_columns(table, alignment, (const char *const[]){__VA_ARGS__, NULL})

// Cells fill the rows from left to right.
void table_cell(Table *table, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
// The same for text that the table then frees, such as a result of format.h.
void table_take(Table *table, Style style, char *text);
// Plain text, or a dash for NULL.
void table_text(Table *table, const char *text);

Table *table_set_caption(Table *table, const char *caption);
void table_add_note(Table *table, const char *sentence);

unsigned table_row_count(const Table *table);
const TableCell *table_at(const Table *table, unsigned row, unsigned column);

// To standard output.
void table_print(const Table *table);
