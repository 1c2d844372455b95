// Chooses the shapes that get handlers, on the training set, by the rule that chooses fused rows.
#pragma once

#include "compiler/back/target.h"
#include "vms/direct/patterns.h"
#include "vms/mine/training.h"

// Gives an array of Pattern, best first, from the cache if it is there.
GBytes *shapes_mine(const Target *target, const Training *training, bool fuse, GError **error);
