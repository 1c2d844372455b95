// Dominators, natural loops and estimated frequencies.
#pragma once

#include "compiler/ir/ir.h"

// Finds dominators and loops, unless no edge has changed since it last did. The blocks are left in
// reverse postorder, but with each loop's blocks together, starting at its header.
void ir_analyse(IrFunction *function);

// The last part of ir_analyse(), once the blocks are ordered and have their dominators.
void ir_find_loops(IrFunction *function);

// Analyses the function and sets each block's frequency.
void ir_estimate_frequencies(IrFunction *function);
float ir_edge_frequency(const IrBlock *from, uint32_t successor);

static inline bool ir_dominates(const IrBlock *a, const IrBlock *b) {
    return a->enter <= b->enter && b->enter < a->leave;
}

static inline bool ir_is_header(const IrBlock *block) {
    return block->loop && block->loop->header == block;
}

static inline bool ir_loop_holds(const IrLoop *loop, const IrBlock *block) {
    return block->loop && block->loop->first - loop->first < loop->block_count;
}
