// perf's syntax for lists of events, and the names that their counts go by, which are interned.
#include "runner/measure/perf.h"
#include "runner/records/record.h"

#include <string.h>

static void add_event(GStrvBuilder *events, const char *start, const char *end) {
    g_autofree char *event = g_strndup(start, end - start);
    g_strv_builder_add(events, g_strstrip(event));
}

GStrv events_split(const char *list) {
    g_autoptr(GStrvBuilder) events = g_strv_builder_new();
    const char *start = list;
    bool in_group = false;
    bool in_terms = false;
    for (const char *at = list; *at; at++) {
        if (*at == '{' || *at == '}') {
            in_group = *at == '{';
        } else if (*at == '/') {
            // The slash in a breakpoint, "mem:0x1000/8", stands alone.
            in_terms = !in_terms && !g_str_has_prefix(start + strspn(start, " "), "mem:");
        } else if (*at == ',' && !in_group && !in_terms) {
            add_event(events, start, at);
            start = at + 1;
        }
    }
    add_event(events, start, start + strlen(start));
    return g_strv_builder_end(events);
}

// "pmu/stem/modifier" or "stem:modifier". A part that is not there is empty. The parts are
// interned, so equal ones have one address.
typedef struct {
    const char *pmu, *stem, *modifier;
    GSList *answered; // the PMUs whose lines have been given to this event
} Event;

static void event_free(void *event) {
    g_slist_free(((Event *)event)->answered);
    g_free(event);
}

static GMatchInfo *match(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    GMatchInfo *parts = NULL;
    g_regex_match(regex, text, 0, &parts);
    return parts;
}

static const char *part(const GMatchInfo *parts, int number) {
    g_autofree char *text = g_match_info_fetch(parts, number);
    return record_text(text);
}

// perf writes a modifier inside the slashes or after them: "cpu_core/cycles:u/",
// "cpu_core/cycles/u". A member of a group has the group's too.
static Event parse_event(const char *text, const char *group_modifier) {
    enum { PMU = 1, STEM, INNER_MODIFIER, OUTER_MODIFIER };
    g_autoptr(GMatchInfo) parts =
        match("^ *(?:([^/:]+)/(?=.*/))?(.*?)(?::([ukhIGHpPSDWebR]+))?(?(1)/:?(\\w*))()$", text);
    Event event = {part(parts, PMU), part(parts, STEM), part(parts, INNER_MODIFIER), NULL};
    const char *further[] = {part(parts, OUTER_MODIFIER), group_modifier};
    for (size_t i = 0; i < G_N_ELEMENTS(further); i++) {
        const char *known = event.modifier; // "pp" is not "p", so letters may repeat within a part
        for (const char *letter = further[i]; *letter; letter++)
            if (!strchr(known, *letter))
                event.modifier = record_format("%s%c", event.modifier, *letter);
    }
    return event;
}

static const char *spell(const Event *event, const char *last_letter) {
    const char *modifier = record_format("%s%s", event->modifier, last_letter);
    if (*event->pmu)
        return record_format("%s/%s/%s", event->pmu, event->stem, modifier);
    return record_format("%s%s%s", event->stem, *modifier ? ":" : "", modifier);
}

GPtrArray *events_parse(const char *list) {
    GPtrArray *events = g_ptr_array_new_with_free_func(event_free);
    g_auto(GStrv) items = events_split(list);
    for (char **item = items; *item; item++) {
        g_autoptr(GMatchInfo) group = match("\\{(.*)\\}:?(\\w*)", *item);
        bool is_group = g_match_info_matches(group);
        g_auto(GStrv) members = events_split(is_group ? part(group, 1) : *item);
        for (char **member = members; *member; member++) {
            Event event = parse_event(*member, is_group ? part(group, 2) : "");
            g_ptr_array_add(events, g_memdup2(&event, sizeof event));
        }
    }
    return events;
}

// An event that names no PMU gets a line from each kind of core, whatever those are called.
const char *events_name_line(GPtrArray *asked, const char *reported, bool *was_narrowed) {
    Event line = parse_event(reported, "");
    *was_narrowed = false;
    EACH (Event, event, asked) {
        if (event->stem != line.stem || (*event->pmu && event->pmu != line.pmu) ||
            g_slist_find(event->answered, line.pmu))
            continue;
        event->answered = g_slist_prepend(event->answered, (char *)line.pmu);
        *was_narrowed = strchr(line.modifier, 'u') && !strchr(event->modifier, 'u');
        return spell(event, *was_narrowed ? "u" : "");
    }
    return spell(&line, ""); // a wildcard's, or one that the term "name=" has named
}

bool event_ignores_switch(const char *name) {
    return g_regex_match_simple("^(tool/)?(duration|user|system)_time\\b", name, G_REGEX_RAW, 0);
}

const char *event_key(const char *name) {
    g_auto(GStrv) defaults = events_split(EVENTS_DEFAULT);
    if (g_strv_contains((const char *const *)defaults, name))
        return record_format("%.*s", (int)(strlen(name) - strlen(":u")), name);
    bool is_taken = g_strv_contains((const char *const *)defaults, record_format("%s:u", name));
    return record_format("%s%s", name, is_taken ? ":ukh" : "");
}
