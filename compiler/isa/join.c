#include "compiler/isa/join.h"

static bool add_piece(Join *join, unsigned field, unsigned shift) {
    if (join->count == JOIN_PIECES || shift >= (join->is_wide ? 64 : 32))
        return false;
    unsigned at = join->count++;
    for (; at > 0 && join->pieces[at - 1].shift > shift; at--)
        join->pieces[at] = join->pieces[at - 1];
    join->pieces[at].field = field;
    join->pieces[at].shift = shift;
    return true;
}

static bool collect_pieces(Join *join, uint8_t index, unsigned shift) {
    const EffectNode *nodes = join->row->effect.nodes, *node = &nodes[index];
    if (node->kind != NODE_OPERATION)
        return node->kind == NODE_FIELD && add_piece(join, node->value, shift);
    const EffectNode *right = &nodes[node->operands[1]];
    if (node->op == (join->is_wide ? OP_I64_SHL : OP_I32_SHL))
        return right->kind == NODE_CONSTANT &&
               collect_pieces(join, node->operands[0],
                              shift + right->value % (join->is_wide ? 64 : 32));
    return (node->op == (join->is_wide ? OP_I64_OR : OP_I32_OR) ||
            node->op == (join->is_wide ? OP_I64_ADD : OP_I32_ADD)) &&
           collect_pieces(join, node->operands[0], shift) &&
           collect_pieces(join, node->operands[1], shift);
}

bool join_recognise(const Row *row, Join *join) {
    const Effect *effect = &row->effect;
    if (row->replaces || row->popped || row->selector || effect->control != CONTROL_NEXT ||
        effect->ordered_count || effect->write_count != 1)
        return false;
    *join =
        (Join){.row = row,
               .is_wide = op_table[effect->nodes[effect->writes[0].node].op].result == TYPE_I64};
    if (!collect_pieces(join, effect->writes[0].node, 0) || join->count < 2 ||
        join->pieces[0].shift != 0)
        return false;
    // Pieces on the stack are pushed highest first, and the result takes the place of the first.
    int32_t depth = 0;
    for (unsigned i = 0; i < join->count; i++) {
        const Field *field = &row->fields[join->pieces[i].field];
        bool is_last = i + 1 == join->count;
        if (!is_last && join->pieces[i].shift == join->pieces[i + 1].shift)
            return false;
        if (field->kind == FIELD_DEPTH) {
            if (field->bits || field->bias != depth++ || field->written != is_last)
                return false;
        } else if (field_is_immediate(field) == is_last) {
            return false;
        }
    }
    return effect->growth == (depth ? 1 - depth : 0);
}
