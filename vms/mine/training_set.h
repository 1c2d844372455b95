// Which programs a run is trained on. It has one set, for all of its engines.
#pragma once

#include "compiler/module/module.h"
#include "vms/mine/c_programs.h"

typedef struct {
    Module *module;
    GBytes *input;
    uint64_t memory_size;
} TrainingProgram;

#define TRAINING_VMC_FOLDER "workloads/training"

// The shipped sets, as commands and records name them.
#define TRAINING_VMC_NAME "vmc"
#define TRAINING_MIXED_NAME "mixed"
#define TRAINING_FALLBACK_NAME "vmc-fallback"

typedef enum {
    TRAINING_UNSETTLED, // whichever suits the run's programs
    TRAINING_VMC,
    TRAINING_MIXED,    // the VMC programs and the C programs
    TRAINING_FALLBACK, // the VMC programs, since the C programs cannot be had
    TRAINING_NAMED,
} TrainingKind;

typedef struct {
    TrainingKind kind;
    GArray *named;   // of TrainingProgram
    CEdition c_part; // of a mixed set, once it is settled
} TrainingSet;

// Decides what is still open. That compiles the C programs, if they are needed and not cached.
bool training_set_settle(TrainingSet *set, bool for_webassembly, GError **error);

// Adds what tells it from other sets. Here and below, NULL is the VMC set.
void training_set_hash(const TrainingSet *set, GChecksum *hash);

// "vmc", "vmc-fallback", "mixed-HASH" or "named-HASH", as an interned string.
const char *training_set_name(const TrainingSet *set);

// Gives an array of TrainingProgram, to be unreferenced.
GArray *training_set_load(const TrainingSet *set, GError **error);

// For each program. The two languages weigh the same, as do the programs of one; the mean is 1.
double *training_weights(const GArray *programs);
