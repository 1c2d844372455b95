// Results as tables for people to read. This folder only shows what runner/results and
// runner/compare have decided. Each GPtrArray is of Table, and belongs to a run.
#pragma once

#include "runner/cli/table.h"
#include "runner/compare/comparison.h"

// What `bench` ends with. The tables go to stdout, and the caveats to stderr.
void tables_print_run(const StoredRun *run);

// The tables for a paper that docs/tables.md describes.
GPtrArray *tables_of_run(const StoredRun *run);

GPtrArray *tables_of_comparison(const Comparison *comparison);

// To standard output, with a blank line between them.
void tables_print(const GPtrArray *tables);

// In these, no text is ever taken for markup. The caller frees the results.
char *tables_to_markdown(const GPtrArray *tables);
char *tables_to_latex(const GPtrArray *tables);

// How each of those begins, by which an earlier one is known.
#define MARKDOWN_START "<!-- Tables from vmduel. -->\n"
#define LATEX_START "% Tables from vmduel."
