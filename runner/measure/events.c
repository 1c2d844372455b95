#include "runner/measure/events.h"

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

// "pmu/stem/modifier" or "stem:modifier". A part that is not there is empty.
typedef struct {
    char *pmu, *stem, *modifier;
    GPtrArray *answered; // the PMUs whose lines have been given to this event
} Event;

struct EventNamer {
    GPtrArray *events; // of Event; groups are taken apart
};

static void event_free(void *data) {
    Event *event = data;
    g_free(event->pmu);
    g_free(event->stem);
    g_free(event->modifier);
    g_ptr_array_unref(event->answered);
    g_free(event);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Event, event_free)

static GMatchInfo *match(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    GMatchInfo *parts = NULL;
    g_regex_match(regex, text, 0, &parts);
    return parts;
}

static void add_modifier(Event *event, const char *letters) {
    GString *modifier = g_string_new(event->modifier);
    for (; *letters; letters++)
        if (!strchr(event->modifier, *letters))
            g_string_append_c(modifier, *letters);
    g_free(event->modifier);
    event->modifier = g_string_free(modifier, FALSE);
}

// perf writes a modifier inside the slashes or after them: "cpu_core/cycles:u/",
// "cpu_core/cycles/u".
static Event *event_new(const char *text) {
    enum { PMU = 1, STEM, INNER_MODIFIER, OUTER_MODIFIER };
    g_autoptr(GMatchInfo) parts =
        match("^ *(?:([^/:]+)/(?=.*/))?(.*?)(?::([ukhIGHpPSDWebR]+))?(?(1)/:?(\\w*))()$", text);
    Event *event = g_new(Event, 1);
    *event =
        (Event){g_match_info_fetch(parts, PMU), g_match_info_fetch(parts, STEM),
                g_match_info_fetch(parts, INNER_MODIFIER), g_ptr_array_new_with_free_func(g_free)};
    g_autofree char *outer = g_match_info_fetch(parts, OUTER_MODIFIER);
    add_modifier(event, outer);
    return event;
}

static char *spell(const Event *event) {
    if (*event->pmu)
        return g_strconcat(event->pmu, "/", event->stem, "/", event->modifier, NULL);
    return g_strconcat(event->stem, *event->modifier ? ":" : "", event->modifier, NULL);
}

static void add_members(EventNamer *namer, const char *item) {
    g_autoptr(GMatchInfo) group = match("\\{(.*)\\}:?(\\w*)", item);
    if (!g_match_info_matches(group)) {
        g_ptr_array_add(namer->events, event_new(item));
        return;
    }
    g_autofree char *list = g_match_info_fetch(group, 1);
    g_autofree char *modifier = g_match_info_fetch(group, 2);
    g_auto(GStrv) members = events_split(list);
    for (char **member = members; *member; member++) {
        Event *event = event_new(*member);
        add_modifier(event, modifier);
        g_ptr_array_add(namer->events, event);
    }
}

EventNamer *event_namer_new(const char *list) {
    EventNamer *namer = g_new(EventNamer, 1);
    namer->events = g_ptr_array_new_with_free_func(event_free);
    g_auto(GStrv) items = events_split(list);
    for (char **item = items; *item; item++)
        add_members(namer, *item);
    return namer;
}

void event_namer_free(EventNamer *namer) {
    g_ptr_array_unref(namer->events);
    g_free(namer);
}

// An event that names no PMU gets a line from each kind of core, whatever those are called.
static bool is_answered_by(const Event *asked, const Event *line) {
    return g_str_equal(asked->stem, line->stem) &&
           (!*asked->pmu || g_str_equal(asked->pmu, line->pmu)) &&
           !g_ptr_array_find_with_equal_func(asked->answered, line->pmu, g_str_equal, NULL);
}

char *event_namer_next(EventNamer *namer, const char *reported, bool *was_narrowed) {
    g_autoptr(Event) line = event_new(reported);
    *was_narrowed = false;
    for (unsigned i = 0; i < namer->events->len; i++) {
        Event *asked = namer->events->pdata[i];
        if (!is_answered_by(asked, line))
            continue;
        g_ptr_array_add(asked->answered, g_strdup(line->pmu));
        *was_narrowed = strchr(line->modifier, 'u') && !strchr(asked->modifier, 'u');
        g_autofree char *modifier = g_strconcat(asked->modifier, *was_narrowed ? "u" : "", NULL);
        return spell(&(Event){.pmu = asked->pmu, .stem = asked->stem, .modifier = modifier});
    }
    return spell(line); // a wildcard's, or one that the term "name=" has named
}

bool event_ignores_switch(const char *name) {
    return g_regex_match_simple("^(tool/)?(duration|user|system)_time\\b", name, G_REGEX_RAW, 0);
}

char *event_key(const char *name) {
    g_auto(GStrv) defaults = events_split(EVENTS_DEFAULT);
    g_autofree char *in_user_space = g_strconcat(name, ":u", NULL);
    if (g_strv_contains((const char *const *)defaults, name))
        return g_strndup(name, strlen(name) - strlen(":u"));
    bool is_taken = g_strv_contains((const char *const *)defaults, in_user_space);
    return g_strconcat(name, is_taken ? ":ukh" : "", NULL);
}
