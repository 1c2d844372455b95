// A run as tables for a paper.
#pragma once

#include "runner/fields.h"
#include "runner/tables/sheet.h"

// Shows a document in the form DOCUMENT_FULL. Gives an array of Sheet.
GPtrArray *sheets_of_run(const json_t *document);
