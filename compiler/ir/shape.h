// What the engines that hand the IR to another compiler need to know of a function.
#pragma once

#include "compiler/ir/ir.h"

// On a larger function the optimisers of gcc and LLVM take quadratic time, so it goes without.
enum { IR_MOST_OPTIMISED_VALUES = 10000 };

typedef struct {
    bool calls; // if not, it cannot recurse and needs no stack check
    bool is_huge;
} IrShape;

static inline IrShape ir_shape(const IrFunction *function) {
    IrShape shape = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < function->block_count; i++) {
        for (const IrValue *value = function->blocks[i]->first; value; value = value->next) {
            shape.calls |= value->kind == IR_CALL;
            count++;
        }
    }
    shape.is_huge = count > IR_MOST_OPTIMISED_VALUES;
    return shape;
}
