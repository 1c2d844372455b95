// Turns variables into SSA values. The builder uses it for locals, and passes use it for values
// that they have copied and for statics that they keep out of memory.
#pragma once

#include "compiler/ir/ir.h"

typedef struct IrVariables IrVariables;

IrVariables *ir_variables_new(IrFunction *function);

// Adds `count` variables, and gives the number of the first.
uint32_t ir_variables_add(IrVariables *variables, uint32_t count);

// One variable's writes and reads in one block must come together and in order. A read may give a
// stand-in, which ir_variables_finish() replaces.
void ir_variable_write(IrVariables *variables, uint32_t variable, IrBlock *block, IrValue *value);
IrValue *ir_variable_read(IrVariables *variables, uint32_t variable, IrBlock *block);

// The value at the block's end. This may be asked in any order.
IrValue *ir_variable_read_last(IrVariables *variables, uint32_t variable, IrBlock *block);

// Call it when the graph is complete. It places the phis that are live, and frees `variables`.
// The graph may have paths to a read with no write, but no run may take one. The function then
// needs ir_tidy(). If the phis come to more operands than the limit it gives false, and the
// function is good only to be freed.
bool ir_variables_finish(IrVariables *variables, uint64_t operand_limit);
