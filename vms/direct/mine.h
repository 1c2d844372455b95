// Chooses the patterns that get handlers, by the rule that chooses fused rows.
#pragma once

#include "vms/direct/corpus.h"
#include "vms/direct/pattern.h"

// What `make patterns` mined on the mixed training set.
#define PATTERNS_FILE "vms/direct/patterns.txt"

enum { PATTERN_BUDGET = 20000 };

// Gives an array of Pattern. The same corpus always gives the same ones.
GArray *patterns_mine(const Corpus *corpus);
