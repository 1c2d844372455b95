// Finds the values that outlive their blocks. The rest have their last use where they stand.
#pragma once

#include "compiler/ownership/events.h"
#include "compiler/ownership/flow.h"

// Sets `is_live_out` in each event. Gives one more than the highest slot that the function may use
// before it writes it, or 0.
uint32_t last_uses_mark(GArray *list, const Flow *flow);
