#include "runner/bench/judge.h"

#include "runner/cli/terminal.h"
#include "runner/measure/launch.h"
#include "vms/engine/defaults.h"

// The reference engine may be this much slower than one that has passed.
#define REFERENCE_SLOWDOWN 2000

void judge_clear(Judge *judge) {
    g_clear_pointer(&judge->reference, reply_free);
}

// The reference engine runs only now, when the program is known to end.
static bool ask_reference(Judge *judge, const Cell *cell, const char *name, const Reply *reply,
                          GError **error) {
    if (judge->which != cell->which)
        judge_clear(judge);
    judge->which = cell->which;
    Job job = cell_job(cell, PASS_CHECK);
    job.engine = name;
    job.orders.description = (Hash){""};
    job.orders.timeout += REFERENCE_SLOWDOWN * field_number(reply->figures, "time_ns") / 1e9;
    return judge->reference || (judge->reference = launch_job(&job, NULL, error));
}

// All engines meet the same traps, except that each has a stack of its own depth. That, a time-out
// and a crash say nothing of what the program does.
static bool has_verdict(const Reply *reference) {
    const char *status = field_text(reference->figures, "status");
    return reply_is_ok(reference) ||
           (g_str_has_prefix(status, "trap") && !g_str_has_suffix(status, trap_name(TRAP_STACK)));
}

// The first engine that ended well stands in for the reference. If that was before the run was
// resumed, it has to give its output again.
static bool appoint_stand_in(const Cell *cell, const Reply *reply, GError **error) {
    const Bench *bench = cell->bench;
    BenchCase *which = cell->which;
    Cell first = cell_at(bench, which, 0);
    for (unsigned i = 1; first.row != cell->row && !field_text(first.row, "output_hash"); i++)
        first = cell_at(bench, which, i);
    Job job = cell_job(&first, PASS_CHECK);
    g_autoptr(Reply) again = NULL;
    if (first.row != cell->row && !(again = launch_job(&job, NULL, error)))
        return false;
    if (again && !reply_is_ok(again))
        return FAIL(error, "%s no longer runs on %s: %s", which->label, first.engine->name,
                    field_text(again->figures, "status"));
    which->expected = g_bytes_ref((again ? again : reply)->attachment);
    json_object_set_new(which->row, "checked_against", value_text(first.engine->name));
    store_begin(bench->store, STORE_WRITE);
    store_execute(bench->store,
                  "UPDATE cases SET checked_against = ? WHERE run = ? AND case_id = ?", "sii",
                  first.engine->name, bench->key.run, (int64_t)which->id);
    return store_end(bench->store, error);
}

static char *describe_difference(GBytes *output, const BenchCase *which) {
    const char *source = field_text(which->row, "checked_against");
    size_t size = 0;
    size_t expected_size = 0;
    const uint8_t *bytes = g_bytes_get_data(output, &size);
    const uint8_t *expected = g_bytes_get_data(which->expected, &expected_size);
    for (size_t at = 0; at < size && at < expected_size; at++)
        if (bytes[at] != expected[at])
            return g_strdup_printf("byte %zu is 0x%02x, where %s gives 0x%02x", at, bytes[at],
                                   source, expected[at]);
    return g_strdup_printf("%zu bytes, where %s gives %zu", size, source, expected_size);
}

// A script's `expect` can be wrong too, or mean another input, so the reference is asked as well.
static json_t *describe_fault(const Judge *judge, const Cell *cell, const char *name,
                              const Reply *reply) {
    g_autofree char *difference = describe_difference(reply->attachment, cell->which);
    const Reply *reference = judge->reference;
    if (!has_verdict(reference))
        return value_format("wrong output: %s; either may be at fault, since %s cannot finish",
                            difference, name);
    if (reply_is_ok(reference) && g_bytes_equal(reference->attachment, reply->attachment))
        return value_format("wrong output: %s; the program or its script is at fault, not the "
                            "engine, since %s gives the same output",
                            difference, name);
    return value_format("wrong output: %s", difference);
}

bool judge_output(Judge *judge, const Cell *cell, Reply *reply, Progress *progress,
                  GError **error) {
    BenchCase *which = cell->which;
    if (which->expected && g_bytes_equal(reply->attachment, which->expected))
        return true;
    g_autofree char *name = defaults_get("reference");
    if (!ask_reference(judge, cell, name, reply, error))
        return false;
    const char *outcome = field_text(judge->reference->figures, "status");
    if (!which->expected && reply_is_ok(judge->reference))
        which->expected = g_bytes_ref(judge->reference->attachment);
    if (!which->expected && !has_verdict(judge->reference)) {
        if (!appoint_stand_in(cell, reply, error))
            return false;
        progress_hide(progress);
        terminal_warning("%s: the reference engine, %s, cannot finish (%s), so the outputs are "
                         "checked only against that of %s",
                         which->label, name, outcome, field_text(which->row, "checked_against"));
    }
    if (!which->expected)
        json_object_set_new(
            reply->figures, "status",
            value_format("wrong output: it ends well, where %s gives %s", name, outcome));
    else if (!g_bytes_equal(reply->attachment, which->expected))
        json_object_set_new(reply->figures, "status", describe_fault(judge, cell, name, reply));
    return true;
}
