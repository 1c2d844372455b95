// Leads edges past blocks that do nothing, and joins blocks that always run in sequence.
#include "compiler/opt/algebra.h"
#include "compiler/opt/passes.h"

static bool only_jumps(const IrBlock *block) {
    return block->successor_count == 1 && ir_first_after_phis(block)->kind == IR_JUMP;
}

// Whether the block's phis serve only those of its successor.
static bool phis_only_pass_on(const IrBlock *block) {
    uint32_t uses = 0;
    IR_EACH_PHI (phi, block)
        uses += phi->use_count;
    if (!uses)
        return true;
    IR_EACH_PHI (phi, block->successors[0])
        uses -= ir_operand(phi, block->successor_slots[0])->block == block;
    return uses == 0;
}

// What a phi of the block's successor gets when control comes in by `edge`.
static IrValue *passed_on(const IrBlock *block, uint32_t edge, const IrValue *phi) {
    IrValue *operand = ir_operand(phi, block->successor_slots[0]);
    return operand->block == block ? ir_operand(operand, edge) : operand;
}

// Both ways of a branch lead to one block. It is needless if the phis there get the same values
// either way, or if one of them only records which way it went.
static bool remove_branch(IrFunction *function, const IrBlock *block, uint32_t edge) {
    IrBlock *from = block->predecessors[edge];
    uint32_t direct = !block->predecessor_slots[edge], slot = from->successor_slots[direct];
    IrValue *flag = NULL;
    IR_EACH_PHI (phi, block->successors[0]) {
        const IrValue *one = passed_on(block, edge, phi), *other = ir_operand(phi, slot);
        if (one == other)
            continue;
        if (flag || !ir_is_constant(one) || one->number > 1 || !ir_is_number(other, !one->number))
            return false;
        flag = phi;
    }
    if (flag) {
        Op op = flag->operands[slot]->number == direct ? OP_I32_EQ : OP_I32_NE;
        flag->operands[slot] = algebra_make(&(Algebra){.function = function, .at = from->last}, op,
                                            ir_operand(from->last, 0), ir_constant(function, 0));
        flag->operands[slot]->use_count++;
    }
    ir_branch_to_jump(function, from, direct);
    return true;
}

static void lead_past(IrFunction *function, IrBlock *block, uint32_t edge) {
    IrBlock *from = block->predecessors[edge], *to = block->successors[0];
    uint32_t successor = block->predecessor_slots[edge];
    // The new edge is made beside the old one, whose operands it needs, and then takes its place.
    uint32_t slot = ir_add_edge(function, from, to);
    IR_EACH_PHI (phi, to) {
        phi->operands[slot] = passed_on(block, edge, phi);
        phi->operands[slot]->use_count++;
    }
    IR_EACH_PHI (phi, block)
        ir_operand(phi, edge)->use_count--;
    ir_remove_edge(function, from, successor);
}

static bool bypass_edge(IrFunction *function, IrBlock *block, uint32_t edge) {
    const IrBlock *from = block->predecessors[edge];
    if (from->last->kind != IR_JUMP && from->last->kind != IR_BRANCH)
        return false;
    if (from->successor_count == 2 &&
        from->successors[!block->predecessor_slots[edge]] == block->successors[0])
        return remove_branch(function, block, edge);
    lead_past(function, block, edge);
    return true;
}

// A loop keeps its header, lest it merge with the loop inside it.
static bool can_bypass(const IrBlock *block) {
    return only_jumps(block) && !ir_is_entered_from_below(block) && phis_only_pass_on(block);
}

static bool bypass(IrFunction *function, IrBlock *block) {
    if (!can_bypass(block))
        return false;
    bool changed = false;
    for (uint32_t edge = block->predecessor_count; edge-- > 0;)
        changed |= bypass_edge(function, block, edge);
    if (changed && !block->predecessor_count)
        ir_remove_edges(function, block);
    return changed;
}

// Whether the phis beyond `block` get the same from its `edge` as they do from their own `slot`.
static bool passes_on_same(const IrBlock *block, uint32_t edge, uint32_t slot) {
    IR_EACH_PHI (phi, block->successors[0])
        if (passed_on(block, edge, phi) != ir_operand(phi, slot))
            return false;
    return true;
}

// Cases that come to lead to one block must share an edge. `ways` has, by block id, the successor
// of a switch that last led there.
static bool bypass_cases(IrFunction *function, IrBlock *from, uint32_t *ways) {
    const IrCases *cases = from->last->cases;
    g_autofree uint32_t *merged = g_new0(uint32_t, from->successor_count);
    for (uint32_t i = 0; i < from->successor_count; i++)
        merged[i] = ways[from->successors[i]->id] = i;
    bool changed = false;
    for (uint32_t i = 0; i < from->successor_count; i++) {
        IrBlock *block = from->successors[i];
        if (!can_bypass(block))
            continue;
        uint32_t *way = &ways[block->successors[0]->id], edge = from->successor_slots[i];
        if (*way >= from->successor_count || from->successors[*way] != block->successors[0]) {
            lead_past(function, block, edge);
            *way = i;
            changed = true;
        } else if (!only_jumps(block->successors[0]) &&
                   passes_on_same(block, edge, from->successor_slots[*way])) {
            merged[i] = *way;
            changed = true;
        }
    }
    if (!changed)
        return false;
    g_autofree uint32_t *successors = g_new(uint32_t, cases->count + 1);
    for (uint32_t i = 0; i <= cases->count; i++)
        successors[i] = merged[cases->successors[i]];
    ir_set_cases(function, from, successors, cases->count);
    if (from->successor_count == 1)
        ir_branch_to_jump(function, from, 0);
    return true;
}

static bool bypass_switches(IrFunction *function) {
    g_autofree uint32_t *ways = NULL;
    bool changed = false;
    IR_EACH_BLOCK (block, function) {
        if (block->last->kind != IR_SWITCH)
            continue;
        ways = ways ?: g_new0(uint32_t, function->block_count);
        changed |= bypass_cases(function, block, ways);
    }
    return changed;
}

static bool absorb_successors(IrFunction *function, IrBlock *block) {
    bool changed = false;
    while (block->successor_count == 1 && block->last->kind == IR_JUMP &&
           block->successors[0]->predecessor_count == 1) {
        IrBlock *next = block->successors[0];
        IR_EACH_PHI (phi, next)
            ir_replace(phi, ir_operand(phi, 0));
        ir_remove_edges(function, block);
        ir_remove(block->last);
        ir_move_tail(function, next->first, block);
        changed = true;
    }
    return changed;
}

static uint32_t count_branches(const IrFunction *function) {
    uint32_t count = 0;
    IR_EACH_BLOCK (block, function)
        count += block->successor_count >= 2;
    return count;
}

bool opt_simplify_blocks(const IrProgram *program, IrFunction *function) {
    uint32_t branch_count = count_branches(function);
    bool changed = false;
    for (uint32_t i = function->block_count; i-- > 1;)
        changed |= bypass(function, function->blocks[i]);
    changed |= bypass_switches(function);
    IR_EACH_BLOCK (block, function)
        changed |= absorb_successors(function, block);
    if (changed && count_branches(function) < branch_count) { // their conditions may be dead
        ir_tidy(function);
        opt_remove_dead(program, function);
    }
    return changed;
}
