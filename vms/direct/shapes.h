// Chooses the shapes that get handlers, on the training set, by the rule that chooses fused rows.
#pragma once

#include "vms/direct/patterns.h"
#include "vms/engine/engine.h"

// Gives an array of Pattern, best first, from the cache if it is there.
GBytes *shapes_mine(const Engine *engine, GError **error);
