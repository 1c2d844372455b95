#include "runner/records/types.h"

#include <string.h>

DEFINE_RECORD(RunRecord, run_type, RUN_COLUMNS, "runs", ")")
DEFINE_RECORD(HostRecord, host_type, HOST_COLUMNS, "hosts", ", PRIMARY KEY (run, shard))")
DEFINE_RECORD(EngineRecord, engine_type, ENGINE_COLUMNS, "engines",
              ", PRIMARY KEY (run, shard, engine_id))")
DEFINE_RECORD(CaseRecord, case_type, CASE_COLUMNS, "cases", ", PRIMARY KEY (run, case_id))")
DEFINE_RECORD(CellRecord, cell_type, CELL_COLUMNS, "cells",
              ", PRIMARY KEY (run, case_id, engine_id))")
DEFINE_RECORD(TrialRecord, trial_type, TRIAL_COLUMNS, "trials",
              ", PRIMARY KEY (run, case_id, engine_id, round)) WITHOUT ROWID")
DEFINE_RECORD(CurveRecord, curve_type, CURVE_COLUMNS, "curves", ", PRIMARY KEY (run, curve_id))")
DEFINE_RECORD(IsaRecord, isa_type, ISA_COLUMNS, "isas", ")")

static void export_count(json_t *object, const char *key, int64_t count) {
    const char *dot = strchr(key, '.');
    if (dot) {
        g_autofree char *group = g_strndup(key, dot - key);
        if (!json_object_get(object, group))
            json_object_set_new(object, group, json_object());
        object = json_object_get(object, group);
    }
    json_object_set_new(object, dot ? dot + 1 : key, value_integer(count));
}

void counts_export(json_t *object, const Counts *counts) {
#define EXPORT(name, is_modelled, key) export_count(object, key, counts ? counts->name : ABSENT);
    COUNTERS(EXPORT)
}
