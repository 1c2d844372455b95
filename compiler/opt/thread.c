// Jump threading: where the edge into a small block settles the block's branch or switch, the edge
// gets a copy without it. This is what removes the flags that &&, || and inlined predicates leave.
#include "compiler/opt/copier.h"
#include "compiler/opt/passes.h"
#include "compiler/opt/range.h"
#include "compiler/opt/size.h"

enum { SIZE_LIMIT = 5, EXPRESSION_DEPTH = 3, LOOK_BACK = 4 };

static const IrValue *arriving(const IrValue *value, const IrBlock *block, uint32_t edge) {
    return value->kind == IR_PHI && value->block == block ? ir_operand(value, edge) : value;
}

// Whether `value`, in the block, repeats a comparison that was made on the way to it.
static bool repeats(const IrValue *value, const IrValue *earlier, const IrBlock *block,
                    uint32_t edge) {
    return ir_has_flags(earlier, OP_COMPARES) && ir_is_op(value, earlier->op) &&
           arriving(ir_operand(value, 0), block, edge) == ir_operand(earlier, 0) &&
           arriving(ir_operand(value, 1), block, edge) == ir_operand(earlier, 1);
}

static IrRange evaluate(const IrValue *value, const IrBlock *block, uint32_t edge, unsigned depth) {
    bool is_inside = value->block == block && value->kind != IR_PHI;
    value = arriving(value, block, edge);
    IrRange range = value->range;
    if (is_inside && ir_is_pure(value) && op_is(value->op, OP_ARITHMETIC) && depth)
        range =
            range_of_operation(value->op, evaluate(ir_operand(value, 0), block, edge, depth - 1),
                               evaluate(ir_last_operand(value), block, edge, depth - 1));
    const IrBlock *to = block;
    for (uint32_t step = 0, slot = edge; step < LOOK_BACK; step++, slot = 0) {
        const IrBlock *from = to->predecessors[slot];
        if (ir_is_choice(from->last)) {
            const IrValue *condition = ir_operand(from->last, 0);
            range = range_on_edge(is_inside && repeats(value, condition, block, edge) ? condition
                                                                                      : value,
                                  range, from, to->predecessor_slots[slot]);
        }
        if (from->predecessor_count != 1)
            break;
        to = from;
    }
    return range;
}

// An edge that brings a comparison of its own is better off branching on that at once.
static bool brings_comparison(const IrBlock *block, uint32_t edge) {
    const IrValue *condition = arriving(ir_operand(block->last, 0), block, edge);
    return ir_has_flags(condition, OP_COMPARES) && condition->block == block->predecessors[edge] &&
           condition->block->last->kind == IR_JUMP && size_of_block(block, 1) == 1;
}

static void thread_block(Copier *copier, IrBlock *block) {
    g_autofree IrBlock **copies = g_new0(IrBlock *, block->successor_count); // by where they jump
    for (uint32_t edge = block->predecessor_count; edge-- > 0;) {
        IrRange range = evaluate(ir_operand(block->last, 0), block, edge, EXPRESSION_DEPTH);
        uint32_t successor;
        IrBlock *copy = NULL;
        if (range_decides(block->last, range, &successor)) {
            if (!copies[successor])
                copies[successor] = copier_copy_way(copier, block, successor);
            copy = copies[successor];
        } else if (block->predecessor_count > 1 && brings_comparison(block, edge)) {
            copy = copier_copy(copier, block, 1);
        }
        if (copy)
            ir_divert_edge(copier->function, block->predecessors[edge],
                           block->predecessor_slots[edge], copy);
    }
}

// The copies have no table.
static bool is_small(const IrBlock *block) {
    uint32_t limit = SIZE_LIMIT;
    if (block->last->kind == IR_SWITCH)
        limit += size_of_switch(block->last) - 1;
    return size_of_block(block, limit) <= limit;
}

// Threading a loop's header would give the loop a second entry.
bool opt_thread_jumps(const IrProgram *program G_GNUC_UNUSED, IrFunction *function) {
    g_autoptr(GPtrArray) joins = g_ptr_array_new();
    IR_EACH_BLOCK (block, function)
        if (block->predecessor_count > 1 && ir_is_choice(block->last) && is_small(block) &&
            !ir_is_entered_from_below(block) && copier_can_copy(block))
            g_ptr_array_add(joins, block);
    Copier copier = {.function = function};
    for (uint32_t i = 0; i < joins->len; i++)
        thread_block(&copier, joins->pdata[i]);
    return copier_finish(&copier);
}
