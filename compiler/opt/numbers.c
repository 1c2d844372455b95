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

// An operation and its first and last operands. Only a select has one between them.
typedef struct {
    Op op;
    const IrValue *a, *middle, *b;
} Key;

static Key key_of(const IrValue *value) {
    return (Key){value->op, value->operands[0],
                 value->operand_count > 2 ? value->operands[1] : NULL,
                 value->operands[value->operand_count - 1]};
}

static bool computes(const IrValue *value, Key key) {
    Key own = key_of(value);
    return own.op == key.op && own.middle == key.middle &&
           ((own.a == key.a && own.b == key.b) ||
            (own.a == key.b && own.b == key.a && op_is(key.op, OP_COMMUTES)));
}

static IrValue **find_slot(Numbers *numbers, Key key) {
    uint32_t newer = MAX(key.a->id, key.b->id);
    for (size_t way = 0; newer < numbers->first_count && way < WAYS; way++) {
        IrValue **slot = &numbers->firsts[(size_t)WAYS * newer + way];
        if (!*slot || computes(*slot, key))
            return slot;
    }
    uint64_t hash = (uint64_t)MIN(key.a->id, key.b->id) << 29 ^ (uint64_t)newer << 4 ^ key.op;
    hash += key.middle ? (uint64_t)key.middle->id << 17 : 0;
    uint32_t index = (uint32_t)(hash * UINT64_C(0x9e3779b97f4a7c15) >> 32) & numbers->mask;
    while (numbers->slots[index] && !computes(numbers->slots[index], key))
        index = (index + 1) & numbers->mask;
    return &numbers->slots[index];
}

static IrValue *find(Numbers *numbers, Key key, const IrBlock *block) {
    IrValue *value = *find_slot(numbers, key);
    return value && value->block && ir_dominates(value->block, block) ? value : NULL;
}

IrValue *numbers_find(Numbers *numbers, Op op, const IrValue *a, const IrValue *b,
                      const IrBlock *block) {
    return find(numbers, (Key){op, a, NULL, b}, block);
}

IrValue *numbers_find_like(Numbers *numbers, const IrValue *value) {
    return find(numbers, key_of(value), value->block);
}

void numbers_add(Numbers *numbers, IrValue *value) {
    if (numbers->count > numbers->mask / 4 * 3)
        return; // rewriting has made many new values; the next run will number them
    IrValue **slot = find_slot(numbers, key_of(value));
    numbers->count += !*slot;
    *slot = value;
}
