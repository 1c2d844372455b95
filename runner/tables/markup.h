// Sheets as Markdown or LaTeX, in which no text is ever taken for markup. docs/tables.md has more.
#pragma once

#include "runner/tables/sheet.h"

// How each result begins, by which an earlier one is known.
#define MARKDOWN_START "<!-- Tables from vmduel. -->\n"
#define LATEX_START "% Tables from vmduel."

// The caller frees the results.
char *sheets_to_markdown(const GPtrArray *sheets);
char *sheets_to_latex(const GPtrArray *sheets);
