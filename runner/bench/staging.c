// Has each case staged for the peers, once. That takes an execution on one of our engines.
#include "runner/bench/bench.h"
#include "vms/engine/defaults.h"

// The first of the run's engines that has given the right output, or else the default one.
static Job staging_job(const Cell *cell) {
    EACH (Cell, ours, cell->which->cells)
        if (!engine_peer(ours->engine->engine) && ours->record->output_hash)
            return cell_job(ours, PASS_STAGE, 0);
    g_autofree char *name = defaults_get("run");
    Job job = cell_job(cell, PASS_STAGE, 0);
    job.engine = record_text(name);
    return job;
}

bool staging_prepare(const Cell *cell, GError **error) {
    const Peer *peer = engine_peer(cell->engine->engine);
    if (!peer)
        return true;
    g_autoptr(GError) absence = NULL;
    g_autofree char *path = peer_find(peer, &absence);
    if (!path) {
        cell_fail(cell, record_format("missing: %s", absence->message));
        return true;
    }
    BenchCase *which = cell->which;
    Job job = staging_job(cell);
    if (!which->staged && !(which->staged = job_launch(&job, NULL, error)))
        return false;
    const char *failure = which->staged->figures->failure;
    if (failure)
        cell_fail(cell, record_format("not tried: the program could not be staged on %s: %s",
                                      job.engine, failure));
    return true;
}
