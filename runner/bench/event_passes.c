// The passes under perf, which follow a cell's timed rounds.
#include "runner/bench/bench.h"
#include "runner/cli/terminal.h"
#include "runner/measure/perf.h"

#include <math.h>

// Misses depend on the layout too, so the layouts of this many rounds are counted.
enum { COUNTED_ROUNDS = 4 };

// Adds a problem to the shard's facts, from where it reaches the run's doubts. Each is said once.
static bool note(const Bench *bench, const char *problem, GError **error) {
    if (!facts_add(bench->host, "events", "incomplete", problem,
                   "vmduel doctor checks the counters; perf list names the events"))
        return true;
    terminal_warning("%s", problem);
    return store_commit(bench->store, bench->host, error);
}

bool bench_note_event_gaps(const Bench *bench, GError **error) {
    EACH (const char, sentence, bench->events.notes)
        if (!note(bench, sentence, error))
            return false;
    const char *cause = bench->events.access.cause;
    static const char loss[] =
        "the run began with hardware counters, but had none when it was resumed";
    return !cause || bench->host->no_counters ||
           note(bench, record_format("%s: %s", loss, cause), error);
}

static unsigned counted_rounds(const Cell *cell) {
    return cell->engine->record->is_control ? 0 : MIN(cell->bench->config.trials, COUNTED_ROUNDS);
}

double event_passes_cost(const Cell *cell) {
    return (double)cell->record->trial_ns * counted_rounds(cell) * cell->bench->events.passes->len;
}

// Keeps the event's mean for one execution, but only if each of the `replies` has it, since cells
// can be compared only over the same rounds.
static bool keep_mean(const Cell *cell, const GPtrArray *replies, const char *name,
                      GError **error) {
    const char *key = event_key(name), *unit = NULL;
    double sum = 0, running = 1;
    EACH (Reply, reply, replies) {
        const EventCount *count = perf_find(reply->events, name);
        sum += count->value;
        running = fmin(running, count->running);
        unit = count->unit;
    }
    if (isnan(sum))
        return note(
            cell->bench,
            record_format("some cells lack %s, which perf ceased to count during the run", key),
            error);
    double mean = sum / (double)(cell->record->executions * cell->record->repeats) / replies->len;
    json_object_set_new(cell->record->counters, key,
                        json_pack("{so so so}", "value", value_number(mean), "unit",
                                  value_text(unit), "running", value_number(running)));
    return true;
}

static bool run_pass(const Cell *cell, const EventPass *pass, GError **error) {
    g_autoptr(GPtrArray) replies = g_ptr_array_new_with_free_func((GDestroyNotify)reply_free);
    for (unsigned round = 0; round < counted_rounds(cell); round++) {
        Job job = cell_job(cell, PASS_TIME, round);
        progress_show(cell->which->label);
        Reply *reply = job_launch(&job, pass->events, error);
        if (!reply)
            return false;
        g_ptr_array_add(replies, reply);
        progress_advance((double)cell->record->trial_ns);
        if (!cell_accept(cell, reply))
            return true;
        if (reply->complaint)
            return note(cell->bench,
                        record_format("some cells lack counters, since perf failed with %s",
                                      counter_access_quote(reply->complaint)),
                        error);
    }
    EACH (const char, name, pass->names)
        if (!keep_mean(cell, replies, name, error))
            return false;
    return true;
}

bool event_passes_run(const Cell *cell, GError **error) {
    if (counted_rounds(cell) == 0)
        return true;
    record_set_json(&cell->record->counters, json_object());
    EACH (EventPass, pass, cell->bench->events.passes)
        if (cell_is_open(cell) && !run_pass(cell, pass, error))
            return false;
    if (!cell_is_open(cell))
        record_set_json(&cell->record->counters, NULL);
    return true;
}
