// Loop inversion: a copy of the test guards the loop, and the test itself moves to its end. The
// guard often folds away, and the body is then known to run at least once.
#include "compiler/opt/copier.h"
#include "compiler/opt/passes.h"
#include "compiler/opt/size.h"

// A longer test is not copied; layout enters such a loop by a jump instead.
enum { SIZE_LIMIT = 3, HOT_SIZE_LIMIT = 8 };

static bool tests_for_exit(const IrLoop *loop, const IrBlock *block) {
    return block->last->kind == IR_BRANCH &&
           ir_loop_holds(loop, block->successors[0]) != ir_loop_holds(loop, block->successors[1]);
}

static bool should_invert(const IrFunction *function, const IrLoop *loop) {
    const IrBlock *header = loop->header;
    uint32_t limit = loop->parent || function->is_hot ? HOT_SIZE_LIMIT : SIZE_LIMIT;
    if (!tests_for_exit(loop, header) || size_of_block(header, limit) > limit ||
        !copier_can_copy(header))
        return false;
    for (uint32_t i = 0; i < header->predecessor_count; i++) {
        const IrBlock *latch = header->predecessors[i];
        if (ir_loop_holds(loop, latch) && (latch->loop != loop || !tests_for_exit(loop, latch)))
            return true;
    }
    return false;
}

static void invert(Copier *copier, const IrLoop *loop) {
    IrBlock *header = loop->header;
    uint32_t inward = !ir_loop_holds(loop, header->successors[0]);
    if (header->successors[inward]->predecessor_count > 1) // the loop needs a header of its own
        ir_split_edge(copier->function, header, inward)->loop = header->loop;
    IrBlock *guard = copier_copy(copier, header, 1);
    guard->loop = loop->parent;
    for (uint32_t edge = header->predecessor_count; edge-- > 0;)
        if (!ir_loop_holds(loop, header->predecessors[edge]))
            ir_divert_edge(copier->function, header->predecessors[edge],
                           header->predecessor_slots[edge], guard);
}

bool opt_invert_loops(const IrProgram *program G_GNUC_UNUSED, IrFunction *function) {
    ir_analyse(function);
    Copier copier = {.function = function};
    for (uint32_t id = function->loop_count; id-- > 0;)
        if (should_invert(function, function->loops[id]))
            invert(&copier, function->loops[id]);
    return copier_finish(&copier);
}
