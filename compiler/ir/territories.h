// Finds which of some chosen blocks is a block's nearest dominator, without climbing the tree.
#pragma once

#include "compiler/ir/ir.h"

typedef struct IrTerritories IrTerritories;

IrTerritories *ir_territories_new(Arena *arena, uint32_t block_count);

// Chooses these distinct blocks of an analysed function, in place of any before. It sorts them.
void ir_territories_divide(IrTerritories *territories, IrBlock **owners, uint32_t count);

// The nearest owner that dominates the block, which may be the block itself, or NULL.
IrBlock *ir_territories_owner(const IrTerritories *territories, const IrBlock *block);
