// Turns a run's JSON document (docs/export.md) into one HTML file that works offline.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

// Whether a report could be written to `path`, for asking before the results exist.
bool report_check_path(const char *path, GError **error);

// Replaces `path` atomically. `document` is the full form: samples, listings and history too.
bool report_write(const json_t *document, const char *path, GError **error);
