// The programs that fusions are chosen on, which are never reported on.
#pragma once

#include "compiler/bytecode/bytecode.h"
#include "compiler/module/module.h"
#include "vms/generate/vm.h"

typedef struct {
    const Module *module;
    GBytes *input;
    uint64_t memory_size;
} TrainingProgram;

// Everywhere here, `named` is an array of TrainingProgram, or NULL for the shipped set.
typedef struct {
    const GArray *named;
    const HostCompiler *compiler; // it builds the VM that counts, and has no say in the result
} Training;

// The build defines it: a hash of the code and the shipped programs that decide what is derived.
extern const char source_fingerprint[];

// What a miner works with. `probe` is the ISA's instrumented VM.
typedef GBytes *Derivation(const Isa *isa, const GArray *named, VmEntry *probe, void *context,
                           GError **error);

// Gives what `derive` makes of this ISA and these programs, from the cache if it is there.
GBytes *training_derive(const char *kind, const Isa *isa, const Training *training,
                        Derivation *derive, void *context, GError **error);

// One program of a set, while it is visited.
typedef struct {
    unsigned index;
    const IrProgram *ir; // at O2
    const TrainingProgram *program;
} TrainingExample;

typedef bool TrainingVisitor(const TrainingExample *example, void *context, GError **error);

bool training_visit(const GArray *named, TrainingVisitor *visit, void *context, GError **error);

// Runs the example's bytecode on an instrumented VM, and gives each instruction's share of all the
// executions, for the caller to free.
double *training_profile(const TrainingExample *example, const Bytecode *bytecode, VmEntry *probe,
                         GError **error);
