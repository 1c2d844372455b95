// A comparison of two runs as tables.
#pragma once

#include "runner/fields.h"
#include "runner/tables/sheet.h"

// Shows a document of changes.h. Gives an array of Sheet.
GPtrArray *sheets_of_comparison(const json_t *changes);
