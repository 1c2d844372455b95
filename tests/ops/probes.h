// One program, generated from the table, that tries every operation in many settings, with the
// cases to feed it and what the oracle expects of each.
//
// A probe is a few statements on the parameters a and b. For each case on its input, the program
// echoes the number of the probe, runs it, and writes its result.
#pragma once

#include "compiler/module/module.h"

typedef struct __attribute__((packed)) {
    uint32_t probe;
    Value a, b;
} ProbeInput;

typedef struct {
    ProbeInput input;
    Value result;
    Trap trap;
} ProbeCase;

typedef struct {
    Module *module;
    GPtrArray *texts; // of each probe
    GArray *passing;  // of ProbeCase, to be run in order, since they share the memory
    GArray *trapping; // of ProbeCase, each a run of its own
} Probes;

// Two constants fold before any engine sees them. So every pair of them is only tried on request,
// which makes the program several times as large.
Probes *probes_new(bool folds_every_pair);
void probes_free(Probes *probes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Probes, probes_free)
