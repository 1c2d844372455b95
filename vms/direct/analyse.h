// The first stage of loading: from bytecode to micros whose operands have their homes.
#pragma once

#include "compiler/bytecode/bytecode.h"
#include "vms/direct/micro.h"

// Above a function's slots lie its operand stack, the accumulator, and then the values inside one
// instruction. Where control joins, only the accumulator and the places below `lasting` hold
// values.
typedef struct {
    uint32_t slots, lasting, accumulator, end;
} Places;

// One function. Its instructions are numbered from 0 here, but for the targets of calls.
typedef struct {
    GArray *micros;
    GArray *cases; // the targets of all its switches
    uint32_t instruction_count;
    Places places;
    uint64_t *live; // at each instruction that is a target
} MicroCode;

// Without `fuse`, each instruction keeps to itself.
MicroCode micro_analyse(const Bytecode *bytecode, const BytecodeFunction *function, bool fuse);
void micro_code_clear(MicroCode *code);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MicroCode, micro_code_clear)

static inline Micro *micro_begin(const MicroCode *code) {
    return (Micro *)code->micros->data;
}

static inline Micro *micro_end(const MicroCode *code) {
    return micro_begin(code) + code->micros->len;
}

// Its steps follow, in order.

// Each operand is then a constant or a slot. Wherever a cell must start, there is an empty micro.
MicroCode micro_split(const Bytecode *bytecode, const BytecodeFunction *function, bool fuse);

// A data-flow analysis that has not settled after this many passes assumes the worst, so that
// loading takes linear time however loops are nested.
enum { MOST_PASSES = 12 };

// For want of bits, bytecode builds wide constants in slots and keeps a loop's there, but a cell
// has room for them. This gives each micro the constant that a slot is known to hold, in place of
// the slot, and folds what is then constant.
void micro_propagate_constants(MicroCode *code);

// Sets `live`. The later steps change only straight runs of code, and so leave it true.
void micro_find_liveness(MicroCode *code);

// Removes the moves whose results are never read, and sets `last_reads`. An operation whose result
// is not read from its slot loses that slot.
void micro_sweep(MicroCode *code);

// No peephole looks further than this many micros, which keeps the time linear.
enum { PEEPHOLE = 16 };

// A result that is moved goes straight to its new slot, which is how `ADD; SET c` becomes one micro
// and how a spill is undone. What is left of the move is for the next sweep.
void micro_coalesce(MicroCode *code);

// Joins the additions of constants to the accesses whose addresses they compute.
void micro_join_addresses(MicroCode *code);

// Has each micro read from a queue of host registers what it can.
void micro_place_operands(MicroCode *code);
