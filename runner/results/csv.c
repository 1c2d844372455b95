#include "runner/results/csv.h"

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

static json_t *start_line(const json_t *run, const json_t *result) {
    json_t *line = fields_copy(json_object(), result, "workload case engine");
    json_object_set_new(line, "run", field_take(run, "id"));
    return fields_copy(line, result, "host");
}

// Every run has the same columns, except for its counters, which come last.
static json_t *result_line(const json_t *run, const json_t *result) {
    g_autoptr(json_t) figures = json_copy((json_t *)result);
    json_object_del(figures, "opcodes");
    json_object_del(figures, "fusions");
    json_object_del(figures, "counters");
    json_object_set_new(
        figures, "time",
        fields_copy(json_object(), json_object_get(result, "time"), "value low high"));
    json_object_set_new(
        figures, "ratio",
        fields_copy(json_object(), json_object_get(result, "ratio"), "value low high verdict"));
    json_t *line = fields_copy(flatten(start_line(run, result), "", figures), run, "baseline note");
    return flatten(line, "counters", json_object_get(result, "counters"));
}

static void add_sample_lines(json_t *lines, const json_t *run, const json_t *result) {
    FOR_EACH (trial, json_object_get(result, "samples")) {
        FOR_EACH (time, json_object_get(trial, "executions")) {
            json_t *line =
                fields_copy(start_line(run, result), trial, "round place layout repeats");
            json_object_set_new(line, "execution", json_integer((json_int_t)time_index));
            json_object_set(line, "time_ns", time);
            json_array_append_new(lines, line);
        }
    }
}

static json_t *list_lines(const json_t *document, bool samples) {
    const json_t *run = json_object_get(document, "run");
    json_t *lines = json_array();
    FOR_EACH (result, json_object_get(document, "results")) {
        if (samples)
            add_sample_lines(lines, run, result);
        else
            json_array_append_new(lines, result_line(run, result));
    }
    FOR_EACH (curve, json_object_get(run, "breakeven")) {
        FOR_EACH (point, json_object_get(curve, "points"))
            json_array_append_new(lines, flatten(flatten(json_object(), "", curve), "", point));
    }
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

char *csv_from_document(const json_t *document, bool samples) {
    g_autoptr(json_t) lines = list_lines(document, samples);
    g_autoptr(json_t) columns = json_array_size(lines) ? json_object() : start_line(NULL, NULL);
    FOR_EACH (line, lines)
        json_object_update_missing(columns, line);
    GString *csv = g_string_new(NULL);
    append_line(csv, columns, NULL);
    FOR_EACH (line, lines)
        append_line(csv, columns, line);
    return g_string_free(csv, FALSE);
}
