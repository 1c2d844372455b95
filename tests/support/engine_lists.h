// The engines that the conformance and differential tests run on. Each list is the caller's to
// free, and holds names.
#pragma once

#include <glib.h>
#include <stdbool.h>

// The shipped models of real machines, or else the other shipped ISAs.
GStrv engine_list_shipped(bool models);

// At each level: ir, and each of those others with and without fusion.
GPtrArray *engine_list_levels(void);

// A few VMs in which every pair of options that can be built meets at least once.
GPtrArray *engine_list_pairwise(void);

// The engines that compile to machine code, at each level and with each kind of check.
GPtrArray *engine_list_compiled(void);
