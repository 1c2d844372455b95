#include "runner/bench/cell.h"

#include "runner/cli/terminal.h"

Cell cell_at(const Bench *bench, BenchCase *which, unsigned engine) {
    return (Cell){bench, which, bench->matrix->engines->pdata[engine],
                  json_array_get(which->cells, engine)};
}

bool cell_is_open(const Cell *cell) {
    return field_is(cell->row, "status", "incomplete");
}

Job cell_job(const Cell *cell, Pass pass) {
    const Plan *plan = cell->bench->plan;
    Job job = {
        .orders = {.pass = pass,
                   .timeout = plan->timeout,
                   .description = cell->engine->description,
                   .source = cell->which->source,
                   .cpu = plan->cpu,
                   .executions = field_integer(cell->row, "executions"),
                   .repeats = field_integer(cell->row, "repeats")},
        .engine = cell->engine->engine->name,
        .settings = &cell->engine->engine->settings,
        .subject = cell->which->subject,
    };
    const char *output = field_text(cell->row, "output_hash");
    g_strlcpy(job.orders.output.text, output ? output : "", sizeof job.orders.output.text);
    return job;
}

bool cell_accept(const Cell *cell, const Reply *reply, Progress *progress) {
    if (reply_is_ok(reply))
        return true;
    fields_copy(cell->row, reply->figures, "status");
    progress_hide(progress);
    terminal_error("%s on %s: %s", cell->which->label, cell->engine->name,
                   field_text(cell->row, "status"));
    return false;
}
