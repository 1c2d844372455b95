// The timed passes. A round is one trial of every engine on one case, and is committed whole, so
// that the trials that the statistics pair always ran together.
#include "runner/bench/bench.h"
#include "runner/cli/terminal.h"
#include "runner/statistics/statistics.h"
#include "support/shuffle.h"

#include <math.h>

static bool build_layouts(const Bench *bench, GError **error) {
    progress_start("laying out", bench->engines->len);
    EACH (BenchEngine, engine, bench->engines) {
        progress_show("the code");
        EACH (BenchCase, which, bench->cases)
            if (cell_is_open(which->cells->pdata[engine_index]) &&
                !bench_build_layouts(engine, which->subject, error))
                return false;
        progress_advance(1);
    }
    return true;
}

static double trial_cost(const Cell *cell) {
    return (double)cell->record->trial_ns + cell->bench->config.pause * 1e9;
}

// Adds to `trials` unless the cell fails.
static bool run_trial(const Cell *cell, unsigned round, GPtrArray *trials, GError **error) {
    static bool has_timed; // the pause falls between trials
    progress_show(cell->which->label);
    if (has_timed)
        g_usleep((gulong)(cell->bench->config.pause * G_USEC_PER_SEC));
    has_timed = true;
    Job job = cell_job(cell, PASS_TIME, round);
    g_autoptr(Reply) reply = job_launch(&job, NULL, error);
    progress_advance(trial_cost(cell));
    if (!reply || !cell_accept(cell, reply))
        return reply != NULL;
    const CellRecord *key = cell->record;
    const Figures *figures = reply->figures;
    TrialRecord trial = {trial_type(),
                         key->run,
                         key->shard,
                         key->case_id,
                         key->engine_id,
                         .round = round,
                         .place = trials->len,
                         .layout = job.layout,
                         .repeats = job.repeats,
                         .compile_ns = MAX(figures->compile_ns, 0),
                         .startup_ns = figures->startup_ns,
                         .first_ns = figures->first_ns,
                         .time_ns = figures->time_ns,
                         .off_cpu = figures->off_cpu,
                         .executions = json_incref(figures->executions)};
    g_ptr_array_add(trials, g_memdup2(&trial, sizeof trial));
    return true;
}

static bool run_round(const Bench *bench, const BenchCase *which, unsigned round, GError **error) {
    // The order depends only on the seed, the case and the round, so a resumed run keeps to it.
    g_autofree unsigned *order =
        SHUFFLE_ORDER(which->cells->len, bench->config.seed, which->record->case_id, round);
    g_autoptr(GPtrArray) trials = g_ptr_array_new_with_free_func(record_free);
    for (unsigned place = 0; place < which->cells->len; place++) {
        const Cell *cell = which->cells->pdata[order[place]];
        if (cell_is_open(cell) && !run_trial(cell, round, trials, error))
            return false;
    }
    store_begin(bench->store, STORE_WRITE);
    EACH (TrialRecord, trial, trials)
        store_insert(bench->store, trial);
    EACH (Cell, cell, which->cells)
        if (!cell_is_open(cell))
            store_insert(bench->store, cell->record);
    return store_end(bench->store, error);
}

// Over the trials that have the figure at this offset.
static int64_t median_of(const GPtrArray *trials, size_t offset) {
    g_autofree double *values = g_new(double, trials->len);
    size_t count = 0;
    EACH (TrialRecord, trial, trials)
        if (G_STRUCT_MEMBER(int64_t, trial, offset) != ABSENT)
            values[count++] = (double)G_STRUCT_MEMBER(int64_t, trial, offset);
    return count ? llround(statistics_median(values, count)) : ABSENT;
}

// Its trials come from the store, since some may have run before the run was resumed.
static bool finish_cell(Store *store, const Cell *cell, GError **error) {
    CellRecord *record = cell->record;
    store_begin(store, STORE_WRITE);
    g_autoptr(GPtrArray) trials = store_select(
        store, trial_type(), "SELECT * FROM trials WHERE run = ? AND case_id = ? AND engine_id = ?",
        "iii", record->run, record->case_id, record->engine_id);
    if (cell_is_open(cell) && trials->len) {
        record->status = CELL_OK;
        record->time_ns = median_of(trials, offsetof(TrialRecord, time_ns));
        record->startup_ns = median_of(trials, offsetof(TrialRecord, startup_ns));
        record->first_ns = median_of(trials, offsetof(TrialRecord, first_ns));
        if (!engine_peer(cell->engine->engine)) // whose compiling is lost in its start-up
            record->compile_ns = median_of(trials, offsetof(TrialRecord, compile_ns));
    }
    store_insert(store, record);
    return store_end(store, error);
}

static bool time_case(const Bench *bench, const BenchCase *which, unsigned first_round,
                      GError **error) {
    for (unsigned round = first_round; round < bench->config.trials; round++)
        if (!run_round(bench, which, round, error))
            return false;
    EACH (Cell, cell, which->cells)
        if (cell_is_open(cell) &&
            !(event_passes_run(cell, error) && finish_cell(bench->store, cell, error)))
            return false;
    return true;
}

bool bench_time(const Bench *bench, GError **error) {
    Store *store = bench->store;
    g_autofree unsigned *done = g_new(unsigned, bench->cases->len); // the rounds of each case
    double cost = 0;
    store_begin(store, STORE_READ);
    EACH (BenchCase, which, bench->cases) {
        done[which_index] =
            store_integer(store, "SELECT max(round) + 1 FROM trials WHERE run = ? AND case_id = ?",
                          "ii", bench->host->run, which->record->case_id);
        unsigned left = bench->config.trials - done[which_index];
        EACH (Cell, cell, which->cells)
            cost += cell_is_open(cell) ? trial_cost(cell) * left + event_passes_cost(cell) : 0;
    }
    if (!store_end(store, error) || !build_layouts(bench, error))
        return false;

    progress_start("timing", cost);
    EACH (BenchCase, which, bench->cases)
        if (!time_case(bench, which, done[which_index], error))
            return false;
    return true;
}
