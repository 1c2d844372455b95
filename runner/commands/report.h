// Writes a report, for `vmduel report` and for `vmduel bench --html`.
#pragma once

#include "runner/cli/output.h"

#include <jansson.h>

Output *report_claim(const char *path, GError **error);
bool report_write(const Output *output, const json_t *document, GError **error);
