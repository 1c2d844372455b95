#include "runner/results/verdict.h"

#include "runner/results/means.h"

#include <math.h>

enum { MOST_LISTED = 4 };

typedef struct {
    size_t engine;
    double time; // against the first engine that is ranked
} Place;

typedef struct {
    const StoredRun *run;
    size_t baseline;
    GArray *ranking;   // of Place, fastest first
    json_t *unranked;  // names
    json_t *sentences; // of the detail
} Judge;

#define SAY(judge, ...) json_array_append_new((judge)->sentences, value_format(__VA_ARGS__))

static char *list_texts(const json_t *texts) {
    return values_list(texts, MOST_LISTED);
}

typedef struct {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
} Figure;

// With as many digits as the report's charts give a ratio.
static Figure figure_of(const json_t *mean, const char *key) {
    double value = field_number(mean, key);
    int decimals = value < 0.1 ? 3 : (value < 9.995) + (value < 99.95);
    Figure figure;
    g_snprintf(figure.text, sizeof figure.text, "%.*f", decimals, value);
    return figure;
}

static size_t engine_at(const Judge *judge, size_t place) {
    return g_array_index(judge->ranking, Place, place).engine;
}

static const char *name_at(const Judge *judge, size_t place) {
    return stored_run_engine_name(judge->run, engine_at(judge, place));
}

// A rival's time over the winner's is the winner's speed over the rival's.
static json_t *lead_over(const Judge *judge, size_t place) {
    return means_of(
        &(Pairing){judge->run, METRIC_TIME, engine_at(judge, place), engine_at(judge, 0)});
}

static bool is_clear(const json_t *lead) {
    return field_is(lead, "verdict", "slower");
}

static bool has_interval(const json_t *lead) {
    return !isnan(field_number(lead, "low"));
}

static int by_time(const void *a, const void *b) {
    double x = ((const Place *)a)->time;
    double y = ((const Place *)b)->time;
    return (x > y) - (x < y);
}

// The cases that another engine finished, and this one did not for the given reason.
static json_t *list_lacking(const StoredRun *run, size_t engine, Gap gap) {
    json_t *labels = json_array();
    for (size_t i = 0; i < run->case_count; i++) {
        g_autofree char *label = stored_run_case_label(run, i);
        if (metric_gap(METRIC_TIME, stored_run_cell(run, i, engine)) == gap &&
            means_case_is_finished(run, i))
            json_array_append_new(labels, value_text(label));
    }
    return labels;
}

static void leave_unranked(Judge *judge, size_t engine) {
    const char *name = stored_run_engine_name(judge->run, engine);
    g_autoptr(json_t) failed = list_lacking(judge->run, engine, GAP_FAILED);
    g_autoptr(json_t) not_run = list_lacking(judge->run, engine, GAP_NOT_RUN);
    json_array_append_new(judge->unranked, value_text(name));
    if (!json_array_size(failed) && !json_array_size(not_run))
        return;
    g_autofree char *cases = list_texts(json_array_size(failed) ? failed : not_run);
    bool is_baseline = engine == judge->baseline;
    SAY(judge, "%s%s%s is not ranked: it %s %s.", is_baseline ? "The baseline, " : "", name,
        is_baseline ? "," : "", json_array_size(failed) ? "failed on" : "has not run", cases);
}

// An engine must have finished all that any other did, or it would gain by failing a hard case.
static void rank(Judge *judge) {
    for (size_t engine = 0; engine < judge->run->engine_count; engine++) {
        size_t first = judge->ranking->len ? engine_at(judge, 0) : engine;
        g_autoptr(json_t) mean = means_of(&(Pairing){judge->run, METRIC_TIME, engine, first});
        if (json_is_false(json_object_get(mean, "partial")))
            g_array_append_vals(judge->ranking, &(Place){engine, field_number(mean, "value")}, 1);
        else
            leave_unranked(judge, engine);
    }
    g_array_sort(judge->ranking, by_time);
}

// The baseline, unless that has won or is not ranked; then the runner-up.
static size_t choose_rival(const Judge *judge) {
    for (size_t place = 1; place < judge->ranking->len; place++)
        if (engine_at(judge, place) == judge->baseline)
            return place;
    return 1;
}

// The best engine that the winner is not clearly ahead of, or 0 if there is none.
static size_t find_contender(const Judge *judge) {
    for (size_t place = 1; place < judge->ranking->len; place++) {
        g_autoptr(json_t) lead = lead_over(judge, place);
        if (!is_clear(lead))
            return place;
    }
    return 0;
}

static json_t *announce(const Judge *judge, size_t rival, bool is_fastest) {
    g_autoptr(json_t) lead = lead_over(judge, rival);
    const char *winner = name_at(judge, 0);
    g_autofree char *margin =
        g_strdup_printf("%s× as fast as %s", figure_of(lead, "value").text, name_at(judge, rival));
    if (!has_interval(lead))
        return value_format("%s ran %s, with too few trials to say how surely.", winner, margin);
    g_autofree char *interval = g_strdup_printf(
        "(95%% interval %s to %s)", figure_of(lead, "low").text, figure_of(lead, "high").text);
    if (field_is(lead, "verdict", "no clear difference"))
        return value_format("No clear difference: %s ran %s %s.", winner, margin, interval);
    if (!is_fastest)
        return value_format("%s runs %s %s.", winner, margin, interval);
    return value_format("%s is fastest%s: it runs %s %s.", winner,
                        json_array_size(judge->unranked) ? " of those ranked" : "", margin,
                        interval);
}

static void tell_breadth(Judge *judge, size_t rival) {
    g_autoptr(json_t) lead = lead_over(judge, rival);
    int programs = (int)field_integer(lead, "workloads");
    if (programs < 2)
        return;
    g_autofree char *range = g_strdup_printf("from %s× to %s×", figure_of(lead, "min").text,
                                             figure_of(lead, "max").text);
    if (has_interval(lead))
        SAY(judge, "It is clearly ahead of %s on %d of %d programs; the ratios range %s.",
            name_at(judge, rival), (int)field_integer(lead, "losses"), programs, range);
    else
        SAY(judge, "Over the %d programs the ratios range %s.", programs, range);
}

static void tell_closest(Judge *judge, size_t place) {
    g_autoptr(json_t) lead = lead_over(judge, place);
    const char *name = name_at(judge, place);
    if (!has_interval(lead)) {
        SAY(judge, "It ran %s× as fast as the next, %s.", figure_of(lead, "value").text, name);
        return;
    }
    g_autofree char *margin =
        g_strdup_printf("%s× (%s to %s)", figure_of(lead, "value").text,
                        figure_of(lead, "low").text, figure_of(lead, "high").text);
    if (is_clear(lead))
        SAY(judge, "Its lead over the next, %s, is %s.", name, margin);
    else
        SAY(judge, "It is not clearly ahead of %s: %s.", name, margin);
}

static json_t *compare_leaders(Judge *judge) {
    g_autoptr(json_t) about_unranked = json_copy(judge->sentences);
    size_t rival = choose_rival(judge);
    size_t contender = find_contender(judge);
    size_t closest = contender ? contender : 1;
    json_array_clear(judge->sentences);
    tell_breadth(judge, rival);
    if (closest != rival)
        tell_closest(judge, closest);
    json_array_extend(judge->sentences, about_unranked);
    return announce(judge, rival, !contender);
}

static json_t *decline(const Judge *judge) {
    if (judge->ranking->len == 0)
        return json_string(json_array_size(judge->sentences)
                               ? "No verdict: each engine lacks a result that another has."
                               : "No verdict: no engine finished a program.");
    if (judge->run->engine_count == 1)
        return value_format("%s has no other engine to be compared with.", name_at(judge, 0));
    return value_format("No verdict: no other engine finished all that %s did.", name_at(judge, 0));
}

static void append_once(json_t *texts, const char *text) {
    FOR_EACH (known, texts)
        if (g_str_equal(json_string_value(known), text))
            return;
    json_array_append_new(texts, value_text(text));
}

static const char *processor_of(const StoredRun *run, const json_t *case_row) {
    FOR_EACH (host, run->hosts)
        if (field_integer(host, "shard") == field_integer(case_row, "shard") &&
            field_text(host, "processor"))
            return field_text(host, "processor");
    return "an unknown processor";
}

static json_t *describe_scope(const StoredRun *run) {
    g_autoptr(json_t) programs = json_array();
    g_autoptr(json_t) processors = json_array();
    g_autoptr(json_t) unfinished = json_array();
    FOR_EACH (row, run->cases) {
        g_autofree char *label = stored_run_case_label(run, row_index);
        if (!means_case_is_finished(run, row_index)) {
            append_once(unfinished, label);
            continue;
        }
        append_once(programs, field_text(row, "workload"));
        append_once(processors, processor_of(run, row));
    }
    g_autofree char *names = list_texts(programs);
    g_autofree char *hosts = list_texts(processors);
    g_autofree char *left_out = list_texts(unfinished);
    g_autoptr(GString) scope = g_string_new("This speaks only of ");
    if (json_array_size(programs) == 1)
        g_string_append_printf(scope, "this one program (%s)", names);
    else
        g_string_append_printf(scope, "these %zu programs", json_array_size(programs));
    g_string_append_printf(scope, ", on %s, with untagged 32-bit values.", hosts);
    if (*left_out)
        g_string_append_printf(scope, " No engine finished %s.", left_out);
    return value_text(scope->str);
}

json_t *verdict_of_run(const StoredRun *run, size_t baseline) {
    g_autoptr(GArray) ranking = g_array_new(FALSE, FALSE, sizeof(Place));
    g_autoptr(json_t) sentences = json_array();
    Judge judge = {run, baseline, ranking, json_array(), sentences};
    rank(&judge);
    json_t *headline = ranking->len > 1 ? compare_leaders(&judge) : decline(&judge);
    json_t *names = json_array();
    for (size_t place = 0; place < ranking->len; place++)
        json_array_append_new(names, value_text(name_at(&judge, place)));
    g_autofree char *detail = values_join(sentences, " ");
    return json_pack("{so so so so so}", "headline", headline, "detail",
                     value_text(*detail ? detail : NULL), "scope",
                     ranking->len ? describe_scope(run) : json_null(), "ranking", names, "unranked",
                     judge.unranked);
}
