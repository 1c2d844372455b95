// The auto engine: estimates a program's cost, then interprets or compiles it, as PostgreSQL does.
#pragma once

#include "vms/jit/jit.h"

// A cost is an estimate of the operations executed. docs/jit.md has the calibration.
#define AUTO_JIT_ABOVE_COST 2e7
#define AUTO_JIT_INLINE_ABOVE_COST 1e8
#define AUTO_JIT_OPTIMIZE_ABOVE_COST 1e8

// Those are for a program of at most this many values. Compiling a larger one takes longer in
// proportion, so its cost must be larger in proportion.
#define AUTO_SMALL_SIZE 1000
// A large program's loops mostly depend on its data, and the guesses for them multiply. Optimising
// it in vain can waste minutes, so no more than this is believed for that.
#define AUTO_MOST_BELIEVED 1e9

// What an input of unknown size, such as a pipe, is taken to hold.
#define AUTO_ASSUMED_INPUT_SIZE ((uint64_t)1 << 20)

typedef struct {
    double cost;
    uint64_t size; // in values
    // What is compared with the threshold for compiling, and with the other two.
    double compile_cost, optimize_cost;
    bool compiles;
    JitOptions options;
} AutoDecision;

// What auto does with this program. Each step is taken if its cost is above its threshold in the
// engine's settings, and a negative threshold turns its step off.
AutoDecision auto_decide(const Engine *engine, const Module *module, const CompileOptions *options);

// Prepares the executable for the JIT or for the engine's ISA, as auto_decide() says.
bool auto_prepare(Executable *executable, const CompileOptions *options, GError **error);

// Estimates the operations that a module will execute, from its IR at O0. The time that this takes
// is in proportion to the code.
double estimate_cost(const Module *module, const IrProgram *program, uint64_t input_size);
