#include "runner/measure/perf.h"

#include "compiler/support/error.h"
#include "compiler/support/strv.h"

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

// "cycles:u", "cpu_core/cycles/u" and "cpu_core/cycles:u/" are all "cycles".
static char *plain_event_name(const char *name) {
    g_autoptr(GRegex) hybrid =
        g_regex_new("^(?:cpu_core|cpu_atom|armv\\w+)/([^/=]+)/(\\w*)$", G_REGEX_RAW, 0, NULL);
    char *plain = g_regex_replace(hybrid, name, -1, 0, "\\1:\\2", 0, NULL);
    if (g_str_has_suffix(plain, ":"))
        plain[strlen(plain) - 1] = '\0';
    if (g_str_has_suffix(plain, ":u"))
        plain[strlen(plain) - 2] = '\0';
    return plain;
}

// perf has scaled a multiplexed count already. On a hybrid processor it reports each event once
// for each kind of core; the worker is pinned, so the one that ran longer is right.
static void parse_line(const char *line, json_t *counters) {
    g_auto(GStrv) fields = g_strsplit(line, ";", -1);
    if (g_strv_length(fields) <= FIELD_PERCENTAGE || !g_ascii_isdigit(*fields[FIELD_VALUE]))
        return;
    g_autofree char *event = plain_event_name(fields[FIELD_EVENT]);
    double running = g_ascii_strtod(fields[FIELD_PERCENTAGE], NULL) / 100;
    if (running <= field_number(json_object_get(counters, event), "running"))
        return;
    json_object_set_new(
        counters, event,
        json_pack("{so so so}", "value", value_number(g_ascii_strtod(fields[FIELD_VALUE], NULL)),
                  "unit", value_text(fields[FIELD_UNIT]), "running", value_number(running)));
}

json_t *perf_parse(const char *report) {
    json_t *counters = json_object();
    g_auto(GStrv) lines = g_strsplit(report, "\n", -1);
    for (char **line = lines; *line; line++)
        parse_line(*line, counters);
    return counters;
}

json_t *perf_probe(const char *events, GError **error) {
    const char *words[] = {"perf", "stat", "-x;", "-e", events, "--", "true", NULL};
    g_auto(GStrv) environment = perf_environment();
    g_autofree char *report = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)words, environment,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &report,
                      &status, error))
        return NULL;
    if (status == 0)
        return perf_parse(report);
    char *usage = strstr(report, "\n Usage:");
    if (usage)
        *usage = '\0';
    g_set_error(error, VMDUEL_ERROR, ERROR_INPUT, "perf refuses the events '%s':\n%s", events,
                g_strchomp(report));
    return NULL;
}

CounterAccess perf_probe_hardware(void) {
    g_autoptr(json_t) counted = perf_probe(PERF_DEFAULT_EVENTS, NULL);
    // Some hypervisors offer counters that stay at zero.
    if (field_number(json_object_get(counted, "branch-misses"), "value") > 0)
        return (CounterAccess){NULL, NULL};
    return facts_explain_counters("/");
}
