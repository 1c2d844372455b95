// The engines that the conformance and differential tests run on. Each list is the caller's to
// free, and holds names.
#pragma once

#include <glib.h>

// At each level: ir, and each shipped ISA with and without fusion.
GPtrArray *engine_list_levels(void);

// A few VMs in which every pair of options that can be built meets at least once.
GPtrArray *engine_list_pairwise(void);

// The engines that compile to machine code, at each level and with each kind of check.
GPtrArray *engine_list_compiled(void);
