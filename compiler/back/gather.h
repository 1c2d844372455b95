// Brings together two instructions that one fused row could stand for, but that other code parts.
#pragma once

#include "compiler/back/target.h"

// Needs relaxed register code. The order of the guest's accesses changes only among loads, which
// all end in the same trap.
void gather(Routine *routine, const Target *target);
