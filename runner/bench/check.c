// The passes that come before any timing.
#include "runner/bench/bench.h"
#include "runner/cli/terminal.h"
#include "runner/measure/describe.h"
#include "runner/store/store.h"
#include "support/parallel.h"

#include <math.h>

// A trial's timed executions take about this long together.
#define TRIAL_NS 100e6
#define QUICK_TRIAL_NS 20e6
// An execution shorter than this is repeated within its sample.
#define SHORTEST_SAMPLE_NS 100e3

enum { MOST_REPEATS = 32, MOST_EXECUTIONS = 25 };

// Each cell's thread holds this, except while it waits for the cell's own worker.
static GMutex turn;

static Reply *launch(const Cell *cell, Pass pass, GError **error) {
    Job job = cell_job(cell, pass, 0);
    g_mutex_unlock(&turn);
    Reply *reply = job_launch(&job, NULL, error);
    g_mutex_lock(&turn);
    return reply;
}

static void size_trials(CellRecord *cell, const BenchConfig *config, const Figures *figures) {
    double time = fmax(1, (double)figures->time_ns);
    double each = time + (double)figures->prepare_ns;
    double repeats = fmin(ceil(SHORTEST_SAMPLE_NS / time), MOST_REPEATS);
    double fitting = round((config->quick ? QUICK_TRIAL_NS : TRIAL_NS) / (each * repeats));
    double executions =
        config->executions ? config->executions : CLAMP(fitting, 1, MOST_EXECUTIONS);
    cell->executions = llround(executions);
    cell->repeats = llround(repeats);
    cell->trial_ns = llround((double)figures->startup_ns + (executions * repeats + 1) * each);
}

static bool run_passes(const Cell *cell, GBytes **listing, GError **error) {
    CellRecord *record = cell->record;
    bool is_timed = cell->bench->config.trials > 0;
    g_autoptr(Reply) checked = launch(cell, PASS_CHECK, error);
    if (!checked || (!checked->figures->failure && !oracle_check(cell, checked, error)))
        return false;
    if (!cell_accept(cell, checked))
        return true;
    record->output_hash = hash_of_bytes(checked->attachment);
    if (is_timed)
        size_trials(record, &cell->bench->config, checked->figures);
    if (!engine_isa(cell->engine->engine))
        return true;

    g_autoptr(Reply) counted = launch(cell, PASS_COUNT, error);
    if (counted && cell_accept(cell, counted)) {
        record->counts = counted->figures->counts;
        record_set_json(&record->opcodes, json_incref(counted->figures->opcodes));
        record_set_json(&record->fusions, json_incref(counted->figures->fusions));
        *listing = g_bytes_ref(counted->attachment);
        if (!is_timed)
            record->status = CELL_OK;
    }
    return counted != NULL;
}

// The control is the first engine again, so it needs no passes of its own.
static void copy_to_control(CellRecord *control, const Cell *first) {
    if (!g_str_equal(first->record->status, CELL_OK))
        control->status = first->record->status;
    control->output_hash = first->record->output_hash;
    control->executions = first->record->executions;
    control->repeats = first->record->repeats;
    control->trial_ns = first->record->trial_ns;
}

static bool check_cell(const Cell *cell, GError **error) {
    g_autoptr(GBytes) listing = NULL;
    bool is_checked = cell->record->executions != ABSENT;
    if (cell->engine->record->is_control)
        copy_to_control(cell->record, cell->which->cells->pdata[0]);
    else if (!staging_prepare(cell, error) ||
             (cell_is_open(cell) && !is_checked && !run_passes(cell, &listing, error)))
        return false;
    Store *store = cell->bench->store;
    store_begin(store, STORE_WRITE);
    cell->record->listing = listing ? blobs_put(store, listing) : NULL;
    store_insert(store, cell->record);
    return store_end(store, error);
}

// Our engines go first, so that one of them can stage the case for the peers, and so that no peer
// stands in for the reference if one of ours can. Staging is not stored, so in a resumed run a peer
// is due again.
static void add_due(const BenchCase *which, bool are_peers, GPtrArray *due) {
    EACH (Cell, cell, which->cells)
        if (cell_is_open(cell) && (engine_peer(cell->engine->engine) != NULL) == are_peers &&
            (are_peers || cell->record->executions == ABSENT))
            g_ptr_array_add(due, cell);
}

static bool check_due(unsigned index, void *due, GError **error) {
    const Cell *cell = ((GPtrArray *)due)->pdata[index];
    g_mutex_lock(&turn);
    progress_show(cell->which->label);
    bool is_done = check_cell(cell, error);
    progress_advance(1);
    g_mutex_unlock(&turn);
    return is_done;
}

// Trials are sized by the times that these passes take, so a timed run does one cell at a time.
bool bench_check(const Bench *bench, GError **error) {
    g_autoptr(GPtrArray) due = g_ptr_array_new();
    EACH (BenchCase, which, bench->cases) {
        add_due(which, false, due);
        add_due(which, true, due);
    }
    bool is_timed = bench->config.trials > 0;
    progress_start(is_timed ? "checking" : "counting", due->len);
    return parallel_run_on(is_timed ? 1 : parallel_cores(), check_due, due->len, due, error);
}
