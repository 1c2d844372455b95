// Captioned tables of plain text, put together once and then written in any of three formats.
#pragma once

#include "runner/cli/table.h"

typedef struct {
    char *text; // on one line
    Style style;
} SheetCell;

// One table with the sentences that go under it. With no columns it is only the sentences.
typedef struct {
    char *caption;
    GArray *alignments; // of Alignment, one for each column
    GArray *cells;      // of SheetCell, row by row; the headings first
    GPtrArray *notes;
    unsigned total_row; // the row that a rule sets apart from those above it, or 0
} Sheet;

// An array of Sheet that frees them.
GPtrArray *sheets_new(void);
// The caption may be empty.
Sheet *sheets_add(GPtrArray *sheets, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Add every column before the first cell. Cells fill the rows from left to right.
void sheet_column(Sheet *sheet, Alignment alignment, const char *heading);
void sheet_cell(Sheet *sheet, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
// The same for text that the sheet then frees, such as a result of format.h.
void sheet_take(Sheet *sheet, Style style, char *text);
// A time in its best unit, or a dash for NaN.
void sheet_duration(Sheet *sheet, double nanoseconds);
void sheet_note(Sheet *sheet, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The headings are row 0.
unsigned sheet_row_count(const Sheet *sheet);
const SheetCell *sheet_at(const Sheet *sheet, unsigned row, unsigned column);

// To standard output, in aligned columns.
void sheets_print(const GPtrArray *sheets);
