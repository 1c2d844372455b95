// The first stage of loading: from bytecode to micros whose operands have their homes.
#pragma once

#include "vms/direct/micro.h"

typedef struct {
    GArray *micros;
    GArray *cases;     // the targets of all switches, as instructions
    uint32_t *starts;  // for each instruction that is a target or an entry: its first micro
    uint32_t *windows; // for each function: its first slot that lives in a host register
} MicroCode;

// Without `fuse`, each instruction keeps to itself.
MicroCode micro_analyse(const Bytecode *bytecode, bool fuse);
void micro_code_clear(MicroCode *code);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MicroCode, micro_code_clear)

// Its steps for one function follow, in order.

// Above a function's slots lie its operand stack, the accumulator, and then the values inside one
// instruction. Where control joins, only the accumulator and the places below `lasting` hold
// values.
typedef struct {
    uint32_t slots, lasting, accumulator, end;
} Places;

// Appends the function's micros, and notes in `starts` where each instruction's begin. An operand
// is then a constant, the last result, or a place in memory.
Places micro_split(const Bytecode *bytecode, const BytecodeFunction *function, bool fuse,
                   GArray *micros, uint32_t *starts);

// A data-flow analysis that has not settled after this many passes assumes the worst, so that
// loading takes linear time however loops are nested.
enum { MOST_PASSES = 12 };

// For want of bits, bytecode builds wide constants in slots and keeps a loop's there, but a cell
// has room for them. This gives each micro the constant that a slot is known to hold, in place of
// the slot, and folds what is then constant. Here and in the next two steps, a label is an index in
// `micros`.
void micro_propagate_constants(Micro *micros, uint32_t count);

// Gives operands their homes in host registers, and turns moves that nothing reads into
// ACTION_NOTHING. Returns the first slot to live in a host register.
uint32_t micro_place_operands(Micro *micros, uint32_t count, Places places);

// Only for a program whose offsets do not wrap. Joins each i32.add_sat_u of a constant to the
// access that alone reads it, and leaves ACTION_NOTHING in the place of the access. Where the sum
// cannot wrap, it may make it an i32.add instead.
void micro_simplify_offsets(Micro *micros, uint32_t count);
