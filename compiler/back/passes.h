// The passes that take one function from the IR to the ISA's instructions. The table in backend.c
// gives their order, and which family gets which. Each says here what it needs and what it changes.
#pragma once

#include "compiler/back/target.h"
#include "compiler/ir/ir.h"

// Leaves SSA form, splits critical edges, and gives naive three-address code on variables, in
// expression-tree order. An operation that the ISA lacks is rewritten.
Routine *lower(const IrFunction *function, const Target *target, Arena *arena);

typedef void Pass(Routine *routine);

// A part of `lower`, before blocks know their predecessors. Does without the comparisons' values
// and the kinds of branch that the ISA lacks.
Pass write_out_conditions;

// Replaces naive instructions by the ISA's rows. Moves, jumps and calls stay naive, since the
// allocator must see them as they are.
Pass select_rows;

// Gives variables that a move relates one name, wherever they are never live together.
Pass coalesce;

// Needs coalesced code. Moves what is left on an edge above its branch, where that spares a jump.
Pass lift_edge_moves;

// Needs coalesced code. Sets each constant that a loop keeps in a variable once, before the loop.
Pass hoist_constants;

// Gives each variable a register or a slot, with spill code, and puts arguments, results and
// parameters where calls need them.
Pass allocate_registers;

// Needs slots. Takes a move that no row does by way of the accumulator.
Pass route_through_accumulator;

// Needs coalesced code in the stack rows. Gives naive code with its operands on the stack.
Pass stackify;

// Gives the variables that stackify has left their slots, under the operand stack.
Pass allocate_locals;

// Needs slots. Spares the copy of the topmost local that is changed and put back.
Pass update_top_local_in_place;

// Needs slots. Steps over empty blocks, and adds a jump wherever control cannot fall through.
Pass link_blocks;

// Selects again, now that places are slots and fields may be too narrow for them. Transfers that
// combine with nothing stay naive until relaxation.
Pass combine_on_slots;

// These need relaxed code, since a fused row has few bits for a distance. `fuse` joins neighbours.
// `gather` joins two instructions that other code parts, and changes the order of the guest's
// accesses only among loads. `defer_fetches` is its counterpart on the stack; see defer.h.
Pass fuse, gather, defer_fetches;
