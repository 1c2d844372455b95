#include "compiler/opt/numbers.h"

#include "compiler/ir/analyse.h"

enum { WAYS = 4 };

Numbers *numbers_new(const IrFunction *function) {
    size_t room = 2U << g_bit_storage(function->value_count + 8);
    Numbers *numbers = g_malloc0(sizeof *numbers + (room + (size_t)WAYS * function->value_count) *
                                                       sizeof *numbers->slots);
    *numbers = (Numbers){numbers->slots + room, function->value_count, room - 1, 0};
    return numbers;
}

static bool computes(const IrValue *value, Op op, const IrValue *a, const IrValue *b) {
    const IrValue *first = value->operands[0], *last = value->operands[value->operand_count - 1];
    return value->op == op &&
           ((first == a && last == b) || (first == b && last == a && op_is(op, OP_COMMUTES)));
}

static IrValue **find_slot(Numbers *numbers, Op op, const IrValue *a, const IrValue *b) {
    uint32_t newer = MAX(a->id, b->id);
    for (size_t way = 0; newer < numbers->first_count && way < WAYS; way++) {
        IrValue **slot = &numbers->firsts[(size_t)WAYS * newer + way];
        if (!*slot || computes(*slot, op, a, b))
            return slot;
    }
    uint64_t key = (uint64_t)MIN(a->id, b->id) << 29 ^ (uint64_t)newer << 4 ^ op;
    uint32_t index = (uint32_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 32) & numbers->mask;
    while (numbers->slots[index] && !computes(numbers->slots[index], op, a, b))
        index = (index + 1) & numbers->mask;
    return &numbers->slots[index];
}

IrValue *numbers_find(Numbers *numbers, Op op, const IrValue *a, const IrValue *b,
                      const IrBlock *block) {
    IrValue *value = *find_slot(numbers, op, a, b);
    return value && value->block && ir_dominates(value->block, block) ? value : NULL;
}

void numbers_add(Numbers *numbers, IrValue *value) {
    if (numbers->count > numbers->mask / 4 * 3)
        return; // rewriting has made many new values; the next run will number them
    IrValue **slot = find_slot(numbers, value->op, value->operands[0],
                               value->operands[value->operand_count - 1]);
    numbers->count += !*slot;
    *slot = value;
}
