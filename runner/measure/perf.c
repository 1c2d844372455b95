#include "runner/measure/perf.h"

#include "runner/measure/events.h"
#include "support/strv.h"

#include <string.h>
#include <unistd.h>

// The fields of a line of the report, from CSV FORMAT in perf-stat(1).
enum { FIELD_VALUE, FIELD_UNIT, FIELD_EVENT, FIELD_RUN_TIME, FIELD_PERCENTAGE };

void perf_add_words(GStrvBuilder *words, const char *events) {
    g_autofree char *control =
        g_strdup_printf("--control=fd:%d,%d", PERF_TAKES_COMMANDS, PERF_ANSWERS);
    STRV_BUILDER_ADD(words, "perf", "stat", "-x;", "--delay=-1", control, "-e", events, "--");
}

GStrv perf_environment(void) {
    return g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);
}

// perf answers "ack\n" and, though its manual does not say so, a NUL. Reading up to the newline
// works with or without it.
bool perf_switch(bool on) {
    const char *command = on ? "enable\n" : "disable\n";
    if (write(WORKER_COMMANDS, command, strlen(command)) < 0)
        return false;
    char answer[16];
    ssize_t size = 0;
    do
        size = read(WORKER_TAKES_ANSWERS, answer, sizeof answer);
    while (size > 0 && !memchr(answer, '\n', size));
    return size > 0;
}

static json_t *read_count(char **fields) {
    char *value = fields[FIELD_VALUE];
    if (*value == '<')
        return json_pack("{so}", "absence", value_text(g_strstrip(g_strdelimit(value, "<>", ' '))));
    double running = g_ascii_strtod(fields[FIELD_PERCENTAGE], NULL) / 100;
    return json_pack("{so so so}", "value", value_number(g_ascii_strtod(value, NULL)), "unit",
                     value_text(fields[FIELD_UNIT]), "running", value_number(running));
}

static double share_of_time(const json_t *count) {
    return field_text(count, "absence") ? -1 : field_number(count, "running");
}

// perf has scaled a multiplexed count already. On a hybrid processor it reports each event once
// for each kind of core; the worker is pinned, so the one that ran longer is right.
static void parse_line(const char *line, EventNamer *namer, json_t *counts) {
    g_auto(GStrv) fields = g_strsplit(line, ";", -1);
    if (g_strv_length(fields) <= FIELD_PERCENTAGE || !(g_ascii_isdigit(*line) || *line == '<'))
        return;
    bool was_narrowed = false;
    g_autofree char *name = event_namer_next(namer, fields[FIELD_EVENT], &was_narrowed);
    g_autoptr(json_t) count = read_count(fields);
    json_object_set_new(count, "narrowed", json_boolean(was_narrowed));
    const json_t *rival = json_object_get(counts, name);
    if (!rival || share_of_time(count) > share_of_time(rival))
        json_object_set(counts, name, count);
}

json_t *perf_parse(const char *report, const char *events) {
    json_t *counts = json_object();
    g_autoptr(EventNamer) namer = event_namer_new(events);
    g_auto(GStrv) lines = g_strsplit(report, "\n", -1);
    for (char **line = lines; *line; line++)
        parse_line(*line, namer, counts);
    return counts;
}

char *perf_complaint(const char *report) {
    g_autoptr(GRegex) chatter = g_regex_new("^Events (en|dis)abled$\n?|^ Usage:(?s:.*)",
                                            G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    return g_strchomp(g_regex_replace_literal(chatter, report, -1, 0, "", 0, NULL));
}
