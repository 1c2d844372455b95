#include "runner/bench/counters.h"

#include "runner/bench/layouts.h"
#include "runner/cli/terminal.h"
#include "runner/host/facts.h"
#include "runner/measure/events.h"
#include "runner/measure/launch.h"

#include <math.h>

// Misses depend on the layout too, so the layouts of this many rounds are counted.
enum { COUNTED_ROUNDS = 4 };

static json_t *read_host(const Bench *bench) {
    return store_row(bench->store,
                     "SELECT facts, no_counters FROM hosts WHERE run = ? AND shard = ?", "ii",
                     bench->key.run, bench->key.shard);
}

// Adds a problem to the shard's facts, from where it reaches the run's doubts. Each is said once.
static bool note(const Bench *bench, const char *problem, GError **error) {
    g_autoptr(json_t) fact =
        fact_new("events", "incomplete", problem,
                 "vmduel doctor checks the counters; perf list names the events");
    store_begin(bench->store, STORE_WRITE);
    g_autoptr(json_t) host = read_host(bench);
    json_t *facts = json_object_get(host, "facts");
    bool is_new = true;
    FOR_EACH (known, facts)
        is_new &= !json_equal(known, fact);
    if (is_new) {
        terminal_warning("%s", problem);
        json_array_append(facts, fact);
        store_execute(bench->store, "UPDATE hosts SET facts = ? WHERE run = ? AND shard = ?", "jii",
                      facts, bench->key.run, bench->key.shard);
    }
    return store_end(bench->store, error);
}

bool counters_record_plan(const Bench *bench, GError **error) {
    FOR_EACH (sentence, bench->counters->notes)
        if (!note(bench, json_string_value(sentence), error))
            return false;
    store_begin(bench->store, STORE_READ);
    g_autoptr(json_t) host = read_host(bench);
    if (!store_end(bench->store, error))
        return false;
    const char *cause = bench->counters->access.cause;
    if (!cause || field_text(host, "no_counters"))
        return true;
    g_autofree char *problem = g_strconcat(
        "the run began with hardware counters, but had none when it was resumed: ", cause, NULL);
    return note(bench, problem, error);
}

static unsigned counted_rounds(const Cell *cell) {
    return cell->engine->is_control ? 0 : MIN(cell->bench->plan->trials, COUNTED_ROUNDS);
}

double counters_cost(const Cell *cell) {
    size_t runs = counted_rounds(cell) * json_array_size(cell->bench->counters->passes);
    return cell_is_open(cell) ? field_number(cell->row, "trial_ns") * (double)runs : 0;
}

// The event's mean for one execution; NULL unless each of the `samples` has it, since cells can be
// compared only over the same rounds.
static json_t *average(const Cell *cell, const json_t *samples, const char *name) {
    double sum = 0;
    double running = 1;
    FOR_EACH (counts, samples) {
        const json_t *count = json_object_get(counts, name);
        sum += field_number(count, "value");
        running = fmin(running, field_number(count, "running"));
    }
    if (isnan(sum))
        return NULL;
    double executions = field_number(cell->row, "executions") * field_number(cell->row, "repeats");
    double mean = sum / executions / (double)json_array_size(samples);
    return json_pack("{so so so}", "value", value_number(mean), "unit",
                     field_take(json_object_get(json_array_get(samples, 0), name), "unit"),
                     "running", value_number(running));
}

static bool keep_means(const Cell *cell, const json_t *pass, const json_t *samples,
                       Progress *progress, GError **error) {
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach (json_object_get(pass, "names"), name, unused) {
        g_autofree char *key = event_key(name);
        json_t *mean = average(cell, samples, name);
        if (mean) {
            json_object_set_new(json_object_get(cell->row, "counters"), key, mean);
            continue;
        }
        g_autofree char *problem =
            g_strdup_printf("some cells lack %s, which perf ceased to count during the run", key);
        progress_hide(progress);
        if (!note(cell->bench, problem, error))
            return false;
    }
    return true;
}

static bool note_failure(const Cell *cell, const char *complaint, Progress *progress,
                         GError **error) {
    g_autofree char *quote = counter_access_quote(complaint);
    g_autofree char *problem =
        g_strconcat("some cells lack counters, since perf failed with ", quote, NULL);
    progress_hide(progress);
    return note(cell->bench, problem, error);
}

static bool run_pass(const Cell *cell, const json_t *pass, Progress *progress, GError **error) {
    g_autoptr(json_t) samples = json_array();
    for (unsigned round = 0; round < counted_rounds(cell); round++) {
        Job job = cell_job(cell, PASS_TIME);
        job.orders.layout = cell_layout(cell, round);
        progress_show(progress, cell->which->label);
        g_autoptr(Reply) reply = launch_job(&job, field_text(pass, "events"), error);
        progress_advance(progress, field_number(cell->row, "trial_ns"));
        if (!reply || !cell_accept(cell, reply, progress))
            return reply != NULL;
        if (field_text(reply->figures, "complaint"))
            return note_failure(cell, field_text(reply->figures, "complaint"), progress, error);
        json_array_append_new(samples, field_take(reply->figures, "counts"));
    }
    return keep_means(cell, pass, samples, progress, error);
}

bool counters_measure(const Cell *cell, Progress *progress, GError **error) {
    if (counted_rounds(cell) == 0)
        return true;
    json_object_set_new(cell->row, "counters", json_object());
    FOR_EACH (pass, cell->bench->counters->passes)
        if (cell_is_open(cell) && !run_pass(cell, pass, progress, error))
            return false;
    if (!cell_is_open(cell))
        json_object_set_new(cell->row, "counters", json_null());
    return true;
}
