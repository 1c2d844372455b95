// The programs that fusions are chosen on, which are never reported on.
#pragma once

#include "compiler/back/backend.h"
#include "vms/generate/vm.h"
#include "vms/mine/training_set.h"

// Everywhere here, a set is one that has been settled, or NULL for the VMC set.
typedef struct {
    const TrainingSet *set;
    const HostCompiler *compiler; // it builds the VM that counts, and has no say in the result
} Training;

typedef GBytes *Derivation(const Isa *isa, const Training *training, void *context, GError **error);

// The name in the cache of what is made of these programs and this ISA, if any. The caller frees
// it.
char *training_entry(const char *kind, const Isa *isa, const TrainingSet *set);

// Gives what `derive` makes of them, from the cache if it is there.
GBytes *training_derive(const char *kind, const Isa *isa, const Training *training,
                        Derivation *derive, void *context, GError **error);

// One program of a set, while it is visited.
typedef struct {
    unsigned index;
    const IrProgram *ir; // at O2
    const TrainingProgram *program;
    double weight;
} TrainingExample;

typedef bool TrainingVisitor(const TrainingExample *example, void *context, GError **error);

// `lacks` is as OptOptions has it.
bool training_visit(const TrainingSet *set, unsigned lacks, TrainingVisitor *visitor, void *context,
                    GError **error);

// One program of a set, once it has run on a machine.
typedef struct {
    unsigned index;
    const Draft *draft; // its target reads the machine's rows as this program's language does
    const Bytecode *bytecode;
    const double *shares; // by instruction: its executions, as a share of all the steps
    double weight;        // of its savings, against those of the other programs
} TrainingRun;

typedef bool TrainingSurveyor(const TrainingRun *run, void *context, GError **error);

typedef enum { TRAINING_UNFUSED, TRAINING_FUSED } TrainingCode; // whether it uses the fused rows

// Compiles each program for the target, and runs it on an instrumented VM.
bool training_survey(const Training *training, const Target *target, TrainingCode code,
                     TrainingSurveyor *surveyor, void *context, GError **error);

// How often the block ran, as a share of all the steps.
static inline double training_block_share(const TrainingRun *run, const Block *block) {
    return block->count ? run->shares[bytecode_find(run->bytecode, block->address)] : 0;
}
