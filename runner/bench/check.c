// The passes that come before any timing.
#include "runner/bench/judge.h"
#include "runner/measure/launch.h"
#include "runner/store/blobs.h"

#include <math.h>

// A trial's timed executions take about this long together.
#define TRIAL_NS 100e6
#define QUICK_TRIAL_NS 20e6
// An execution shorter than this is repeated within its sample.
#define SHORTEST_SAMPLE_NS 100e3
#define PROCESS_START_NS 10e6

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

static bool run_passes(const Cell *cell, Judge *judge, GBytes **listing, Progress *progress,
                       GError **error) {
    Job job = cell_job(cell, PASS_CHECK);
    g_autoptr(Reply) checked = launch_job(&job, NULL, error);
    if (!checked || (reply_is_ok(checked) && !judge_output(judge, cell, checked, progress, error)))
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

static bool check_cell(const Cell *cell, Judge *judge, Progress *progress, GError **error) {
    g_autoptr(GBytes) listing = NULL;
    if (cell->engine->is_control)
        fields_copy(cell->row, json_array_get(cell->which->cells, 0),
                    "status output_hash executions repeats trial_ns");
    else if (!run_passes(cell, judge, &listing, progress, error))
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
    g_auto(Judge) judge = {0};
    for (unsigned i = 0; i < due->len; i++) {
        const Cell *cell = &g_array_index(due, Cell, i);
        progress_show(progress, cell->which->label);
        if (!check_cell(cell, &judge, progress, error))
            return false;
        progress_advance(progress, 1);
    }
    return true;
}
