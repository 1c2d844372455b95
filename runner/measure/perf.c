#include "runner/measure/perf.h"

#include "runner/records/record.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

// The fields of a line of the report, from CSV FORMAT in perf-stat(1).
enum { FIELD_VALUE, FIELD_UNIT, FIELD_EVENT, FIELD_RUN_TIME, FIELD_PERCENTAGE };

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

static EventCount read_count(char **fields, GPtrArray *asked) {
    EventCount count = {.unit = record_text(fields[FIELD_UNIT]), .value = NAN, .running = NAN};
    count.name = events_name_line(asked, fields[FIELD_EVENT], &count.was_narrowed);
    char *value = fields[FIELD_VALUE];
    if (*value == '<') {
        count.absence = record_text(g_strstrip(g_strdelimit(value, "<>", ' ')));
    } else {
        count.value = g_ascii_strtod(value, NULL); // perf has scaled a multiplexed one already
        count.running = g_ascii_strtod(fields[FIELD_PERCENTAGE], NULL) / 100;
    }
    return count;
}

static const EventCount unknown = {.absence = "unknown", .value = NAN, .running = NAN};

const EventCount *perf_find(const GPtrArray *counts, const char *name) {
    EACH (EventCount, count, counts)
        if (g_str_equal(count->name, name))
            return count;
    return &unknown;
}

// On a hybrid processor perf reports each event once for each kind of core. The worker is pinned,
// so the one that ran longer is right.
void perf_parse(const char *report, const char *events, GPtrArray *counts) {
    g_autoptr(GPtrArray) asked = events_parse(events);
    g_auto(GStrv) lines = g_strsplit(report, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ";", -1);
        if (g_strv_length(fields) <= FIELD_PERCENTAGE ||
            !(g_ascii_isdigit(**line) || **line == '<'))
            continue;
        EventCount count = read_count(fields, asked);
        EventCount *rival = (EventCount *)perf_find(counts, count.name);
        if (rival == &unknown)
            g_ptr_array_add(counts, g_memdup2(&count, sizeof count));
        else if (!count.absence && (rival->absence || count.running > rival->running))
            *rival = count;
    }
}

char *perf_complaint(const char *report) {
    g_autoptr(GRegex) chatter = g_regex_new("^Events (en|dis)abled$\n?|^ Usage:(?s:.*)",
                                            G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    return g_strchomp(g_regex_replace_literal(chatter, report, -1, 0, "", 0, NULL));
}
