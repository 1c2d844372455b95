// Turns a run's JSON document (docs/export.md) into one HTML file that works offline.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

// Fails if the program was built without the page. It cannot render then.
bool report_check_built(GError **error);

// `document` is the full form: samples, listings and history too. The caller frees the page.
char *report_render(const json_t *document, GError **error);

// Whether a file that starts with these bytes is a report.
bool report_is_page(GBytes *start);
