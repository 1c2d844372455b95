// A comparison of two runs in words. Each list is a new array of sentences, made from the cells
// and means of a document of changes.h.
#pragma once

#include "runner/fields.h"

// What moved, and what did not.
json_t *findings_moved(const json_t *changes);

// What was not compared, and why.
json_t *findings_gaps(const json_t *changes);

// "code size" for "code_bytes".
const char *findings_metric_noun(const char *key);

// A ratio as "+12.5%", with the digits that keep a small change from reading as none. The caller
// frees it.
char *findings_percent(const json_t *ratio);

// "maze/large on r32". The caller frees it.
char *findings_name_cell(const json_t *cell);

// Names `some` of the cells in few words: an engine or a case stands for all of its cells. The
// caller frees the result.
char *findings_name_cells(const json_t *cells, const json_t *some);
