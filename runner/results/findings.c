#include "runner/results/findings.h"

#include <math.h>

enum { MOST_LISTED = 6, MOST_DECIMALS = 9 };

#define SAY(sentences, ...) json_array_append_new(sentences, value_format(__VA_ARGS__))

const char *findings_metric_noun(const char *key) {
    return g_str_equal(key, "code_bytes") ? "code size" : key;
}

static char *name_case(const json_t *cell) {
    return g_strconcat(field_text(cell, "workload"), "/", field_text(cell, "case"), NULL);
}

static char *name_engine(const json_t *cell) {
    return g_strdup(field_text(cell, "engine"));
}

char *findings_name_cell(const json_t *cell) {
    g_autofree char *name = name_case(cell);
    return g_strconcat(name, " on ", field_text(cell, "engine"), NULL);
}

static json_t *tally(const json_t *cells, char *(*name_of)(const json_t *)) {
    json_t *counts = json_object();
    FOR_EACH (cell, cells) {
        g_autofree char *name = name_of(cell);
        json_object_set_new(counts, name, json_integer(field_integer(counts, name) + 1));
    }
    return counts;
}

char *findings_name_cells(const json_t *cells, const json_t *some) {
    static char *(*const namers[])(const json_t *) = {name_case, name_engine, findings_name_cell};
    if (json_array_size(some) == json_array_size(cells) && json_array_size(some) > 1)
        return g_strdup_printf("all %zu cells", json_array_size(some));
    g_autoptr(json_t) names = json_array();
    g_autoptr(json_t) left = json_copy((json_t *)some);
    for (size_t i = 0; i < G_N_ELEMENTS(namers) && json_array_size(left); i++) {
        g_autoptr(json_t) all = tally(cells, namers[i]);
        g_autoptr(json_t) chosen = tally(some, namers[i]);
        g_autoptr(json_t) said = json_object();
        for (size_t next = 0; next < json_array_size(left);) {
            g_autofree char *name = namers[i](json_array_get(left, next));
            int64_t count = field_integer(all, name);
            if (field_integer(chosen, name) < count ||
                (count == 1 && namers[i] != findings_name_cell)) {
                next++;
                continue;
            }
            if (!json_object_get(said, name))
                json_array_append_new(names, json_string(name));
            json_object_set_new(said, name, json_true());
            json_array_remove(left, next);
        }
    }
    return values_list(names, MOST_LISTED);
}

static const json_t *ratio_in(const json_t *cell, const char *metric) {
    const json_t *ratio = json_object_get(json_object_get(cell, metric), "ratio");
    return json_is_object(ratio) ? ratio : NULL;
}

char *findings_percent(const json_t *ratio) {
    double percent = 100 * (field_number(ratio, "value") - 1);
    double decimals = fmax(1, -floor(log10(fabs(percent))));
    return g_strdup_printf("%+.*f%%", (int)fmin(decimals, MOST_DECIMALS), percent);
}

typedef struct {
    const json_t *owner, *ratio;
} Move;

static int largest_first(const void *a, const void *b) {
    double x = fabs(log(field_number(((const Move *)a)->ratio, "value")));
    double y = fabs(log(field_number(((const Move *)b)->ratio, "value")));
    return (x < y) - (x > y);
}

// The cells whose ratio has this verdict.
static GArray *list_moves(const json_t *cells, const char *metric, const char *verdict) {
    GArray *moves = g_array_new(FALSE, FALSE, sizeof(Move));
    FOR_EACH (cell, cells)
        if (field_is(ratio_in(cell, metric), "verdict", verdict))
            g_array_append_vals(moves, &(Move){cell, ratio_in(cell, metric)}, 1);
    g_array_sort(moves, largest_first);
    return moves;
}

static void tell_moves(GString *sentence, const char *heading, const GArray *moves,
                       char *(*name_of)(const json_t *)) {
    g_autoptr(json_t) texts = json_array();
    for (unsigned i = 0; i < moves->len; i++) {
        const Move *move = &g_array_index(moves, Move, i);
        g_autofree char *name = name_of(move->owner);
        g_autofree char *percent = findings_percent(move->ratio);
        SAY(texts, "%s (%s)", name, percent);
    }
    g_autofree char *list = values_list(texts, MOST_LISTED);
    if (moves->len)
        g_string_append_printf(sentence, " %s: %s.", heading, list);
}

static void tell_cells(json_t *sentences, const json_t *cells, const char *metric) {
    bool is_time = g_str_equal(metric, "time");
    g_autoptr(GArray) down = list_moves(cells, metric, is_time ? "faster" : "lower");
    g_autoptr(GArray) up = list_moves(cells, metric, is_time ? "slower" : "higher");
    g_autoptr(GArray) still = list_moves(cells, metric, is_time ? "no clear difference" : "same");
    g_autoptr(GArray) unsure = list_moves(cells, metric, "too few trials");
    unsigned moved = down->len + up->len;
    unsigned judged = moved + still->len;
    if (unsure->len)
        SAY(sentences, "There are too few trials to tell a change in time from noise.");
    if (!judged)
        return;
    g_autoptr(GString) sentence = g_string_new(NULL);
    g_string_printf(sentence, "In %s, %u of %u cell%s %s", findings_metric_noun(metric), moved,
                    judged, judged == 1 ? "" : "s", is_time ? "moved beyond noise" : "changed");
    if (moved)
        g_string_append_printf(sentence, ": %u down, %u up", down->len, up->len);
    g_string_append_c(sentence, '.');
    tell_moves(sentence, is_time ? "Slower" : "Up", up, findings_name_cell);
    tell_moves(sentence, is_time ? "Faster" : "Down", down, findings_name_cell);
    SAY(sentences, "%s", sentence->str);
}

// The mean of one case would only repeat its cell.
static void tell_means(json_t *sentences, const json_t *means) {
    FOR_EACH (engine, means) {
        const json_t *mean = json_object_get(engine, "time");
        if (field_integer(mean, "cases") < 2 ||
            !(field_is(mean, "verdict", "faster") || field_is(mean, "verdict", "slower")))
            continue;
        g_autofree char *percent = findings_percent(mean);
        const char *coverage = field_text(mean, "coverage");
        SAY(sentences, "In the mean%s%s, %s is %s beyond noise (%s).", coverage ? " of " : "",
            coverage ? coverage : "", field_text(engine, "engine"), field_text(mean, "verdict"),
            percent);
    }
}

static void tell_edits(json_t *sentences, const json_t *changes) {
    const json_t *cells = json_object_get(changes, "cells");
    g_autoptr(json_t) edited = json_array();
    FOR_EACH (cell, cells) {
        bool is_compared = false;
        FOR_EACH (metric, json_object_get(changes, "metrics"))
            is_compared |= ratio_in(cell, json_string_value(metric)) != NULL;
        if (is_compared && json_is_true(json_object_get(cell, "edited")))
            json_array_append(edited, cell);
    }
    g_autofree char *names = findings_name_cells(cells, edited);
    if (*names)
        SAY(sentences, "The program was edited, and gives the same output, in %s.", names);
    FOR_EACH (edit, json_object_get(changes, "isas")) {
        g_autofree char *engines = values_list(json_object_get(edit, "engines"), MOST_LISTED);
        SAY(sentences, "The ISA of %s differs: %s.", engines, field_text(edit, "summary"));
    }
}

json_t *findings_moved(const json_t *changes) {
    json_t *sentences = json_array();
    const json_t *metrics = json_object_get(changes, "metrics");
    for (size_t i = json_array_size(metrics); i-- > 0;) {
        const char *metric = json_string_value(json_array_get(metrics, i));
        tell_cells(sentences, json_object_get(changes, "cells"), metric);
        if (g_str_equal(metric, "time"))
            tell_means(sentences, json_object_get(changes, "means"));
    }
    if (!json_array_size(sentences))
        SAY(sentences, "Nothing in these two runs can be compared.");
    tell_edits(sentences, changes);
    return sentences;
}

// How the cell failed, in the later run if it did there; or NULL.
static const char *failure_of(const json_t *cell) {
    static const char *const sides[] = {"after", "before"};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        const char *status = field_text(json_object_get(cell, "status"), sides[i]);
        if (status && !g_str_equal(status, "ok"))
            return g_str_equal(status, "incomplete") ? NULL : status;
    }
    return NULL;
}

// Files the cell under each reason that it has, and under the metrics that this keeps it from.
static void group_gaps(json_t *groups, json_t *cell, const json_t *metrics) {
    g_autoptr(json_t) by_reason = json_object();
    FOR_EACH (metric, metrics) {
        const char *key = json_string_value(metric);
        const char *gap = field_text(json_object_get(cell, key), "gap");
        if (gap)
            json_array_append_new(field_array(by_reason, gap),
                                  json_string(findings_metric_noun(key)));
    }
    const char *gap = NULL;
    json_t *nouns = NULL;
    json_object_foreach (by_reason, gap, nouns) {
        g_autofree char *list = values_list(nouns, SIZE_MAX);
        bool is_all = json_array_size(nouns) == json_array_size(metrics);
        g_autofree char *what = g_strconcat(is_all ? "" : " of ", is_all ? "" : list, NULL);
        const char *failure = failure_of(cell);
        g_autofree char *why = failure ? g_strdup_printf("%s (%s)", gap, failure) : g_strdup(gap);
        if (!json_object_get(groups, why))
            json_object_set_new(groups, why, json_object());
        json_array_append(field_array(json_object_get(groups, why), what), cell);
    }
}

json_t *findings_gaps(const json_t *changes) {
    const json_t *cells = json_object_get(changes, "cells");
    g_autoptr(json_t) groups = json_object();
    FOR_EACH (cell, cells)
        group_gaps(groups, cell, json_object_get(changes, "metrics"));
    json_t *sentences = json_array();
    const char *why = NULL;
    const char *what = NULL;
    json_t *by_metrics = NULL;
    json_t *some = NULL;
    json_object_foreach (groups, why, by_metrics) {
        json_object_foreach (by_metrics, what, some) {
            g_autofree char *names = findings_name_cells(cells, some);
            SAY(sentences, "No comparison%s for %s: %s.", what, names, why);
        }
    }
    return sentences;
}
