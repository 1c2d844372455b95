// Results as data. docs/export.md and docs/compare.md give the shapes. This folder only writes down
// what runner/results and runner/compare have decided.
#pragma once

#include "runner/compare/comparison.h"

typedef enum {
    DOCUMENT_PLAIN,   // what `export --format json` writes
    DOCUMENT_SAMPLES, // and every trial's times
    DOCUMENT_FULL,    // and all else that the report draws from
} DocumentForm;

// The run comes from stored_run_find. The full form reads more, in the caller's transaction.
json_t *export_run(Store *store, const StoredRun *run, DocumentForm form);

json_t *export_comparison(const Comparison *comparison);

#define CSV_START "workload,case,engine,run,host"

// The run's results, or with `samples` their executions, or its curves. The caller frees the text.
char *export_csv(const StoredRun *run, bool samples);
