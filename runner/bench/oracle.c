// Decides whether an engine's output is right, and whose fault it is if not.
// The right output is the script's `expect` or else the reference engine's. Where that engine
// cannot finish, the first engine that does stands in for it.
#include "runner/bench/bench.h"
#include "runner/cli/terminal.h"
#include "runner/measure/timing.h"

// The reference engine may be this much slower than one that has passed.
#define REFERENCE_SLOWDOWN 2000
// A real program can be long, so there it gets only the usual time-out, and is not started if it
// would pass that at about its usual slowdown.
#define USUAL_SLOWDOWN 10

// The reference engine runs only now, when the program is known to end.
static Reply *ask_reference(const Cell *cell, const char *name, const Reply *reply,
                            GError **error) {
    Job job = cell_job(cell, PASS_CHECK, 0);
    job.engine = name;
    job.staged = NULL;
    job.description_hash = job.output_hash = NULL;
    double seconds = (double)reply->figures->time_ns / 1e9;
    if (!job.subject->module->invocation.binary) {
        job.timeout += REFERENCE_SLOWDOWN * seconds;
    } else if (USUAL_SLOWDOWN * seconds > job.timeout) {
        Reply *untried = reply_new();
        untried->figures->failure = "it would outlast --timeout";
        return untried;
    }
    return job_launch(&job, NULL, error);
}

// All engines meet the same traps, except that each has a stack of its own depth. That, a time-out
// and a crash say nothing of what the program does.
static bool has_verdict(const Reply *reference) {
    const char *failure = reference->figures->failure;
    return !failure || g_str_has_prefix(failure, trap_name(TRAP_EXIT)) ||
           (g_str_has_prefix(failure, TRAPPED) &&
            !g_str_has_prefix(failure + strlen(TRAPPED), trap_name(TRAP_STACK)));
}

static bool can_stand_in(const Cell *cell) {
    return cell->record->output_hash && (!engine_peer(cell->engine->engine) || cell->which->staged);
}

// If the stand-in ended well before the run was resumed, it has to give its output again.
static bool appoint_stand_in(const Cell *cell, const Reply *reply, GError **error) {
    BenchCase *which = cell->which;
    const Cell *first = which->cells->pdata[0];
    for (unsigned i = 1; first != cell && !can_stand_in(first); i++)
        first = which->cells->pdata[i];
    const char *name = first->engine->record->name;
    Job job = cell_job(first, PASS_CHECK, 0);
    g_autoptr(Reply) again = NULL;
    if (first != cell && !(again = job_launch(&job, NULL, error)))
        return false;
    if (again && again->figures->failure)
        return FAIL(error, "%s no longer runs on %s: %s", which->label, name,
                    again->figures->failure);
    which->expected = g_bytes_ref((again ? again : reply)->attachment);
    which->record->checked_against = name;
    return store_commit(cell->bench->store, which->record, error);
}

static const char *describe_difference(GBytes *output, const BenchCase *which) {
    const char *source = which->record->checked_against;
    size_t size = 0;
    size_t expected_size = 0;
    const uint8_t *bytes = g_bytes_get_data(output, &size);
    const uint8_t *expected = g_bytes_get_data(which->expected, &expected_size);
    for (size_t at = 0; at < size && at < expected_size; at++)
        if (bytes[at] != expected[at])
            return record_format("byte %zu is 0x%02x, where %s gives 0x%02x", at, bytes[at], source,
                                 expected[at]);
    return record_format("%zu bytes, where %s gives %zu", size, source, expected_size);
}

// A script's `expect` can be wrong too, or mean another input, so the reference is asked as well.
static const char *describe_fault(const BenchCase *which, const char *name, GBytes *output) {
    const Reply *reference = which->reference;
    if (!which->expected)
        return record_format("wrong output: it ends well, where %s gives %s", name,
                             reference->figures->failure);
    const char *difference = describe_difference(output, which);
    if (!has_verdict(reference))
        return record_format("wrong output: %s; either may be at fault, since %s cannot finish",
                             difference, name);
    if (!reference->figures->failure && g_bytes_equal(reference->attachment, output))
        return record_format("wrong output: %s; the program or its script is at fault, not the "
                             "engine, since %s gives the same output",
                             difference, name);
    return record_format("wrong output: %s", difference);
}

static bool is_expected(const BenchCase *which, const Reply *reply) {
    return which->expected && g_bytes_equal(reply->attachment, which->expected);
}

bool oracle_check(const Cell *cell, Reply *reply, GError **error) {
    BenchCase *which = cell->which;
    if (is_expected(which, reply))
        return true;
    g_autofree char *name = subject_reference(which->subject);
    if (!which->reference && !(which->reference = ask_reference(cell, name, reply, error)))
        return false;
    const char *failure = which->reference->figures->failure;
    if (!which->expected && !failure)
        which->expected = g_bytes_ref(which->reference->attachment);
    if (!which->expected && !has_verdict(which->reference)) {
        if (!appoint_stand_in(cell, reply, error))
            return false;
        terminal_warning("%s: the reference engine, %s, cannot finish (%s), so the outputs are "
                         "checked only against that of %s",
                         which->label, name, failure, which->record->checked_against);
    }
    if (!is_expected(which, reply))
        reply->figures->failure = describe_fault(which, name, reply->attachment);
    return true;
}
