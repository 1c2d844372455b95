// The columns of a profile, which listings and totals share.
#include "runner/explain/explanation.h"

#include "runner/cli/format.h"

void figures_add_columns(Table *table, const Explanation *explanation, bool all) {
    if (!explanation->profile)
        return;
    table_column(table, ALIGN_RIGHT, "executions");
    if (all && explanation->steps_differ)
        table_column(table, ALIGN_RIGHT, "steps");
    if (all) {
        table_column(table, ALIGN_RIGHT, "ittage model");
        table_column(table, ALIGN_RIGHT, "btb model");
    }
    table_column(table, ALIGN_RIGHT, "time");
}

static char *format_share(uint64_t part, uint64_t whole) {
    return whole ? g_strdup_printf("%.1f%%", 100.0 * (double)part / (double)whole) : g_strdup("-");
}

static void add_count(Table *table, bool is_blank, uint64_t count) {
    table_take(table, count ? STYLE_PLAIN : STYLE_DIM,
               is_blank ? g_strdup("") : format_count(count));
}

void figures_add_cells(Table *table, const Explanation *explanation, const ProfileEntry *entry,
                       bool all) {
    if (!explanation->profile)
        return;
    ProfileEntry shown = entry ? *entry : (ProfileEntry){0};
    add_count(table, !entry, shown.executions);
    if (all && explanation->steps_differ)
        add_count(table, !entry, shown.dispatches);
    if (all) {
        add_count(table, !entry, shown.misses[MODEL_ITTAGE]);
        add_count(table, !entry, shown.misses[MODEL_BTB]);
    }
    bool is_hot = shown.samples * 20 > explanation->samples;
    table_take(table,
               is_hot          ? STYLE_WARNING
               : shown.samples ? STYLE_PLAIN
                               : STYLE_DIM,
               entry ? format_share(shown.samples, explanation->samples) : g_strdup(""));
}
