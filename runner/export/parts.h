// The parts of documents that this folder's files share. Every json_t is new.
#pragma once

#include "runner/export/export.h"

#define SET json_object_set_new
#define APPEND json_array_append_new

json_t *export_interval(Interval interval);
json_t *export_ratio(Ratio ratio); // null if it has a gap
json_t *export_texts(const GPtrArray *list);
json_t *export_list(GPtrArray *list); // the same, and it frees the list
json_t *export_case_key(const StoredCase *which);

json_t *export_result(const StoredRun *run, const StoredCell *cell, DocumentForm form);
json_t *export_curves(const StoredRun *run);
json_t *export_setup(const GPtrArray *changes);
json_t *export_cell_key(const CellChange *cell);

// Sets the document's "history" and "trend", and adds to `blobs`.
void export_history(json_t *document, json_t *blobs, Store *store, const StoredRun *run);
