// The passes that come before any timing.
#include "runner/bench/cell.h"
#include "runner/measure/launch.h"
#include "runner/store/blobs.h"

#include <math.h>

// A trial's timed executions take about this long together.
#define TRIAL_NS 100e6
#define QUICK_TRIAL_NS 20e6
// An execution shorter than this is repeated within its sample.
#define SHORTEST_SAMPLE_NS 100e3
#define PROCESS_START_NS 10e6
// The reference engine may be this much slower than one that has passed.
#define REFERENCE_SLOWDOWN 2000

enum { MOST_REPEATS = 32, MOST_EXECUTIONS = 25 };

static void size_trials(const Cell *cell, const json_t *figures) {
    const Plan *plan = cell->bench->plan;
    double time = fmax(1, field_number(figures, "time_ns"));
    double each = time + field_number(figures, "reset_ns");
    double repeats = fmin(ceil(SHORTEST_SAMPLE_NS / time), MOST_REPEATS);
    double fitting = round((plan->quick ? QUICK_TRIAL_NS : TRIAL_NS) / (each * repeats));
    double executions = plan->executions ? plan->executions : CLAMP(fitting, 1, MOST_EXECUTIONS);
    double trial =
        PROCESS_START_NS + field_number(figures, "compile_ns") + (executions * repeats + 1) * each;
    json_object_update_new(
        cell->row, json_pack("{so so so}", "executions", value_rounded(executions), "repeats",
                             value_rounded(repeats), "trial_ns", value_rounded(trial)));
}

static json_t *describe_difference(GBytes *output, GBytes *expected, const char *judge) {
    size_t size = 0;
    size_t expected_size = 0;
    const uint8_t *bytes = g_bytes_get_data(output, &size);
    const uint8_t *expected_bytes = g_bytes_get_data(expected, &expected_size);
    for (size_t at = 0; at < size && at < expected_size; at++)
        if (bytes[at] != expected_bytes[at])
            return value_format("wrong output: byte %zu is 0x%02x, where %s gives 0x%02x", at,
                                bytes[at], judge, expected_bytes[at]);
    return value_format("wrong output: %zu bytes, where %s gives %zu", size, judge, expected_size);
}

// Holds a good reply against the right output, and fails it if they differ. The reference engine
// runs only now, when the program is known to end.
static bool verify_output(const Cell *cell, Reply *reply, GError **error) {
    BenchCase *which = cell->which;
    const char *judge = field_text(which->row, "checked_against");
    if (!which->expected) {
        Job job = cell_job(cell, PASS_CHECK);
        job.engine = judge;
        job.orders.description = (Hash){""};
        job.orders.timeout += REFERENCE_SLOWDOWN * field_number(reply->figures, "time_ns") / 1e9;
        g_autoptr(Reply) reference = launch_job(&job, NULL, error);
        if (!reference)
            return false;
        if (!reply_is_ok(reference)) {
            json_object_set_new(reply->figures, "status",
                                value_format("wrong output: it ends well, where %s gives %s", judge,
                                             field_text(reference->figures, "status")));
            return true;
        }
        which->expected = g_bytes_ref(reference->attachment);
    }
    if (!g_bytes_equal(reply->attachment, which->expected))
        json_object_set_new(reply->figures, "status",
                            describe_difference(reply->attachment, which->expected, judge));
    return true;
}

static bool run_passes(const Cell *cell, GBytes **listing, Progress *progress, GError **error) {
    Job job = cell_job(cell, PASS_CHECK);
    g_autoptr(Reply) checked = launch_job(&job, NULL, error);
    if (!checked || (reply_is_ok(checked) && !verify_output(cell, checked, error)))
        return false;
    if (!cell_accept(cell, checked, progress))
        return true;
    Hash output = hash_of_bytes(checked->attachment);
    json_object_set_new(cell->row, "output_hash", json_string(output.text));
    size_trials(cell, checked->figures);
    if (cell->engine->engine->kind != ENGINE_BYTECODE)
        return true;

    job = cell_job(cell, PASS_COUNT);
    g_autoptr(Reply) counted = launch_job(&job, NULL, error);
    if (counted && cell_accept(cell, counted, progress)) {
        json_object_del(counted->figures, "status");
        json_object_update(cell->row, counted->figures);
        *listing = g_bytes_ref(counted->attachment);
    }
    return counted != NULL;
}

static bool check_cell(const Cell *cell, Progress *progress, GError **error) {
    g_autoptr(GBytes) listing = NULL;
    if (cell->engine->is_control)
        fields_copy(cell->row, json_array_get(cell->which->cells, 0),
                    "status output_hash executions repeats trial_ns");
    else if (!run_passes(cell, &listing, progress, error))
        return false;
    Store *store = cell->bench->store;
    store_begin(store, STORE_WRITE);
    if (listing)
        json_object_set_new(cell->row, "listing", blobs_put(store, listing));
    store_put(store, "cells", cell->row);
    return store_end(store, error);
}

bool bench_check(const Bench *bench, GError **error) {
    const Matrix *matrix = bench->matrix;
    g_autoptr(GArray) due = g_array_new(FALSE, FALSE, sizeof(Cell));
    for (unsigned i = 0; i < matrix->cases->len; i++) {
        for (unsigned engine = 0; engine < matrix->engines->len; engine++) {
            Cell cell = cell_at(bench, matrix->cases->pdata[i], engine);
            if (cell_is_open(&cell) && !field_integer(cell.row, "executions"))
                g_array_append_val(due, cell);
        }
    }
    g_autoptr(Progress) progress = progress_new("checking", due->len);
    for (unsigned i = 0; i < due->len; i++) {
        const Cell *cell = &g_array_index(due, Cell, i);
        progress_show(progress, cell->which->label);
        if (!check_cell(cell, progress, error))
            return false;
        progress_advance(progress, 1);
    }
    return true;
}
