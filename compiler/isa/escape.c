#include "compiler/isa/escape.h"

#include <string.h>

// The members are the operations that take as many operands as the row gives, and that have a
// result if it uses one. As a condition they are comparisons, and on a sum they take an address.
static bool fits(const Row *row, Op op) {
    const Effect *effect = &row->effect;
    const EffectNode *node = &effect->nodes[row->selected];
    const EffectNode *first = &effect->nodes[node->operands[0]];
    bool is_condition = effect->control == CONTROL_BRANCH && effect->value == row->selected;
    bool is_on_sum = op_table[node->op].arity > 0 && first->kind == NODE_OPERATION &&
                     first->op == OP_I32_ADD && !first->fixed;
    return op_table[op].arity == op_table[node->op].arity &&
           op_is(op, OP_NO_RESULT) == op_is(node->op, OP_NO_RESULT) &&
           (!is_condition || op_is(op, OP_COMPARES)) && (!is_on_sum || effect_op_is_addressed(op));
}

static void select_operation(Row *row, Op op) {
    Effect *effect = &row->effect;
    effect->nodes[row->selected].op = op;
    if (op_is(op, OP_ORDERED))
        return;
    uint8_t *at = memchr(effect->ordered, row->selected, effect->ordered_count);
    memmove(at, at + 1, effect->ordered + --effect->ordered_count - at);
}

static bool can_share(const Row *earlier, const Row *row, unsigned count) {
    const Field *theirs = earlier->selector, *own = row->selector;
    return theirs && g_str_equal(theirs->name, own->name) && theirs->offset == own->offset &&
           theirs->bits == own->bits && earlier->opcode_count == 1 && row->opcode_count == 1 &&
           field_holds(own, earlier->selection + earlier->member_count + count - 1);
}

static void share_opcode(const Isa *isa, Row *row, unsigned count) {
    Row *earlier = isa->row_count ? isa->rows[isa->row_count - 1] : NULL;
    if (!earlier || !can_share(earlier, row, count) ||
        earlier->selection > UINT16_MAX - 2 * OP_COUNT)
        return;
    earlier->sharer = row;
    row->owner = earlier->owner ?: earlier;
    row->selection = earlier->selection + earlier->member_count;
}

void escape_expand(Parser *parser, const Isa *isa, Row *row) {
    Op ops[OP_COUNT];
    unsigned count = 0;
    for (Op op = 0; op < OP_COUNT; op++)
        if (fits(row, op))
            ops[count++] = op;
    if (count == 0 || !field_holds(row->selector, count - 1)) {
        parser_fail(parser, row->position,
                    count ? "%s stands for %u operations, so its field '%s' needs %u bits"
                          : "no operation fits %s",
                    row->name, count, row->selector->name, g_bit_storage(count - 1));
        return;
    }
    share_opcode(isa, row, count);
    Row *members = ARENA_NEW(isa->arena, Row, count);
    for (unsigned i = 0; i < count; i++) {
        row_copy(&members[i], row);
        members[i].escape = row;
        members[i].owner = NULL;
        members[i].selection += i;
        select_operation(&members[i], ops[i]);
    }
    select_operation(row, ops[0]);
    row->members = members;
    row->member_count = count;
}
