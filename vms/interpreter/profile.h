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

// For one instruction of the bytecode, or the sum for several.
typedef struct {
    uint64_t executions;
    // Twice its executions if it is escaped, and fewer where it was fused into a cell at load.
    uint64_t dispatches;
    uint64_t misses[MODEL_COUNT]; // of the dispatches to it
    uint64_t samples;
} ProfileEntry;

void profile_entry_add(ProfileEntry *sum, const ProfileEntry *entry);

// For all the instructions of one row. Each member of an escape row counts as a row here.
typedef struct {
    const Row *row;
    char *name; // "ADD", or for a member "OP f64.add"
    uint32_t instructions;
    ProfileEntry sum;
    uint64_t savings; // the steps that it spared by being a fused row
} RowProfile;

typedef struct {
    Trap trap;
    Counts counts;
    ProfileEntry *entries; // by index in the bytecode's instructions
    GPtrArray *rows;       // a RowProfile for each that the code has, in the description's order
} Profile;

// Runs the executable once, as executable_run does. It must have bytecode.
Profile *profile_run(const Executable *executable, Sandbox *sandbox, ProfileKind kind,
                     GError **error);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)
