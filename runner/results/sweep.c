// Sorts the engines of a run with --sweep into its curves.
#include "vms/engine/sweep.h"
#include "runner/results/stored_run.h"

void stored_run_recall_sweep(StoredRun *run) {
    g_auto(Sweep) sweep = {0};
    run->swept_curves = KEPT_LIST(run, g_free);
    if (!sweep_read(field_text(run->record->settings, "sweep"), &sweep, NULL) || !sweep.option)
        return;
    run->swept = sweep.option;
    GPtrArray *points = NULL;
    EACH (StoredEngine, engine, run->engines) {
        unsigned point = engine_index % sweep.values->len;
        if (point == 0) {
            g_autofree char *label = sweep_curve_label(&sweep, engine->record.name);
            points = KEPT_LIST(run, NULL);
            g_ptr_array_add(run->swept_curves, NEW(SweptCurve, record_text(label), points));
        }
        engine->swept_value = sweep_value(&sweep, point);
        g_ptr_array_add(points, engine);
    }
}
