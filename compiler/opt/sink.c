// Moves pure values towards their users: into the arm of a branch that alone needs them, and, for
// a stepped counter, past the last use of its old value, so that both can share a register.
#include "compiler/opt/passes.h"

// The first and the last place, in the dominator tree's preorder, that need a value.
typedef struct {
    uint32_t first, last;
    bool is_used, feeds_phi;
    IrValue *next_user; // in the block in hand
} Uses;

static void note_operands(Uses *all, const IrValue *user) {
    for (uint32_t i = 0; i < user->operand_count; i++) {
        Uses *uses = &all[user->operands[i]->id];
        uint32_t place = ir_block_of_use(user, i)->enter;
        uses->first = uses->is_used ? MIN(uses->first, place) : place;
        uses->last = MAX(uses->last, place);
        uses->is_used = true;
        uses->feeds_phi |= user->kind == IR_PHI;
    }
}

// It goes only a few branches down, since its operands must stay alive all the way.
static IrBlock *arm_with_all_uses(IrBlock *block, const Uses *uses) {
    for (unsigned step = 0; step < 4 && block->last->kind == IR_BRANCH; step++) {
        IrBlock *arm = block->successors[0];
        if (arm->predecessor_count > 1 || uses->first < arm->enter || uses->first >= arm->leave)
            arm = block->successors[1];
        if (arm->predecessor_count > 1 || uses->first < arm->enter || uses->last >= arm->leave)
            break;
        block = arm;
    }
    return block;
}

static bool sink_value(IrValue *value, const Uses *uses) {
    IrBlock *block = value->block, *arm = arm_with_all_uses(block, uses);
    if (arm != block) {
        ir_move_before(ir_first_after_phis(arm), value);
        return true;
    }
    if (!uses->feeds_phi || !ir_is_constant(value->operands[1]) ||
        value->operands[0]->use_count < 2)
        return false;
    IrValue *user =
        uses->next_user && uses->next_user->block == block ? uses->next_user : block->last;
    if (user->kind == IR_BRANCH && user->previous == user->operands[0] && user->previous != value)
        user = user->previous; // a comparison stays beside its branch
    ir_move_before(user, value);
    return true;
}

bool opt_sink(const IrProgram *program G_GNUC_UNUSED, IrFunction *function) {
    if (function->block_count == 1)
        return false;
    ir_analyse(function);
    g_autofree Uses *all = g_new0(Uses, function->value_count);
    IR_EACH_BLOCK (block, function)
        IR_EACH_PHI (phi, block)
            note_operands(all, phi);
    bool changed = false;
    for (uint32_t id = function->block_count; id-- > 0;) {
        IrValue *value = function->blocks[id]->last;
        for (IrValue *previous; value && value->kind != IR_PHI; value = previous) {
            previous = value->previous;
            IrValue *place = value->next;
            if (ir_is_pure(value) && sink_value(value, &all[value->id]))
                changed = true;
            note_operands(all, value);
            // A value that moved down may now stand behind another user of its operands.
            for (uint32_t i = 0; value->block->id == id && i < value->operand_count; i++)
                all[value->operands[i]->id].next_user = value->next == place ? value : place;
        }
    }
    return changed;
}
