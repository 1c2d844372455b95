// Runs an instrumented VM, and follows the stream of its dispatches. A stop is what one dispatch
// runs: an instruction, or under direct dispatch a cell.
#pragma once

#include "compiler/bytecode/bytecode.h"
#include "vms/generate/vm.h"
#include "vms/runtime/predictor.h"
#include "vms/runtime/sandbox.h"

typedef struct {
    uint32_t handler; // a small number
    uint8_t branches; // the conditional ones in it
    uint8_t exit;     // if not 0, this is no dispatch: it tells that the last stop took that branch
    uint64_t visits, samples;
    uint64_t misses[MODEL_COUNT]; // of the dispatch to it
} Stop;

typedef struct {
    const uint8_t *code;
    unsigned grain;    // each stop's offset in the code is a multiple of 1 << grain
    uint32_t *stop_at; // by offset >> grain
    Stop *stops;
    uint32_t stop_count;
    bool has_one_site; // all dispatches share one indirect jump
    bool tells_exits;  // else a branch was taken if the next stop is not the one that follows
    bool models, samples;
    uint64_t branch_misses[MODEL_COUNT];
} Trace;

// It has neither models nor samples until they are asked for.
Trace *trace_new(const uint8_t *code, size_t size, unsigned grain, uint32_t stop_count);
void trace_set_stop(Trace *trace, uint32_t index, size_t offset, Stop stop);

// Its stops are the instructions.
Trace *trace_of_bytecode(const Bytecode *bytecode);
void trace_free(Trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)

// The sandbox must have been reset.
Trap trace_run(Trace *trace, VmEntry *vm, const uint8_t *entry, Sandbox *sandbox);
