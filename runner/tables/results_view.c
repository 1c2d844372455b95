#include "runner/tables/results_view.h"

#include "runner/cli/format.h"
#include "runner/cli/table.h"

#include <math.h>

Style results_view_verdict_style(const json_t *ratio) {
    if (field_is(ratio, "verdict", "faster"))
        return STYLE_GOOD;
    return field_is(ratio, "verdict", "slower") ? STYLE_WARNING : STYLE_DIM;
}

static void print_table(const char *title, const Table *table) {
    terminal_print(stdout, STYLE_BOLD, "%s", title);
    putchar('\n');
    table_print(table);
    putchar('\n');
}

static Table *new_cell_table(void) {
    Table *table = table_new();
    table_column(table, ALIGN_LEFT, "workload");
    table_column(table, ALIGN_LEFT, "engine");
    return table;
}

static void add_names(Table *table, const json_t *result) {
    table_cell(table, STYLE_PLAIN, "%s/%s", field_text(result, "workload"),
               field_text(result, "case"));
    table_cell(table, STYLE_PLAIN, "%s", field_text(result, "engine"));
}

static void add_count(Table *table, const json_t *object, const char *key) {
    double count = field_number(object, key);
    table_take(table, STYLE_PLAIN, isnan(count) ? g_strdup("-") : format_count(llround(count)));
}

static void add_duration(Table *table, const json_t *object, const char *key) {
    double time = field_number(object, key);
    table_take(table, STYLE_PLAIN, isnan(time) ? g_strdup("-") : format_duration(time));
}

static void add_verdict(Table *table, const json_t *ratio) {
    const char *verdict = field_text(ratio, "verdict");
    table_cell(table, results_view_verdict_style(ratio), "%s", verdict ? verdict : "");
}

static void print_counts(const json_t *results) {
    static const char *const headings[] = {"code bytes",     "loaded",     "steps",
                                           "work",           "movement",   "control",
                                           "ittage (model)", "btb (model)"};
    static const char *const roles[] = {"work", "movement", "control"};
    g_autoptr(Table) table = new_cell_table();
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        table_column(table, ALIGN_RIGHT, headings[i]);
    bool has_rows = false;
    FOR_EACH (result, results) {
        double steps = field_number(result, "steps");
        if (isnan(steps))
            continue;
        has_rows = true;
        add_names(table, result);
        add_count(table, result, "code_bytes");
        add_count(table, result, "loaded_bytes");
        add_count(table, result, "steps");
        for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
            table_cell(table, STYLE_PLAIN, "%.0f%%",
                       100 * field_number(json_object_get(result, "steps_by_role"), roles[i]) /
                           steps);
        add_count(table, json_object_get(result, "modelled_misses"), "ittage");
        add_count(table, json_object_get(result, "modelled_misses"), "btb");
    }
    if (has_rows)
        print_table("Size, steps and modelled mispredictions of dispatches", table);
}

static void print_counters(const json_t *results) {
    g_autoptr(json_t) events = json_object();
    FOR_EACH (result, results)
        json_object_update_missing(events, json_object_get(result, "counters"));
    g_autoptr(Table) table = new_cell_table();
    const char *event = NULL;
    json_t *first = NULL;
    json_object_foreach (events, event, first)
        table_column(table, ALIGN_RIGHT, event);
    FOR_EACH (result, results) {
        add_names(table, result);
        json_object_foreach (events, event, first) {
            const json_t *counter = json_object_get(json_object_get(result, "counters"), event);
            if (counter && !field_is(counter, "unit", ""))
                table_cell(table, STYLE_PLAIN, "%.3f %s", field_number(counter, "value"),
                           field_text(counter, "unit"));
            else
                add_count(table, counter, "value");
        }
    }
    if (json_object_size(events))
        print_table("Measured by perf, for one execution", table);
}

static bool has_intervals(const json_t *run) {
    return field_integer(json_object_get(run, "settings"), "trials") > 1;
}

static void print_times(const json_t *run, const json_t *results) {
    g_autofree char *against = g_strconcat("against ", field_text(run, "baseline"),
                                           has_intervals(run) ? " [95%]" : "", NULL);
    g_autoptr(Table) table = new_cell_table();
    table_column(table, ALIGN_RIGHT, "compile");
    table_column(table, ALIGN_RIGHT, "time");
    table_column(table, ALIGN_LEFT, against);
    table_column(table, ALIGN_LEFT, "");
    FOR_EACH (result, results) {
        const json_t *ratio = json_object_get(result, "ratio");
        add_names(table, result);
        add_duration(table, result, "compile_ns");
        add_duration(table, result, "time_ns");
        table_take(table, STYLE_PLAIN, format_ratio(ratio));
        if (field_is(result, "status", "incomplete"))
            table_cell(table, STYLE_WARNING, "not run");
        else if (field_is(result, "status", "ok") && !json_is_object(ratio))
            table_cell(table, STYLE_DIM, "the baseline has no time");
        else if (field_is(result, "status", "ok"))
            add_verdict(table, ratio);
        else
            table_cell(table, STYLE_BAD, "FAILED: %.100s", field_text(result, "status"));
    }
    print_table("Time", table);
}

static bool has_metric(const json_t *summary, const char *key) {
    FOR_EACH (means, summary) {
        if (json_is_object(json_object_get(means, key)))
            return true;
    }
    return false;
}

static void add_mean(Table *table, const json_t *means, const char *key) {
    const char *gap = field_text(json_object_get(means, "missing"), key);
    const json_t *mean = json_object_get(means, key);
    if (gap)
        table_cell(table, STYLE_DIM, "%s", gap);
    else
        table_take(table,
                   json_is_true(json_object_get(mean, "partial")) ? STYLE_WARNING : STYLE_PLAIN,
                   format_ratio(mean));
}

static void print_means(const json_t *run, const json_t *summary) {
    const struct {
        const char *key, *heading;
    } columns[] = {
        {"code_bytes", "code size"},
        {"steps", "steps"},
        {"time", has_intervals(run) ? "time [95%]" : "time"},
        {"branch_misses", "misses (measured)"},
        {"ittage", "ittage (model)"},
        {"btb", "btb (model)"},
    };
    g_autoptr(Table) table = table_new();
    table_column(table, ALIGN_LEFT, "engine");
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        if (has_metric(summary, columns[i].key))
            table_column(table, ALIGN_LEFT, columns[i].heading);
    FOR_EACH (means, summary) {
        table_cell(table, STYLE_PLAIN, "%s", field_text(means, "engine"));
        for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
            if (has_metric(summary, columns[i].key))
                add_mean(table, means, columns[i].key);
    }
    g_autofree char *title =
        g_strdup_printf("Geometric means, %s = 1", field_text(run, "baseline"));
    print_table(title, table);
}

static void add_tally(Table *table, const json_t *mean, const char *key) {
    if (json_is_integer(json_object_get(mean, key)))
        table_cell(table, STYLE_PLAIN, "%d of %d", (int)field_integer(mean, key),
                   (int)field_integer(mean, "workloads"));
    else
        table_cell(table, STYLE_PLAIN, "-");
}

static void print_spread(const json_t *run, const json_t *summary) {
    static const char *const headings[] = {"engine", "these programs", "wins",
                                           "losses", "range",          "across workloads [95%]"};
    g_autoptr(Table) table = table_new();
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        table_column(table, ALIGN_LEFT, headings[i]);
    FOR_EACH (means, summary) {
        const json_t *time = json_object_get(means, "time");
        const json_t *across = json_object_get(time, "across");
        if (field_is(means, "engine", field_text(run, "baseline")))
            continue;
        table_cell(table, STYLE_PLAIN, "%s", field_text(means, "engine"));
        if (!json_is_object(time)) {
            add_mean(table, means, "time");
            for (size_t i = 2; i < G_N_ELEMENTS(headings); i++)
                table_cell(table, STYLE_PLAIN, "-");
            continue;
        }
        add_verdict(table, time);
        add_tally(table, time, "wins");
        add_tally(table, time, "losses");
        table_cell(table, STYLE_PLAIN, "%.3f to %.3f", field_number(time, "min"),
                   field_number(time, "max"));
        if (field_integer(time, "workloads") > 1)
            table_cell(table, STYLE_PLAIN, "[%.3f, %.3f]", field_number(across, "low"),
                       field_number(across, "high"));
        else
            table_cell(table, STYLE_PLAIN, "-");
    }
    g_autofree char *title = g_strdup_printf("Mean time against %s", field_text(run, "baseline"));
    if (json_array_size(summary) > 1)
        print_table(title, table);
}

static void print_verdict(const json_t *verdict) {
    terminal_print(stdout, STYLE_BOLD, "%s", field_text(verdict, "headline"));
    putchar('\n');
    if (field_text(verdict, "detail"))
        puts(field_text(verdict, "detail"));
    if (field_text(verdict, "scope"))
        puts(field_text(verdict, "scope"));
}

void results_view_print(const json_t *document) {
    const json_t *run = json_object_get(document, "run");
    const json_t *results = json_object_get(document, "results");
    const json_t *summary = json_object_get(run, "summary");
    const json_t *noise = json_object_get(run, "noise_floor");
    print_counts(results);
    print_counters(results);
    if (json_array_size(results))
        print_times(run, results);
    if (has_metric(summary, "time")) {
        print_means(run, summary);
        print_spread(run, summary);
    }
    if (json_array_size(summary) > 1)
        print_verdict(json_object_get(run, "verdict"));
    if (json_is_object(noise))
        printf("Noise floor: %s against itself differs by %.1f%%, and at worst by %.1f%%.\n",
               field_text(noise, "engine"), 100 * field_number(noise, "typical"),
               100 * field_number(noise, "worst"));
    FOR_EACH (doubt, json_object_get(run, "doubts")) {
        if (doubt_index < json_array_size(json_object_get(run, "unfair")))
            terminal_error("%s", json_string_value(doubt));
        else
            terminal_note("%s", json_string_value(doubt));
    }
}
