#include "compiler/back/naive.h"

// Indexed last by whether each operand is a constant.
static struct {
    Row moves[2], branches[2][2], switches[2], returns[2], bare_return;
    Row jump, mark, swap, nothing, exchange;
    Row calls[2][2], placed_calls[2][2]; // first by whether they go through the table
    Instruction blank; // copying it is quicker than the string instruction that gcc clears one with
} rows;

// A bit of the first index for each operand that is a constant. A program needs few of these, so
// each is defined when it is first used.
static Row operations[1 << OP_OPERANDS][OP_COUNT];
static gsize are_defined[1 << OP_OPERANDS][OP_COUNT];

static Effect *start_row(Row *row, Control control) {
    row->name = "naive";
    row->field_count = NAIVE_THIRD;
    for (unsigned i = 0; i <= NAIVE_THIRD; i++)
        row->fields[i] = (Field){.kind = FIELD_SLOT, .bits = 32};
    effect_clear(&row->effect);
    row->effect.control = control;
    if (control == CONTROL_JUMP || control == CONTROL_BRANCH || control == CONTROL_CALL ||
        control == CONTROL_MARK) {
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

static void define_operation(Row *row, Op op, unsigned constants) {
    Effect *effect = start_row(row, CONTROL_NEXT);
    uint8_t operands[OP_OPERANDS] = {0};
    row->field_count = MAX(row->field_count, NAIVE_FIRST + op_table[op].arity);
    for (unsigned i = 0; i < op_table[op].arity; i++)
        operands[i] = input(row, NAIVE_FIRST + i, constants >> i & 1);
    uint8_t node = effect_apply(effect, op, operands);
    if (!op_is(op, OP_NO_RESULT))
        output(row, NAIVE_RESULT, node);
}

// One through the table has its signature in place of a target.
static void define_call(Row *row, bool through_table, bool is_placed) {
    Effect *effect = start_row(row, CONTROL_CALL);
    if (!through_table)
        return;
    effect->target = EFFECT_NO_FIELD;
    uint8_t signature = input(row, NAIVE_RESULT, true);
    if (is_placed)
        effect->value =
            effect_operation(effect, OP_TABLE_FIND, input(row, NAIVE_SECOND, false), signature);
}

static void define_unary(bool constant) {
    start_row(&rows.moves[constant], CONTROL_NEXT);
    output(&rows.moves[constant], NAIVE_RESULT,
           input(&rows.moves[constant], NAIVE_FIRST, constant));

    Effect *effect = start_row(&rows.returns[constant], CONTROL_RETURN);
    effect->value = input(&rows.returns[constant], NAIVE_FIRST, constant);

    effect = start_row(&rows.switches[constant], CONTROL_SWITCH);
    effect->value = input(&rows.switches[constant], NAIVE_FIRST, constant);

    for (unsigned if_zero = 0; if_zero < 2; if_zero++) {
        Row *row = &rows.branches[if_zero][constant];
        effect = start_row(row, CONTROL_BRANCH);
        uint8_t condition = input(row, NAIVE_FIRST, constant);
        effect_branch(effect, if_zero ? OP_I32_EQ : OP_I32_NE, condition,
                      effect_leaf(effect, NODE_CONSTANT, 0, true));
    }
}

__attribute__((constructor)) static void define_rows(void) {
    for (unsigned i = 0; i < 2; i++) {
        define_unary(i);
        for (unsigned k = 0; k < 2; k++) {
            define_call(&rows.calls[i][k], i, false);
            define_call(&rows.placed_calls[i][k], i, true);
        }
        rows.calls[i][true].fields[NAIVE_FIRST].written = true;
        rows.placed_calls[i][true].effect.frame = NAIVE_FIRST;
    }
    rows.blank.steps = 1;
    start_row(&rows.bare_return, CONTROL_RETURN);
    start_row(&rows.jump, CONTROL_JUMP);
    start_row(&rows.mark, CONTROL_MARK)->frame = NAIVE_FIRST;
    start_row(&rows.swap, CONTROL_SWAP)->frame = NAIVE_FIRST;
    start_row(&rows.nothing, CONTROL_NEXT);
    start_row(&rows.exchange, CONTROL_NEXT);
    output(&rows.exchange, NAIVE_FIRST, input(&rows.exchange, NAIVE_SECOND, false));
    output(&rows.exchange, NAIVE_SECOND, input(&rows.exchange, NAIVE_FIRST, false));
}

static Instruction make(const Row *row, uint32_t result, Value first, Value second) {
    Instruction instruction = rows.blank;
    instruction.row = row;
    instruction.operands[NAIVE_RESULT] = result;
    instruction.operands[NAIVE_FIRST] = first;
    instruction.operands[NAIVE_SECOND] = second;
    return instruction;
}

Instruction naive_apply(Op op, uint32_t result, const Operand operands[OP_OPERANDS]) {
    Instruction instruction = make(NULL, result, 0, 0);
    unsigned constants = 0;
    for (unsigned i = 0; i < op_table[op].arity; i++) {
        instruction.operands[NAIVE_FIRST + i] = operands[i].value;
        constants |= (unsigned)operands[i].constant << i;
    }
    if (g_once_init_enter(&are_defined[constants][op])) {
        define_operation(&operations[constants][op], op, constants);
        g_once_init_leave(&are_defined[constants][op], true);
    }
    instruction.row = &operations[constants][op];
    return instruction;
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

Instruction naive_switch(Operand index) {
    return make(&rows.switches[index.constant], 0, index.value, 0);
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
    return make(&rows.calls[false][result != PLACE_NONE], function, result, 0);
}

Instruction naive_placed_call(uint32_t function, uint32_t frame) {
    return make(&rows.placed_calls[false][frame != PLACE_NONE], function, frame, 0);
}

Instruction naive_table_call(uint32_t signature, uint32_t result) {
    return make(&rows.calls[true][result != PLACE_NONE], signature, result, 0);
}

Instruction naive_placed_table_call(uint32_t signature, uint32_t frame, uint32_t index) {
    return make(&rows.placed_calls[true][frame != PLACE_NONE], signature, frame, index);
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
    return (uintptr_t)instruction->row - (uintptr_t)rows.calls < sizeof rows.calls;
}

Op naive_op(const Instruction *instruction) {
    uintptr_t offset = (uintptr_t)instruction->row - (uintptr_t)operations;
    return offset < sizeof operations ? offset / sizeof(Row) % OP_COUNT : OP_COUNT;
}

Operand naive_operand(const Instruction *instruction, unsigned field) {
    return (Operand){instruction->operands[field],
                     field_is_immediate(&instruction->row->fields[field])};
}
