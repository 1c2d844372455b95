// Runs an instrumented VM, and follows the stream of its dispatches.
#pragma once

#include "compiler/bytecode/bytecode.h"
#include "vms/generate/vm.h"
#include "vms/runtime/predictor.h"
#include "vms/runtime/sandbox.h"

// A place in the code at which the VM notes that it has arrived. Most are what one dispatch runs,
// which is an instruction or a cell. A cell may hold several branches, so the next dispatch does
// not show which was taken; each then leads through an exit, a point that is no dispatch.
typedef struct {
    uint32_t offset;      // in the code
    uint32_t instruction; // the first that it runs; for an exit, the branch
    uint32_t handler;     // a small number
    Role role;
    uint8_t branches;   // the conditional ones in it
    uint8_t exit;       // 0, or which of the last point's branches was taken, from 1
    uint8_t more_steps; // than one
    // If its handler is an escape's or a prefix's, the one that a second dispatch leads to; else 0.
    uint32_t member;
    uint64_t visits, samples;
    uint64_t misses[MODEL_COUNT]; // of the dispatches to it
} TracePoint;

static inline uint64_t trace_point_steps(const TracePoint *point) {
    return (1U + point->more_steps) * point->visits;
}

typedef struct {
    VmEntry *vm;
    GBytes *code;
    size_t entry;      // an offset
    GArray *points;    // the dispatches in order, and then the exits in order
    bool has_one_site; // all dispatches share one indirect jump, but for each escape's second
    bool tells_exits;  // else a branch was taken if the next point is not the one that follows
    bool models, samples;
    const void *const *entries; // as a Guest has them
    uint64_t branch_misses[MODEL_COUNT];
} Trace;

// Its points are the instructions. It has neither models nor samples until they are asked for.
Trace trace_of_bytecode(const Bytecode *bytecode, VmEntry *probe);
void trace_clear(Trace *trace);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trace, trace_clear)

// The sandbox must have been reset.
Trap trace_run(Trace *trace, Sandbox *sandbox);
