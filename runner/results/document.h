// A stored run as one JSON document, with its statistics. docs/export.md gives the shape.
#pragma once

#include "runner/store/store.h"

typedef enum {
    DOCUMENT_PLAIN,   // what `export --format json` writes
    DOCUMENT_SAMPLES, // and every trial's times
    DOCUMENT_FULL,    // and all else that the report draws from
} DocumentForm;

// `run_text` is as the user gave it, or NULL for the latest; `baseline_name` names one of its
// engines, or is NULL for the run's own. Release the result with json_decref.
json_t *document_load(Store *store, const char *run_text, const char *baseline_name,
                      DocumentForm form, GError **error);
