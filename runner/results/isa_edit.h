// What an edit did to an ISA.
#pragma once

#include "runner/fields.h"

// Takes two results of stored_isa_load. Gives {"summary", "lines"}, as in docs/compare.md.
json_t *isa_edit(const json_t *before, const json_t *after);
