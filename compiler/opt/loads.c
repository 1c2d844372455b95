// Replaces a load by the value that was last loaded from or stored at the same address, and
// removes a store of what is there already. The earlier access would have trapped first.
#include "compiler/opt/memory.h"
#include "compiler/opt/passes.h"

enum { MEMORY_LENGTH = 12 };

// The latest accesses whose bytes have not changed since, the oldest first.
typedef struct {
    IrValue *accesses[MEMORY_LENGTH];
    uint32_t count;
} Known;

static IrValue *content(IrValue *access) {
    return op_is(access->op, OP_LOADS) ? access : ir_operand(access, 1);
}

static IrValue *find(const Known *known, const IrValue *access) {
    for (uint32_t i = 0; i < known->count; i++)
        if (ir_operand(known->accesses[i], 0) == ir_operand(access, 0) &&
            op_width(known->accesses[i]->op) == op_width(access->op))
            return content(known->accesses[i]);
    return NULL;
}

static void forget(Known *known, uint32_t index) {
    known->count--;
    for (uint32_t i = index; i < known->count; i++)
        known->accesses[i] = known->accesses[i + 1];
}

static void remember(Known *known, IrValue *access) {
    if (known->count == MEMORY_LENGTH)
        forget(known, 0);
    known->accesses[known->count++] = access;
}

// What holds on every edge into the block, and all through the loop that it heads.
static Known known_at_start(const IrBlock *block, const Known *at_end, const Extent *loop_writes) {
    Known known = {.count = 0};
    bool is_first = true;
    for (uint32_t edge = 0; edge < block->predecessor_count; edge++) {
        const IrBlock *from = block->predecessors[edge];
        if (ir_dominates(block, from))
            continue;
        if (is_first)
            known = at_end[from->id];
        for (uint32_t i = known.count; !is_first && i-- > 0;)
            if (find(&at_end[from->id], known.accesses[i]) != content(known.accesses[i]))
                forget(&known, i);
        is_first = false;
    }
    for (uint32_t i = known.count; ir_is_header(block) && i-- > 0;)
        if (extents_overlap(memory_extent(known.accesses[i]), loop_writes[block->loop->id]))
            forget(&known, i);
    return known;
}

static bool visit_access(IrFunction *function, Known *known, IrValue *access) {
    IrValue *there = find(known, access);
    if (there && op_is(access->op, OP_ZERO_EXTENDS)) {
        Value mask = op_mask(access->op);
        if (there->range.bits & ~mask)
            there = ir_insert_operation(function, access, OP_I32_AND, there,
                                        ir_constant(function, mask));
        ir_replace(access, there);
        return true;
    }
    if (there == content(access)) {
        ir_remove(access);
        return true;
    }
    for (uint32_t i = known->count; op_is(access->op, OP_STORES) && i-- > 0;)
        if (memory_may_alias(known->accesses[i], access))
            forget(known, i);
    remember(known, access);
    return false;
}

bool opt_reuse_loads(const IrProgram *program G_GNUC_UNUSED, IrFunction *function) {
    ir_analyse(function);
    g_autofree Extent *loop_writes = memory_loop_writes(function);
    g_autofree Known *at_end = g_new0(Known, function->block_count);
    bool changed = false;
    IR_EACH_BLOCK (block, function) {
        Known known = known_at_start(block, at_end, loop_writes);
        IR_EACH_VALUE (value, block) {
            if (value->kind == IR_CALL)
                known.count = 0;
            else if (ir_is_access(value))
                changed |= visit_access(function, &known, value);
        }
        at_end[block->id] = known;
    }
    return changed;
}
