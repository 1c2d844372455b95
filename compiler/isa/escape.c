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

static bool has_same_selector(const Row *earlier, const Row *row) {
    const Field *theirs = earlier->selector, *own = row->selector;
    return theirs && g_str_equal(theirs->name, own->name) && theirs->offset == own->offset &&
           theirs->bits == own->bits && earlier->opcode_count == row->opcode_count;
}

// The first value of the selector above all that these rows take.
static uint64_t end_of_selections(const Row *owner) {
    uint64_t end = 0;
    for (const Row *row = owner; row; row = row->sharer)
        end = MAX(end, (uint64_t)row->selection + row_selection_count(row));
    return end;
}

static void share_opcode(Parser *parser, const Isa *isa, Row *row, unsigned count) {
    Row *earlier = isa->row_count ? isa->rows[isa->row_count - 1] : NULL;
    if (!earlier || !has_same_selector(earlier, row))
        return;
    const Row *owner = earlier->owner ?: earlier;
    if (!row->has_sub_opcode) {
        uint64_t first = end_of_selections(owner);
        if (row->opcode_count > 1 || !field_holds(row->selector, first + count - 1))
            return;
        row->selection = (uint32_t)first;
    } else if (row_member(owner, row->selection)) {
        parser_fail(parser, row->position, "%s already has the sub-opcode %u",
                    row_member(owner, row->selection)->name, row->selection);
        return;
    }
    earlier->sharer = row;
    row->owner = owner;
}

// Each of the row's forms becomes a member for each operation, or one for its sub-opcode.
static void make_members(const Isa *isa, Row *row, const Op *ops, unsigned count) {
    const Row *forms = row->members ?: row;
    Row *members = ARENA_NEW(isa->arena, Row, (size_t)count * row->form_count);
    for (unsigned i = 0; i < count * row->form_count; i++) {
        row_copy(&members[i], &forms[i % row->form_count]);
        members[i].escape = row;
        members[i].owner = NULL;
        members[i].selection = row->selection + i / row->form_count;
        if (!row->has_sub_opcode)
            select_operation(&members[i], ops[i / row->form_count]);
    }
    if (!row->has_sub_opcode)
        select_operation(row, ops[0]);
    row->members = members;
    row->member_count = count * row->form_count;
}

void escape_expand(Parser *parser, const Isa *isa, Row *row) {
    enum { MOST_MEMBERS = 1024 };
    Op ops[OP_COUNT];
    unsigned count = row->has_sub_opcode;
    for (Op op = 0; op < OP_COUNT && !row->has_sub_opcode; op++)
        if (fits(row, op))
            ops[count++] = op;
    if (count == 0 || !field_holds(row->selector, count - 1))
        parser_fail(parser, row->position,
                    count ? "%s stands for %u operations, so its field '%s' needs %u bits"
                          : "no operation fits %s",
                    row->name, count, row->selector->name, g_bit_storage(count - 1));
    else if (count * row->form_count > MOST_MEMBERS)
        parser_fail(parser, row->position,
                    "%s has %u operations in each of %u forms, and the limit is %d in all",
                    row->name, count, row->form_count, MOST_MEMBERS);
    else
        share_opcode(parser, isa, row, count);
    if (!parser->error)
        make_members(isa, row, ops, count);
}
