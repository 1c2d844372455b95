#include "runner/bench/bench.h"

#include "runner/cli/terminal.h"
#include "vms/engine/layouts.h"

void bench_clear(Bench *bench) {
    g_clear_pointer(&bench->cases, g_ptr_array_unref);
    g_clear_pointer(&bench->engines, g_ptr_array_unref);
    g_clear_pointer(&bench->events, event_schedule_free);
    g_clear_pointer(&bench->store, store_close);
    record_free(bench->host);
    g_strfreev(bench->config.engines);
}

bool cell_is_open(const Cell *cell) {
    return g_str_equal(cell->record->status, CELL_INCOMPLETE);
}

Job cell_job(const Cell *cell, Pass pass, unsigned round) {
    return (Job){
        .pass = pass,
        .engine = cell->engine->engine->name,
        .settings = &cell->engine->engine->settings,
        .subject = cell->which->subject,
        .timeout = cell->bench->config.timeout,
        .description_hash = cell->engine->record->description,
        .source_hash = cell->which->record->source_hash,
        .output_hash = cell->record->output_hash,
        .cpu = cell->bench->config.cpu,
        .layout = pass == PASS_TIME ? layouts_of_round(cell->engine->layouts, round) : 0,
        .executions = cell->record->executions,
        .repeats = cell->record->repeats,
    };
}

bool cell_accept(const Cell *cell, const Reply *reply) {
    const char *failure = reply->figures->failure;
    if (failure) {
        cell->record->status = failure;
        terminal_error("%s on %s: %s", cell->which->label, cell->engine->record->name, failure);
    }
    return !failure;
}
