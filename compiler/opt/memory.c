#include "compiler/opt/memory.h"

#include "compiler/opt/range.h"

Extent memory_extent(const IrValue *access) {
    IrRange address = ir_operand(access, 0)->range;
    return (Extent){address.low, (uint64_t)address.high + op_width(access->op)};
}

static const IrValue *split_address(const IrValue *access, uint32_t *offset) {
    const IrValue *address = ir_operand(access, 0);
    bool has_offset = ir_is_op_constant(address, OP_I32_ADD);
    *offset = has_offset ? ir_operand(address, 1)->number : 0;
    return has_offset ? ir_operand(address, 0) : address;
}

bool memory_may_alias(const IrValue *a, const IrValue *b) {
    uint32_t offset_of_a, offset_of_b;
    if (split_address(a, &offset_of_a) == split_address(b, &offset_of_b))
        return offset_of_b - offset_of_a < op_width(a->op) ||
               offset_of_a - offset_of_b < op_width(b->op);
    return extents_overlap(memory_extent(a), memory_extent(b));
}

bool memory_cannot_trap(const IrProgram *program, const IrValue *value) {
    if (ir_is_access(value))
        return memory_extent(value).end <= program->statics_size;
    return ir_has_flags(value, OP_ARITHMETIC) &&
           !range_may_trap(value->op, ir_last_operand(value)->range);
}

static void widen(Extent *extent, Extent other) {
    if (other.end)
        *extent = extent->end
                      ? (Extent){MIN(extent->start, other.start), MAX(extent->end, other.end)}
                      : other;
}

Extent *memory_loop_writes(const IrFunction *function) {
    Extent *writes = g_new0(Extent, function->loop_count + 1);
    IR_EACH_BLOCK (block, function) {
        if (!block->loop)
            continue;
        IR_EACH_VALUE (value, block) {
            if (value->kind == IR_CALL)
                writes[block->loop->id] = (Extent){0, UINT64_MAX};
            else if (ir_has_flags(value, OP_STORES))
                widen(&writes[block->loop->id], memory_extent(value));
        }
    }
    for (uint32_t id = 0; id < function->loop_count; id++)
        if (function->loops[id]->parent)
            widen(&writes[function->loops[id]->parent->id], writes[id]);
    return writes;
}
