#include "compiler/back/naive.h"

// Indexed last by whether each operand is a constant.
static struct {
    Row operations[OP_COUNT][2][2];
    Row moves[2], branches[2][2], returns[2], bare_return;
    Row jump, mark, swap, calls[2], placed_calls[2], nothing, exchange;
} rows;

static Effect *start_row(Row *row, Control control) {
    row->name = "naive";
    row->field_count = 3;
    for (unsigned i = 0; i < row->field_count; i++)
        row->fields[i] = (Field){.kind = FIELD_SLOT, .bits = 32};
    effect_clear(&row->effect);
    row->effect.control = control;
    if (control != CONTROL_NEXT && control != CONTROL_RETURN && control != CONTROL_SWAP) {
        row->fields[NAIVE_RESULT].kind = FIELD_RELATIVE;
        row->effect.target = NAIVE_RESULT;
    }
    return &row->effect;
}

static uint8_t input(Row *row, unsigned field, bool constant) {
    row->fields[field].kind = constant ? FIELD_UNSIGNED : FIELD_SLOT;
    row->fields[field].read = !constant;
    return effect_leaf(&row->effect, NODE_FIELD, field, constant);
}

static void output(Row *row, unsigned field, uint8_t node) {
    row->fields[field].written = true;
    row->effect.writes[row->effect.write_count++] = (EffectWrite){field, node};
}

static void define_operation(Op op, bool first_is_constant, bool second_is_constant) {
    Row *row = &rows.operations[op][first_is_constant][second_is_constant];
    Effect *effect = start_row(row, CONTROL_NEXT);
    uint8_t a = op_table[op].arity > 0 ? input(row, NAIVE_FIRST, first_is_constant) : 0;
    uint8_t b = op_table[op].arity > 1 ? input(row, NAIVE_SECOND, second_is_constant) : 0;
    uint8_t node = effect_operation(effect, op, a, b);
    if (!op_is(op, OP_NO_RESULT))
        output(row, NAIVE_RESULT, node);
}

static void define_unary(bool constant) {
    start_row(&rows.moves[constant], CONTROL_NEXT);
    output(&rows.moves[constant], NAIVE_RESULT,
           input(&rows.moves[constant], NAIVE_FIRST, constant));

    Effect *effect = start_row(&rows.returns[constant], CONTROL_RETURN);
    effect->value = input(&rows.returns[constant], NAIVE_FIRST, constant);

    for (unsigned if_zero = 0; if_zero < 2; if_zero++) {
        Row *row = &rows.branches[if_zero][constant];
        effect = start_row(row, CONTROL_BRANCH);
        uint8_t condition = input(row, NAIVE_FIRST, constant);
        effect_branch(effect, if_zero ? OP_I32_EQ : OP_I32_NE, condition,
                      effect_leaf(effect, NODE_CONSTANT, 0, true));
    }
}

__attribute__((constructor)) static void define_rows(void) {
    for (unsigned i = 0; i < OP_COUNT * 4; i++)
        if (op_table[i / 4].arity < 3)
            define_operation(i / 4, i & 2, i & 1);
    for (unsigned i = 0; i < 2; i++) {
        define_unary(i);
        start_row(&rows.calls[i], CONTROL_CALL);
        start_row(&rows.placed_calls[i], CONTROL_CALL);
    }
    rows.calls[true].fields[NAIVE_FIRST].written = true;
    rows.placed_calls[true].effect.frame = NAIVE_FIRST;
    start_row(&rows.bare_return, CONTROL_RETURN);
    start_row(&rows.jump, CONTROL_JUMP);
    start_row(&rows.mark, CONTROL_MARK)->frame = NAIVE_FIRST;
    start_row(&rows.swap, CONTROL_SWAP)->frame = NAIVE_FIRST;
    start_row(&rows.nothing, CONTROL_NEXT);
    start_row(&rows.exchange, CONTROL_NEXT);
    output(&rows.exchange, NAIVE_FIRST, input(&rows.exchange, NAIVE_SECOND, false));
    output(&rows.exchange, NAIVE_SECOND, input(&rows.exchange, NAIVE_FIRST, false));
}

static Instruction make(const Row *row, uint32_t result, uint32_t first, uint32_t second) {
    return (Instruction){.row = row, .operands = {result, first, second}, .steps = 1};
}

Instruction naive_operation(Op op, uint32_t result, Operand first, Operand second) {
    return make(&rows.operations[op][first.constant][second.constant], result, first.value,
                second.value);
}

Instruction naive_move(uint32_t result, Operand source) {
    return make(&rows.moves[source.constant], result, source.value, 0);
}

void naive_append_move(Block *block, uint32_t result, Operand source, uint32_t position) {
    Instruction move = naive_move(result, source);
    move.position = position;
    block_append(block, move);
}

Instruction naive_branch(uint32_t block, Operand condition, bool if_zero) {
    return make(&rows.branches[if_zero][condition.constant], block, condition.value, 0);
}

Instruction naive_jump(uint32_t block) {
    return make(&rows.jump, block, 0, 0);
}

Instruction naive_return(const Operand *value) {
    return value ? make(&rows.returns[value->constant], 0, value->value, 0)
                 : make(&rows.bare_return, 0, 0, 0);
}

Instruction naive_mark(uint32_t block, uint32_t slot) {
    return make(&rows.mark, block, slot, 0);
}

Instruction naive_swap(uint32_t slot) {
    return make(&rows.swap, 0, slot, 0);
}

Instruction naive_call(uint32_t function, uint32_t result) {
    return make(&rows.calls[result != PLACE_NONE], function, result, 0);
}

Instruction naive_placed_call(uint32_t function, uint32_t frame) {
    return make(&rows.placed_calls[frame != PLACE_NONE], function, frame, 0);
}

Instruction naive_nothing(void) {
    return make(&rows.nothing, 0, 0, 0);
}

Instruction naive_exchange(uint32_t first, uint32_t second) {
    return make(&rows.exchange, 0, first, second);
}

bool naive_is_copy(const Instruction *instruction) {
    return instruction->row == &rows.moves[false];
}

bool naive_is_constant(const Instruction *instruction) {
    return instruction->row == &rows.moves[true];
}

bool naive_is_open_call(const Instruction *instruction) {
    return instruction->row == &rows.calls[false] || instruction->row == &rows.calls[true];
}

Op naive_op(const Instruction *instruction) {
    uintptr_t offset = (uintptr_t)instruction->row - (uintptr_t)rows.operations;
    return offset < sizeof rows.operations ? offset / sizeof rows.operations[0] : OP_COUNT;
}

Operand naive_operand(const Instruction *instruction, unsigned field) {
    return (Operand){instruction->operands[field],
                     field_is_immediate(&instruction->row->fields[field])};
}
