// Replaces a load by the value that was last loaded from or stored at the same address, and
// removes a store of what is there already. The earlier access would have trapped first.
// It does the same for globals.
#include "compiler/opt/algebra.h"
#include "compiler/opt/memory.h"
#include "compiler/opt/passes.h"

enum { MEMORY_LENGTH = 12 };

// The latest accesses whose bytes have not changed since, the oldest first.
typedef struct {
    IrValue *accesses[MEMORY_LENGTH];
    uint32_t count;
} Known;

static IrValue *content(IrValue *access) {
    return memory_is_get(access) ? access : ir_operand(access, 1);
}

static IrValue *find(const Known *known, const IrValue *access) {
    for (uint32_t i = 0; i < known->count; i++)
        if (memory_is_same_place(known->accesses[i], access))
            return content(known->accesses[i]);
    return NULL;
}

static void forget(Known *known, uint32_t index) {
    known->count--;
    for (uint32_t i = index; i < known->count; i++)
        known->accesses[i] = known->accesses[i + 1];
}

static void forget_within(Known *known, Extent written) {
    for (uint32_t i = known->count; written.end && i-- > 0;)
        if (extents_overlap(memory_extent(known->accesses[i]), written))
            forget(known, i);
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
    if (ir_is_header(block))
        forget_within(&known, loop_writes[block->loop->id]);
    return known;
}

// What a load makes of the low bytes of `there`.
static IrValue *as_loaded(IrFunction *function, IrValue *load, IrValue *there) {
    Op op = load->op;
    if (!op_is(op, OP_LOADS) || ir_is_op(there, op))
        return there;
    bool is_signed = op_is(op, OP_SIGN_EXTENDS);
    if (!(there->range.bits & ~(op_mask(op) >> is_signed)))
        return there;
    if (!is_signed)
        return ir_insert_operation(function, load, ir_is_narrow(there) ? OP_I32_AND : OP_I64_AND,
                                   there, ir_constant(function, op_mask(op)));
    if (op_table[op].result == TYPE_I32 && !ir_is_narrow(there))
        there = ir_insert_operation(function, load, OP_I32_WRAP_I64, there, NULL);
    Op extension = algebra_find_extension(OP_ARITHMETIC, op_table[op].result, op_width(op));
    return ir_insert_operation(function, load, extension, there, NULL);
}

static bool visit_access(IrFunction *function, Known *known, IrValue *access) {
    IrValue *there = find(known, access);
    if (there && memory_is_get(access)) {
        ir_replace(access, as_loaded(function, access, there));
        return true;
    }
    if (there == content(access)) {
        ir_remove(access);
        return true;
    }
    for (uint32_t i = known->count; memory_is_put(access) && i-- > 0;)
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
            if (memory_is_get(value) || memory_is_put(value))
                changed |= visit_access(function, &known, value);
            else
                forget_within(&known, memory_writes(value));
        }
        at_end[block->id] = known;
    }
    return changed;
}
