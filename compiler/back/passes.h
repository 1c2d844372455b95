// The passes that take one function from the IR to the ISA's instructions, in the order that they
// run. Each says what it needs and what it changes.
#pragma once

#include "compiler/back/target.h"

// Leaves SSA form, splits critical edges, and gives naive three-address code on variables, in
// expression-tree order. An operation that the ISA lacks is rewritten.
Routine *lower(const IrFunction *function, const Target *target, Arena *arena);

// Gives variables that a move relates one name, wherever they are never live together.
void coalesce(Routine *routine);

// Needs coalesced code. Moves what is left on an edge above its branch, where that spares a jump.
void lift_edge_moves(Routine *routine);

// Needs coalesced code. Sets each constant that a loop keeps in a variable once, before the loop.
void hoist_constants(Routine *routine, const Target *target);

// Register code: needs the ISA's rows, on variables. Gives each variable a register or a slot, with
// spill code, and puts arguments, results and parameters where calls need them.
void allocate_registers(Routine *routine, const Target *target);

// Register code: needs slots. Takes a move that no row does by way of the accumulator.
void route_through_accumulator(Routine *routine, const Target *target);

// Stack code: needs coalesced code in the stack rows. Gives naive code with its operands on the
// stack.
void stackify(Routine *routine, const Target *target, const IrProgram *program);

// Stack code: gives the variables that remain their slots, under the operand stack.
void allocate_locals(Routine *routine, const Target *target);

// Stack code: needs slots. Spares the copy of the topmost local that is changed and put back.
void update_top_local_in_place(Routine *routine, const Target *target);

// Needs slots. Steps over empty blocks, and adds a jump wherever control cannot fall through.
void link_blocks(Routine *routine);
