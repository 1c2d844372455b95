// What this folder's tables share: the cells that hold figures. A NaN shows as a dash.
#pragma once

#include "runner/tables/tables.h"

Table *tables_append(GPtrArray *tables, Table *table);

// These take a format and its arguments.
#define table_captioned(...) table_set_caption(table_new(), record_format(__VA_ARGS__))
#define tables_add(tables, ...) tables_append(tables, table_captioned(__VA_ARGS__))
#define table_note(table, ...) table_add_note(table, record_format(__VA_ARGS__))

void add_names(Table *table, CellName name);
void add_count(Table *table, double count);
void add_duration(Table *table, double nanoseconds); // with the sign µ, not a u
void add_ratio(Table *table, Style style, Ratio ratio);
void add_mean(Table *table, Ratio mean); // or the reason why there is none
void add_notes(Table *table, const GPtrArray *sentences);

Style verdict_style(Verdict verdict);
const char *describe_noise_floor(const StoredRun *run); // which must be known
const char *describe_groups(const StoredRun *run);      // " over the real programs", or ""
