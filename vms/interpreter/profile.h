// Counts what a bytecode program does, on an instrumented build of its VM.
#pragma once

#include "vms/interpreter/counts.h"
#include "vms/kind/kind.h"
#include "vms/runtime/predictor.h"
#include "vms/runtime/sandbox.h"

typedef enum {
    PROFILE_COUNTS, // executions only
    PROFILE_MODELS, // and the predictor models
    PROFILE_TIME,   // and samples of where the instrumented VM spends its time
} ProfileKind;

// For one instruction of the bytecode.
typedef struct {
    uint64_t executions;
    uint64_t dispatches; // fewer than its executions where it was fused into a cell at load
    uint64_t misses[MODEL_COUNT]; // of the dispatch to it
    uint64_t samples;
} ProfileEntry;

typedef struct {
    Trap trap;
    Counts counts;
    uint64_t *row_executions; // by index in the ISA's rows
    uint64_t *row_savings;    // likewise: the steps that each fused row spared
    ProfileEntry *entries;    // by index in the bytecode's instructions
} Profile;

// Runs the executable once, as executable_run does. It must have bytecode.
Profile *profile_run(const Executable *executable, Sandbox *sandbox, ProfileKind kind,
                     GError **error);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)
