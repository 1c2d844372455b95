#include "runner/tables/figures.h"

#include "runner/cli/format.h"

#include <math.h>

Table *tables_append(GPtrArray *tables, Table *table) {
    g_ptr_array_add(tables, table);
    return table;
}

void tables_print(const GPtrArray *tables) {
    EACH (Table, table, tables) {
        if (table_index)
            putchar('\n');
        table_print(table);
    }
}

void add_names(Table *table, CellName name) {
    table_text(table, name.case_label);
    table_text(table, name.engine);
}

void add_count(Table *table, double count) {
    table_take(table, STYLE_PLAIN, isnan(count) ? g_strdup("-") : format_count(llround(count)));
}

void add_duration(Table *table, double nanoseconds) {
    g_autofree char *plain = format_duration(nanoseconds);
    GString *text = g_string_new(plain);
    g_string_replace(text, "us", "µs", 1);
    table_take(table, STYLE_PLAIN, g_string_free(text, FALSE));
}

// The baseline's interval against itself says nothing.
void add_ratio(Table *table, Style style, Ratio ratio) {
    if (ratio.verdict == VERDICT_BASELINE)
        ratio.interval.low = NAN;
    table_take(table, style, format_ratio(ratio.interval, ratio.coverage));
}

void add_mean(Table *table, Ratio mean) {
    if (mean.gap)
        table_cell(table, STYLE_DIM, "%s", mean.gap);
    else
        add_ratio(table, mean.is_partial ? STYLE_WARNING : STYLE_PLAIN, mean);
}

void add_notes(Table *table, const GPtrArray *sentences) {
    EACH (char, sentence, sentences)
        table_add_note(table, sentence);
}

Style verdict_style(Verdict verdict) {
    return verdict == VERDICT_FASTER   ? STYLE_GOOD
           : verdict == VERDICT_SLOWER ? STYLE_WARNING
                                       : STYLE_DIM;
}

const char *describe_noise_floor(const StoredRun *run) {
    return record_format(
        "Noise floor: %s against itself differs by %.1f%%, and at worst by %.1f%%.",
        run->noise.engine, 100 * run->noise.typical, 100 * run->noise.worst);
}

const char *describe_groups(const StoredRun *run) {
    return run->covers ? record_format(" over %s", run->covers) : "";
}
