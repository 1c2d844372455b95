// A run as CSV. Its lines are the exported results, flattened, so that the two cannot disagree.
#include "runner/export/parts.h"

#include <math.h>
#include <string.h>

// A spreadsheet would take text that begins with one of these for a formula.
static const char formula_starts[] = "=+-@\t\r";

static void append_text(GString *csv, const char *text) {
    bool is_formula = *text && strchr(formula_starts, *text);
    const char *quote = strpbrk(text, ",;\"\t\r\n") ? "\"" : "";
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\"", "\"\"", 0);
    g_string_append_printf(csv, "%s%s%s%s", quote, is_formula ? "'" : "", escaped->str, quote);
}

static void append_value(GString *csv, const json_t *value) {
    if (json_is_string(value))
        append_text(csv, json_string_value(value));
    else if (json_is_integer(value))
        g_string_append_printf(csv, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_boolean(value))
        g_string_append(csv, json_is_true(value) ? "true" : "false");
    else if (json_is_real(value))
        g_string_append_printf(csv, "%.12g", json_real_value(value));
}

// Copies the fields of `from` that are not arrays; an object's fields take its key as a prefix.
static json_t *flatten(json_t *line, const char *prefix, const json_t *from) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)from, key, value) {
        g_autofree char *name = g_strconcat(prefix, *prefix ? "_" : "", key, NULL);
        if (json_is_object(value))
            flatten(line, name, value);
        else if (!json_is_array(value))
            json_object_set(line, name, value);
    }
    return line;
}

static json_t *start_line(const StoredRun *run, const StoredCell *cell) {
    return PUT(export_cell_name(cell), KEY("run", run->record->id),
               KEY("host", cell->which->record.shard));
}

// Every run has the same columns, except for a swept option and its counters, which come last.
static json_t *result_line(const StoredRun *run, const StoredCell *cell) {
    g_autoptr(json_t) result = export_result(run, cell, DOCUMENT_PLAIN);
    json_object_del(result, "opcodes");
    json_object_del(result, "fusions");
    json_object_del(result, "counters");
    Ratio none = {.interval = {NAN, NAN, NAN}};
    if (metric_gap(METRIC_TIME, cell))
        PUT(result, KEY("time", none.interval));
    if (json_is_null(json_object_get(result, "ratio")))
        PUT(result, KEY("ratio", none));
    json_t *line =
        PUT(flatten(start_line(run, cell), "", result), KEY("baseline", run->baseline->record.name),
            KEY("note", run->record->note), KEY("group", cell->which->record.workload_group));
    if (run->swept)
        PUT(line, KEY(run->swept, cell->engine->swept_value));
    return flatten(line, "counters", cell->record->counters);
}

static void add_sample_lines(json_t *lines, const StoredRun *run, const StoredCell *cell) {
    EACH (TrialRecord, trial, cell->trials)
        FOR_EACH (time, trial->executions)
            json_array_append_new(lines,
                                  PUT(start_line(run, cell), KEY("round", trial->round),
                                      KEY("place", trial->place), KEY("layout", trial->layout),
                                      KEY("repeats", trial->repeats), KEY("execution", time_index),
                                      KEY("time_ns", json_incref(time))));
}

static json_t *list_lines(const StoredRun *run, bool samples) {
    json_t *lines = json_array();
    EACH (StoredCell, cell, run->cells) {
        if (!samples)
            json_array_append_new(lines, result_line(run, cell));
        else if (cell->state == STATE_OK)
            add_sample_lines(lines, run, cell);
    }
    g_autoptr(json_t) curves = export_curves(run);
    FOR_EACH (curve, curves)
        FOR_EACH (point, json_object_get(curve, "points"))
            json_array_append_new(lines, flatten(flatten(json_object(), "", curve), "", point));
    return lines;
}

// Writes the values of `line`, or for NULL the columns' names.
static void append_line(GString *csv, json_t *columns, const json_t *line) {
    const char *separator = "";
    const char *column = NULL;
    json_t *unused = NULL;
    json_object_foreach (columns, column, unused) {
        g_string_append(csv, separator);
        separator = ",";
        if (line)
            append_value(csv, json_object_get(line, column));
        else
            append_text(csv, column);
    }
    g_string_append_c(csv, '\n');
}

char *export_csv(const StoredRun *run, bool samples) {
    g_autoptr(json_t) lines = list_lines(run, samples);
    if (!json_array_size(lines))
        return g_strdup(CSV_START "\n");
    g_autoptr(json_t) columns = json_object();
    FOR_EACH (line, lines)
        json_object_update_missing(columns, line);
    GString *csv = g_string_new(NULL);
    append_line(csv, columns, NULL);
    FOR_EACH (line, lines)
        append_line(csv, columns, line);
    return g_string_free(csv, FALSE);
}
