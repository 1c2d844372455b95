// Optimises a test's program, checks that it still does what it did, and describes the result.
#pragma once

#include "compiler/front/front.h"
#include "compiler/opt/optimise.h"

typedef struct {
    unsigned ops[OP_COUNT];
    unsigned kinds[IR_RESUME + 1];
    unsigned jumps; // those that the layout does not make needless
} Tally;

typedef struct {
    Tally all, in_loops;
    unsigned functions, loops, parameters, results;
} Census;

// Fails the test on a mistake in the source.
Module *parse(const char *source);

// Verifies the IR after each pass, and fails the test unless output and trap are as at O0.
// `options.verify` need not be set.
IrProgram *optimise_checked(const Module *module, OptOptions options, GBytes *input,
                            uint64_t memory_size);

// The same on a few fixed inputs, with 4096 bytes of memory.
IrProgram *optimise_source(const char *source, OptOptions options);

Census census_of(const IrProgram *program);
Census census_with(const char *source, OptOptions options);
Census census(const char *source); // at O2
Census census_without(const char *pass, const char *source);
