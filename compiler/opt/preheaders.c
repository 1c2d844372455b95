#include "compiler/opt/preheaders.h"

#include "compiler/ir/analyse.h"
#include "compiler/ir/edit.h"

IrBlock *preheader_of(const IrLoop *loop) {
    IrBlock *entry = NULL;
    for (uint32_t i = 0; i < loop->header->predecessor_count; i++) {
        IrBlock *from = loop->header->predecessors[i];
        if (ir_loop_holds(loop, from))
            continue;
        if (entry || from->last->kind != IR_JUMP)
            return NULL;
        entry = from;
    }
    return entry;
}

bool loop_is_invariant(const IrLoop *loop, const IrValue *value) {
    return ir_is_constant(value) || !ir_loop_holds(loop, value->block);
}

static bool add_preheader(IrFunction *function, const IrLoop *loop) {
    IrBlock *header = loop->header;
    for (uint32_t i = 0; i < header->predecessor_count; i++)
        if (!ir_has_plain_edges(header->predecessors[i]))
            return false;
    IrBlock *preheader = ir_block_new(function);
    preheader->loop = loop->parent;
    ir_mirror_phis(function, header, preheader);
    for (uint32_t edge = header->predecessor_count; edge-- > 0;)
        if (!ir_loop_holds(loop, header->predecessors[edge]))
            ir_divert_edge(function, header->predecessors[edge], header->predecessor_slots[edge],
                           preheader);
    ir_end_with_jump(function, preheader, header, header->first->position);
    IrValue *twin = preheader->first;
    IR_EACH_PHI (phi, header) {
        phi->operands[phi->operand_count - 1] = twin;
        twin = twin->next;
    }
    IR_EACH_PHI (phi, preheader)
        if (phi->operand_count == 1)
            ir_replace(phi, ir_operand(phi, 0));
    return true;
}

bool preheaders_add(IrFunction *function) {
    ir_analyse(function);
    bool added = false;
    for (uint32_t id = 0; id < function->loop_count; id++)
        if (!preheader_of(function->loops[id]))
            added |= add_preheader(function, function->loops[id]);
    ir_estimate_frequencies(function);
    return added;
}
