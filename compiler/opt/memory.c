#include "compiler/opt/memory.h"

#include "compiler/ops/host.h"
#include "compiler/opt/range.h"

Extent memory_extent(const IrValue *access) {
    IrRange range = ir_operand(access, 0)->range;
    uint64_t low = MIN(range.low, UINT32_MAX), high = MIN(range.high, UINT32_MAX);
    if (!ir_is_access(access))
        return memory_of_globals(low, high - low + 1);
    return (Extent){low + access->offset, high + access->offset + op_width(access->op)};
}

// Where an access does not trap, its own offset is as good as one that wraps.
static const IrValue *split_address(const IrValue *access, uint32_t *offset) {
    const IrValue *address = ir_operand(access, 0);
    bool is_sum = ir_is_op_constant(address, OP_I32_ADD);
    *offset = access->offset + (is_sum ? ir_operand(address, 1)->number : 0);
    return is_sum ? ir_operand(address, 0) : address;
}

bool memory_may_alias(const IrValue *a, const IrValue *b) {
    uint32_t offset_of_a, offset_of_b;
    if (ir_is_access(a) && ir_is_access(b) &&
        split_address(a, &offset_of_a) == split_address(b, &offset_of_b))
        return offset_of_b - offset_of_a < op_width(a->op) ||
               offset_of_a - offset_of_b < op_width(b->op);
    return extents_overlap(memory_extent(a), memory_extent(b));
}

// Of gets and puts, only those of globals have no width.
bool memory_is_same_place(const IrValue *a, const IrValue *b) {
    return ir_operand(a, 0) == ir_operand(b, 0) && a->offset == b->offset &&
           op_width(a->op) == op_width(b->op);
}

Extent memory_reads(const IrValue *value) {
    if (memory_is_get(value))
        return memory_extent(value);
    bool reads_memory = ir_is_call(value) || ir_has_flags(value, OP_CLOBBERS);
    bool reads_globals = ir_is_call(value) || ir_has_flags(value, OP_READS_GLOBALS);
    return (Extent){reads_memory ? 0 : MEMORY_GLOBALS, reads_globals ? UINT64_MAX : MEMORY_GLOBALS};
}

// What clobbers memory may be done by a call of the host, which spoils its arguments.
Extent memory_writes(const IrValue *value) {
    if (memory_is_put(value))
        return memory_extent(value);
    if (ir_has_flags(value, OP_CLOBBERS))
        return (Extent){0, memory_of_globals(0, HOST_ARGUMENTS).end};
    return (Extent){0, ir_is_call(value) ? UINT64_MAX : 0};
}

bool memory_cannot_trap(const IrProgram *program, const IrValue *value) {
    if (ir_is_access(value))
        return memory_extent(value).end <= program->statics_size;
    if (ir_has_flags(value, OP_ARITHMETIC))
        return !range_may_trap(value->op, ir_operand(value, 0)->range,
                               ir_last_operand(value)->range);
    return memory_is_get(value) || memory_is_put(value);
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
        IR_EACH_VALUE (value, block)
            widen(&writes[block->loop->id], memory_writes(value));
    }
    for (uint32_t id = 0; id < function->loop_count; id++)
        if (function->loops[id]->parent)
            widen(&writes[function->loops[id]->parent->id], writes[id]);
    return writes;
}
