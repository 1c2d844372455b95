// An ISA as it was read from the store.
#pragma once

#include "runner/store/store.h"

// Its row of `isas`, in which each of its "rows" also says whether it was "mined"; or NULL.
json_t *stored_isa_load(Store *store, const char *hash);
