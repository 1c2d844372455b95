// A program, generated from the table, that tries every operation in many settings, with the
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
    const char *name; // for oracle_accepts()
} ProbeCase;

typedef struct {
    Module *module;
    GPtrArray *texts; // of each probe
    GArray *passing;  // of ProbeCase, to be run in order, since they share the memory
    GArray *trapping; // of ProbeCase, each a run of its own
} Probes;

// Two constants fold before any engine sees them, and most settings concern only the optimiser. So
// they are only all tried on request, which makes the program several times as large.
Probes *probes_in_vmc(bool is_thorough);
Probes *probes_in_webassembly(bool is_thorough);

static inline Probes *probes_new(void) {
    Probes *probes = g_new0(Probes, 1);
    probes->texts = g_ptr_array_new_with_free_func(g_free);
    probes->passing = g_array_new(false, false, sizeof(ProbeCase));
    probes->trapping = g_array_new(false, false, sizeof(ProbeCase));
    return probes;
}

static inline void probes_free(Probes *probes) {
    module_free(probes->module);
    g_ptr_array_unref(probes->texts);
    g_array_unref(probes->passing);
    g_array_unref(probes->trapping);
    g_free(probes);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Probes, probes_free)
