#include "runner/bench/counter_plan.h"

#include "compiler/front/front.h"
#include "runner/measure/events.h"
#include "runner/measure/launch.h"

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

typedef struct {
    CounterPlan *plan;
    Job probe;
    json_t *countable; // as the passes, but with one event or group in each
    json_t *names;     // of all that they count
} Planner;

// Gives the reply's figures, which have "counts" or perf's "complaint".
static json_t *probe(const Planner *planner, const char *events, GError **error) {
    g_autoptr(Reply) reply = launch_job(&planner->probe, events, error);
    if (reply && reply_is_ok(reply))
        return json_incref(reply->figures);
    if (reply)
        g_set_error(error, VMDUEL_ERROR, ERROR_INPUT, "cannot try the counters: %s",
                    field_text(reply->figures, "status"));
    return NULL;
}

static json_t *new_pass(const char *events, json_t *names) {
    return json_pack("{so so}", "events", value_text(events), "names", names);
}

// Takes on those of the event's counts that are usable and new. Gives whether any is usable.
static bool adopt(Planner *planner, const char *event, json_t *counts) {
    g_autoptr(json_t) names = json_object();
    bool is_usable = false;
    const char *name = NULL;
    json_t *count = NULL;
    json_object_foreach (counts, name, count) {
        if (field_text(count, "absence") || event_ignores_switch(name))
            continue;
        is_usable = true;
        if (!json_object_get(planner->names, name))
            json_object_set(names, name, count);
    }
    json_object_update(planner->names, names);
    if (json_object_size(names))
        json_array_append_new(planner->countable, new_pass(event, g_steal_pointer(&names)));
    return is_usable;
}

static bool try_defaults(Planner *planner, GError **error) {
    CounterAccess *access = &planner->plan->access;
    g_autoptr(json_t) first = probe(planner, EVENT_BRANCH_MISSES, error);
    if (!first)
        return false;
    const json_t *misses = json_object_get(json_object_get(first, "counts"), EVENT_BRANCH_MISSES);
    if (field_text(first, "complaint"))
        *access = counter_access_refused("/", field_text(first, "complaint"));
    else if (!(field_number(misses, "value") > 0))
        *access = counter_access_absent("/", planner->probe.orders.cpu,
                                        misses ? field_text(misses, "absence") : "unknown");
    if (access->cause)
        return true;

    g_auto(GStrv) events = events_split(EVENTS_DEFAULT);
    g_autoptr(json_t) lacking = json_array();
    for (char **event = events; *event; event++) {
        bool is_first = g_str_equal(*event, EVENT_BRANCH_MISSES);
        g_autoptr(json_t) tried = is_first ? json_incref(first) : probe(planner, *event, error);
        if (!tried)
            return false;
        g_autofree char *key = event_key(*event);
        if (!adopt(planner, *event, json_object_get(tried, "counts")))
            json_array_append_new(lacking, value_text(key));
    }
    access->lacking = json_array_size(lacking) ? values_join(lacking, ", ") : NULL;
    return true;
}

// A sentence on how the count differs from the event that was asked for, or NULL.
static json_t *note_on(const char *asked, const char *name, const json_t *count) {
    g_autofree char *key = event_key(name);
    if (event_ignores_switch(name))
        return value_format("the event %s is left out, since perf gives it for the whole process "
                            "and not for the execution",
                            name);
    if (field_text(count, "absence"))
        return value_format("the event %s is left out, since perf gives it as %s", name,
                            field_text(count, "absence"));
    if (json_is_true(json_object_get(count, "narrowed")))
        return value_format("without privilege, perf counts %s in user space only: see %s", asked,
                            key);
    return NULL;
}

static bool try_requested(Planner *planner, const char *event, GError **error) {
    g_autoptr(json_t) tried = probe(planner, event, error);
    if (!tried)
        return false;
    g_autofree char *perf = g_find_program_in_path("perf");
    if (!perf)
        return FAIL(error, "--events needs perf, which is not installed");
    if (field_text(tried, "complaint"))
        return FAIL(error, "perf refuses the events '%s':\n%s", event,
                    field_text(tried, "complaint"));
    json_t *counts = json_object_get(tried, "counts");
    if (json_object_size(counts) == 0)
        json_array_append_new(
            planner->plan->notes,
            value_format("the event %s is left out, since perf does not report it", event));
    const char *name = NULL;
    json_t *count = NULL;
    json_object_foreach (counts, name, count) {
        json_t *note = note_on(event, name, count);
        if (note)
            json_array_append_new(planner->plan->notes, note);
    }
    adopt(planner, event, counts);
    return true;
}

static json_t *join_passes(const json_t *first, const json_t *second) {
    g_autofree char *events =
        g_strconcat(field_text(first, "events"), ",", field_text(second, "events"), NULL);
    json_t *names = json_copy(json_object_get(first, "names"));
    json_object_update(names, json_object_get(second, "names"));
    return new_pass(events, names);
}

static bool counts_all(const json_t *pass, const json_t *counts) {
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach (json_object_get(pass, "names"), name, unused)
        if (!(field_number(json_object_get(counts, name), "running") >= WHOLE_TIME))
            return false;
    return true;
}

// Each event joins the latest pass if they all still count together, and else starts the next.
// Left to multiplex, the kernel would not get round to some within a short execution.
static bool fill_passes(const Planner *planner, GError **error) {
    json_t *passes = planner->plan->passes;
    FOR_EACH (single, planner->countable) {
        size_t size = json_array_size(passes);
        if (size > 0) {
            g_autoptr(json_t) joined = join_passes(json_array_get(passes, size - 1), single);
            g_autoptr(json_t) tried = probe(planner, field_text(joined, "events"), error);
            if (!tried)
                return false;
            if (counts_all(joined, json_object_get(tried, "counts"))) {
                json_array_set(passes, size - 1, joined);
                continue;
            }
        }
        json_array_append(passes, single);
    }
    return true;
}

static bool try_all(Planner *planner, bool with_defaults, const char *events, GError **error) {
    if (with_defaults && !try_defaults(planner, error))
        return false;
    g_auto(GStrv) requested = events ? events_split(events) : NULL;
    for (char **event = requested; event && *event; event++)
        if (!try_requested(planner, *event, error))
            return false;
    return fill_passes(planner, error);
}

CounterPlan *counter_plan_new(int cpu, bool with_defaults, const char *events, GError **error) {
    g_autoptr(Module) program = vmc_parse("probe.vmc", probe_text, strlen(probe_text), error);
    if (!program)
        return NULL;
    g_autoptr(GBytes) nothing = g_bytes_new_static("", 0);
    Subject subject = {.program = program, .input = nothing, .memory_size = PROBE_MEMORY};
    EngineSettings settings = engine_default_settings();
    JobOrders orders = {.pass = PASS_TIME,
                        .timeout = PROBE_TIMEOUT,
                        .source = hash_of_program(program),
                        .output = hash_of_bytes(nothing),
                        .cpu = cpu,
                        .executions = 1,
                        .repeats = 1};

    g_autoptr(CounterPlan) plan = g_new(CounterPlan, 1);
    *plan = (CounterPlan){.passes = json_array(), .notes = json_array()};
    g_autoptr(json_t) countable = json_array();
    g_autoptr(json_t) names = json_object();
    Planner planner = {
        .plan = plan,
        .probe = {.orders = orders, .engine = "tree", .settings = &settings, .subject = &subject},
        .countable = countable,
        .names = names,
    };
    return try_all(&planner, with_defaults, events, error) ? g_steal_pointer(&plan) : NULL;
}

void counter_plan_free(CounterPlan *plan) {
    json_decref(plan->passes);
    counter_access_clear(&plan->access);
    json_decref(plan->notes);
    g_free(plan);
}
