// The forms that have a handler to themselves. Analysis makes no other.
#pragma once

#include "vms/direct/form.h"

// A handler for every operation with its operands in every register would make a VM much slower to
// build. So the less that programs use an operation, the less of the queues it can read.
bool generic_can_read(Form form, unsigned operand, Where queued);

// WHERE_CONSTANT or WHERE_WIDE.
Where generic_constant_home(Form form, unsigned operand, Value constant);

// Gives an array of Form.
GArray *generic_forms(void);
