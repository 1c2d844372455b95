// Whether a function makes no call. One that makes none cannot recurse, and needs no stack check.
#pragma once

#include "compiler/ir/ir.h"

static inline bool ir_is_leaf(const IrFunction *function) {
    for (uint32_t i = 0; i < function->block_count; i++)
        for (const IrValue *value = function->blocks[i]->first; value; value = value->next)
            if (value->kind == IR_CALL)
                return false;
    return true;
}
