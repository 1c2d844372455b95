// Which of perf's events can be counted on the measuring CPU, and in which passes. It finds out by
// trying them in the very way that the passes will count them.
#include "compiler/front/front.h"
#include "runner/bench/bench.h"
#include "runner/measure/describe.h"
#include "runner/measure/perf.h"

#include <string.h>

// A count that ran for less of the time had to share its counter.
#define WHOLE_TIME 0.99

enum { PROBE_MEMORY = 1 << 16, PROBE_TIMEOUT = 60 };

// Its branch follows a pseudo-random bit, so every processor mispredicts some.
static const char probe_text[] = "fn main() {\n"
                                 "    let x = 1;\n"
                                 "    for (let i = 0; i < 2000; i += 1) {\n"
                                 "        x = x * 1664525 + 1013904223;\n"
                                 "        if (x >> 31) store8(0, i);\n"
                                 "    }\n"
                                 "}\n";

static Reply *try_events(const Job *probe, const char *events, GError **error) {
    g_autoptr(Reply) reply = job_launch(probe, events, error);
    if (!reply || !reply->figures->failure)
        return g_steal_pointer(&reply);
    (void)FAIL(error, "cannot try the counters: %s", reply->figures->failure);
    return NULL;
}

static bool is_usable(const EventCount *count) {
    return !count->absence && !event_ignores_switch(count->name);
}

static bool is_scheduled(const EventSchedule *schedule, const char *name) {
    EACH (EventPass, pass, schedule->passes)
        if (g_ptr_array_find_with_equal_func(pass->names, name, g_str_equal, NULL))
            return true;
    return false;
}

static bool counts_all(const Reply *reply, const GPtrArray *names) {
    EACH (const char, name, names)
        if (!(perf_find(reply->events, name)->running >= WHOLE_TIME))
            return false;
    return true;
}

// Schedules an event or a group for those of its counts that are usable and new. It joins the
// latest pass if they all still count together, and else starts the next. Left to multiplex, the
// kernel would not get round to some within a short execution.
static bool schedule_event(EventSchedule *schedule, const Job *probe, const char *event,
                           const GPtrArray *counts, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (EventCount, count, counts)
        if (is_usable(count) && !is_scheduled(schedule, count->name))
            g_ptr_array_add(names, (char *)count->name);
    if (!names->len)
        return true;
    if (schedule->passes->len) {
        EventPass *latest = schedule->passes->pdata[schedule->passes->len - 1];
        const char *joined = record_format("%s,%s", latest->events, event);
        g_autoptr(Reply) reply = try_events(probe, joined, error);
        if (!reply)
            return false;
        if (counts_all(reply, latest->names) && counts_all(reply, names)) {
            latest->events = joined;
            g_ptr_array_extend(latest->names, names, NULL, NULL);
            return true;
        }
    }
    EventPass pass = {record_text(event), g_steal_pointer(&names)};
    g_ptr_array_add(schedule->passes, g_memdup2(&pass, sizeof pass));
    return true;
}

static bool add_defaults(EventSchedule *schedule, const Job *probe, GError **error) {
    CounterAccess *access = &schedule->access;
    g_autoptr(Reply) first = try_events(probe, EVENT_BRANCH_MISSES, error);
    if (!first)
        return false;
    const EventCount *misses = perf_find(first->events, EVENT_BRANCH_MISSES);
    if (first->complaint)
        *access = counter_access_refused("/", first->complaint);
    else if (!(misses->value > 0))
        *access = counter_access_absent("/", probe->cpu, misses->absence);

    g_auto(GStrv) events = events_split(EVENTS_DEFAULT);
    for (char **event = events; *event && !access->cause; event++) {
        bool is_first = g_str_equal(*event, EVENT_BRANCH_MISSES);
        g_autoptr(Reply) reply =
            is_first ? g_steal_pointer(&first) : try_events(probe, *event, error);
        if (!reply || !schedule_event(schedule, probe, *event, reply->events, error))
            return false;
        const char *key = event_key(*event);
        if (!is_scheduled(schedule, *event))
            access->lacking = access->lacking ? record_format("%s, %s", access->lacking, key) : key;
    }
    return true;
}

#define NOTE(schedule, ...) g_ptr_array_add((schedule)->notes, (char *)record_format(__VA_ARGS__))

static bool add_requested(EventSchedule *schedule, const Job *probe, const char *event,
                          GError **error) {
    g_autofree char *perf = g_find_program_in_path("perf");
    if (!perf)
        return FAIL(error, "--events needs perf, which is not installed");
    g_autoptr(Reply) reply = try_events(probe, event, error);
    if (!reply)
        return false;
    if (reply->complaint)
        return FAIL(error, "perf refuses the events '%s':\n%s", event, reply->complaint);
    if (!reply->events->len)
        NOTE(schedule, "the event %s is left out, since perf does not report it", event);
    EACH (EventCount, count, reply->events) {
        if (event_ignores_switch(count->name))
            NOTE(schedule,
                 "the event %s is left out, since perf gives it for the whole process "
                 "and not for the execution",
                 count->name);
        else if (count->absence)
            NOTE(schedule, "the event %s is left out, since perf gives it as %s", count->name,
                 count->absence);
        else if (count->was_narrowed)
            NOTE(schedule, "without privilege, perf counts %s in user space only: see %s", event,
                 event_key(count->name));
    }
    return schedule_event(schedule, probe, event, reply->events, error);
}

bool event_schedule_make(EventSchedule *schedule, int cpu, bool with_defaults, const char *events,
                         GError **error) {
    g_autoptr(Module) module = vmc_parse("probe.vmc", probe_text, strlen(probe_text), error);
    if (!module)
        return false;
    g_autoptr(GBytes) nothing = g_bytes_new_static("", 0);
    Subject subject = {.module = module, .input = nothing, .memory_size = PROBE_MEMORY};
    EngineSettings settings = engine_default_settings();
    Job probe = {PASS_TIME,  "tree",          &settings,
                 &subject,   PROBE_TIMEOUT,   .source_hash = hash_of_program(module),
                 .cpu = cpu, .executions = 1, .repeats = 1};

    *schedule = (EventSchedule){.passes = g_ptr_array_new(), .notes = g_ptr_array_new()};
    bool is_made = !with_defaults || add_defaults(schedule, &probe, error);
    g_auto(GStrv) requested = events ? events_split(events) : NULL;
    for (char **event = requested; is_made && event && *event; event++)
        is_made = add_requested(schedule, &probe, *event, error);
    return is_made;
}
