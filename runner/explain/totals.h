// The tables that follow a listing.
#pragma once

#include "runner/explain/explanation.h"

// Both need a profile.
void totals_print_by_opcode(const Explanation *explanation);
void totals_print_by_function(const Explanation *explanation);

// A column for each engine, with whichever figures it has.
void totals_print_phases(const Explanation *const *explanations, unsigned count);
void totals_print_summary(const Explanation *const *explanations, unsigned count);
