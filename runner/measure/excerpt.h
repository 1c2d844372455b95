// Chooses what to list of a program that may be too large to list whole.
#pragma once

#include "vms/interpreter/profile.h"

typedef struct {
    uint32_t index;  // among the bytecode's functions
    uint32_t listed; // how many of its instructions
    uint64_t steps;  // of its bytecode, whatever the dispatch
} ExcerptFunction;

typedef struct {
    ExcerptFunction *functions; // all of them: the hottest first, and otherwise in code order
    bool *is_listed;            // by instruction
} Excerpt;

// A program of at most `most_instructions` is listed whole. Of a larger one it takes that many: the
// most executed ones, out of the `most_functions` hottest functions that ran. Without a profile,
// the functions whose source is at hand count as the hottest.
Excerpt excerpt_choose(const Executable *executable, const Profile *profile,
                       uint32_t most_functions, uint32_t most_instructions);
void excerpt_clear(Excerpt *excerpt);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Excerpt, excerpt_clear)
