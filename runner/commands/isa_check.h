// `vmduel isa check`: whether an ISA is complete and its VM right, and which rows go unused.
#pragma once

#include "vms/engine/engine.h"

// Prints what it finds, step by step.
bool isa_check(const Engine *engine, GError **error);
