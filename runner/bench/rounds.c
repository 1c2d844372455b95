// The timed passes. A round is one trial of every engine on one case, and is committed whole, so
// that the trials that the statistics pair always ran together.
#include "runner/bench/counters.h"
#include "runner/bench/layouts.h"
#include "runner/measure/launch.h"
#include "runner/statistics/statistics.h"
#include "support/shuffle.h"

typedef struct {
    const Bench *bench;
    Progress *progress;
    bool has_timed; // the pause falls between trials
} Schedule;

static json_t *median_of(const json_t *values, const char *key) {
    g_autofree double *numbers = g_new(double, json_array_size(values));
    FOR_EACH (value, values)
        numbers[value_index] = key ? field_number(value, key) : json_number_value(value);
    return value_rounded(statistics_median(numbers, json_array_size(values)));
}

static double trial_cost(const Cell *cell) {
    return cell_is_open(cell) ? field_number(cell->row, "trial_ns") + cell->bench->plan->pause * 1e9
                              : 0;
}

static bool run_trial(Schedule *schedule, const Cell *cell, unsigned round, json_t *trials,
                      GError **error) {
    progress_show(schedule->progress, cell->which->label);
    if (schedule->has_timed)
        g_usleep((gulong)(schedule->bench->plan->pause * G_USEC_PER_SEC));
    schedule->has_timed = true;
    Job job = cell_job(cell, PASS_TIME);
    job.orders.layout = cell_layout(cell, round);
    g_autoptr(Reply) reply = launch_job(&job, NULL, error);
    progress_advance(schedule->progress, trial_cost(cell));
    if (!reply || !cell_accept(cell, reply, schedule->progress))
        return reply != NULL;
    json_t *trial = json_pack("{si si si so}", "round", round, "place",
                              (int)json_array_size(trials), "layout", job.orders.layout, "time_ns",
                              median_of(json_object_get(reply->figures, "executions"), NULL));
    fields_copy(trial, cell->row, "run shard case_id engine_id repeats");
    json_array_append_new(trials,
                          fields_copy(trial, reply->figures, "compile_ns off_cpu executions"));
    return true;
}

static bool run_round(Schedule *schedule, BenchCase *which, unsigned round, GError **error) {
    const Bench *bench = schedule->bench;
    // The order depends only on the seed, the case and the round, so a resumed run keeps to it.
    g_autofree unsigned *order =
        SHUFFLE_ORDER(bench->matrix->engines->len, bench->plan->seed, which->id, round);
    g_autoptr(json_t) trials = json_array();
    g_autoptr(json_t) failed = json_array();
    for (unsigned place = 0; place < bench->matrix->engines->len; place++) {
        Cell cell = cell_at(bench, which, order[place]);
        if (!cell_is_open(&cell))
            continue;
        if (!run_trial(schedule, &cell, round, trials, error))
            return false;
        if (!cell_is_open(&cell))
            json_array_append(failed, cell.row);
    }
    store_begin(bench->store, STORE_WRITE);
    FOR_EACH (trial, trials)
        store_put(bench->store, "trials", trial);
    FOR_EACH (row, failed)
        store_put(bench->store, "cells", row);
    return store_end(bench->store, error);
}

static bool finish_cell(Schedule *schedule, const Cell *cell, GError **error) {
    Store *store = schedule->bench->store;
    if (!counters_measure(cell, schedule->progress, error))
        return false;
    store_begin(store, STORE_WRITE);
    g_autoptr(json_t) trials = store_rows(
        store,
        "SELECT time_ns, compile_ns FROM trials WHERE run = ? AND case_id = ? AND engine_id = ?",
        "iii", schedule->bench->key.run, (int64_t)cell->which->id,
        field_integer(cell->row, "engine_id"));
    if (cell_is_open(cell) && json_array_size(trials))
        json_object_update_new(cell->row, json_pack("{ss so so}", "status", "ok", "time_ns",
                                                    median_of(trials, "time_ns"), "compile_ns",
                                                    median_of(trials, "compile_ns")));
    store_put(store, "cells", cell->row);
    return store_end(store, error);
}

static bool time_case(Schedule *schedule, BenchCase *which, unsigned first_round, GError **error) {
    const Bench *bench = schedule->bench;
    for (unsigned round = first_round; round < bench->plan->trials; round++)
        if (!run_round(schedule, which, round, error))
            return false;
    for (unsigned engine = 0; engine < bench->matrix->engines->len; engine++) {
        Cell cell = cell_at(bench, which, engine);
        if (cell_is_open(&cell) && !finish_cell(schedule, &cell, error))
            return false;
    }
    return true;
}

static unsigned rounds_done(const Bench *bench, const BenchCase *which) {
    g_autoptr(json_t) row = store_row(
        bench->store, "SELECT max(round) + 1 AS done FROM trials WHERE run = ? AND case_id = ?",
        "ii", bench->key.run, (int64_t)which->id);
    return field_integer(row, "done");
}

static double case_cost(const Bench *bench, BenchCase *which, unsigned done) {
    const Plan *plan = bench->plan;
    double cost = 0;
    for (unsigned engine = 0; engine < bench->matrix->engines->len; engine++) {
        Cell cell = cell_at(bench, which, engine);
        cost += trial_cost(&cell) * (plan->trials - done);
        cost += counters_cost(&cell);
    }
    return cost;
}

bool bench_time(const Bench *bench, GError **error) {
    const GPtrArray *cases = bench->matrix->cases;
    g_autofree unsigned *done = g_new(unsigned, cases->len);
    double cost = 0;
    store_begin(bench->store, STORE_READ);
    for (unsigned i = 0; i < cases->len; i++) {
        done[i] = rounds_done(bench, cases->pdata[i]);
        cost += case_cost(bench, cases->pdata[i], done[i]);
    }
    if (!store_end(bench->store, error) || !bench_build_layouts(bench, error))
        return false;

    g_autoptr(Progress) progress = progress_new("timing", cost);
    Schedule schedule = {.bench = bench, .progress = progress};
    for (unsigned i = 0; i < cases->len; i++)
        if (!time_case(&schedule, cases->pdata[i], done[i], error))
            return false;
    store_begin(bench->store, STORE_WRITE);
    runs_finish(bench->store, bench->key);
    return store_end(bench->store, error);
}
