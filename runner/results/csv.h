// A run's document as CSV, laid out as docs/export.md says.
#pragma once

#include "runner/fields.h"

// With `samples`, the document must hold them. The caller frees the result.
char *csv_from_document(const json_t *document, bool samples);
