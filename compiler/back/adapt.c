#include "compiler/back/adapt.h"

#include "compiler/back/compose.h"
#include "compiler/back/literal.h"
#include "compiler/back/naive.h"
#include "compiler/back/pool.h"
#include "compiler/back/select.h"

// A move costs less than a step where a later pass is likely to remove it.
enum { COST_HOISTED = 300, COST_COALESCED = 50, COST_MOVE = COST_STEP + 1 };

typedef struct {
    const Target *target;
    const Window *window;
    Binding *best;
    unsigned cost;
} Choice;

static bool dies_in(const Window *window, uint32_t place) {
    for (unsigned i = 0; i < window->length; i++)
        for (unsigned k = 0; k < window->code[i].row->field_count; k++)
            if (window->lifetimes[i].dying >> k & 1 && window->code[i].operands[k] == place)
                return true;
    return false;
}

static unsigned literal_cost(LiteralSize size) {
    return size.steps ? size.steps * COST_STEP + size.units : COST_IMPOSSIBLE;
}

static unsigned hoisted_cost(const Target *target) {
    return target_fetch_steps(target) * COST_STEP + COST_HOISTED;
}

static bool names_any_register(const Target *target, const Row *row) {
    for (const Field *field = row->fields; field < row->fields + row->field_count; field++)
        if (field_is_place(field) && field->kind != FIELD_ACCUMULATOR &&
            !target_reaches_registers(target, field))
            return false;
    return true;
}

static bool is_wider_form(const Row *form, const Row *row) {
    for (unsigned i = 0; i < row->field_count; i++)
        if (form->fields[i].kind != row->fields[i].kind ||
            form->fields[i].bits < row->fields[i].bits)
            return false;
    return form->selection == row->selection;
}

// The row itself, or a wider form of it, that will hold whichever registers the allocator picks;
// or NULL. A row is priced as it is, since the combiner will narrow it again wherever it can.
static const Row *roomy_form(const Target *target, const Row *row) {
    if (names_any_register(target, row))
        return row;
    if (row->form_count > 1)
        ROW_EACH_CHOICE (form, target->isa->rows[row->index])
            if (is_wider_form(form, row) && names_any_register(target, form))
                return form;
    return NULL;
}

static unsigned price_place(const Choice *choice, const Binding *binding, unsigned index) {
    const Field *field = &binding->row->fields[index];
    const Window *window = choice->window;
    bool in_accumulator = field->kind == FIELD_ACCUMULATOR;
    if (in_accumulator && !choice->target->has_accumulator_moves)
        return COST_IMPOSSIBLE;
    unsigned cost = in_accumulator && field->written ? COST_COALESCED : 0;
    if (!field->read)
        return cost;
    Value input = binding->inputs[index];
    if (binding->constants >> index & 1) {
        unsigned built = literal_cost(literal_size(choice->target, input));
        return built < COST_IMPOSSIBLE && window->in_loop && !in_accumulator && !field->written
                   ? MIN(built, hoisted_cost(choice->target))
                   : cost + built;
    }
    if (in_accumulator)
        return cost + (input == window->fresh ? 0 : COST_MOVE);
    if (!field->written || input == binding->outputs[index])
        return 0;
    return dies_in(window, input) ? COST_COALESCED : COST_MOVE;
}

// A fused row has several operands to share its bits among. With few registers, only a branch is
// worth one for its constant: its distance needs the bits too.
static bool hinders_fusion(const Target *target, const Row *row, Value constant) {
    enum { SHARES = 3, ENOUGH_REGISTERS = 16 };
    const Isa *isa = target->isa;
    if (target->fused_units == 0)
        return false;
    if (target_is_stack(target))
        return MIN(row->units, literal_size(target, constant).units) > target->fused_units;
    return g_bit_storage(MIN(constant, (uint32_t)-constant)) >
               (target->fused_units * isa->unit_bits - isa->opcode_bits) / SHARES &&
           (isa->registers >= ENOUGH_REGISTERS || row->effect.control == CONTROL_BRANCH);
}

// A loop does better with a wide constant in a variable, where it leaves a fused row more bits. If
// no register can be had for it, the combiner folds the constant back in.
static unsigned price_immediate(const Choice *choice, const Binding *binding, unsigned index) {
    if (!(binding->bound >> index & 1))
        return COST_IMPOSSIBLE;
    const Field *field = &binding->row->fields[index];
    if (field_is_pooled(field))
        return pool_reaches(choice->target, field, binding->inputs[index]) ? 0 : COST_IMPOSSIBLE;
    if (field->popped)
        return literal_cost(literal_size_unpooled(choice->target, binding->inputs[index]));
    return choice->window->in_loop && field != binding->row->selector &&
                   hinders_fusion(choice->target, binding->row, binding->inputs[index])
               ? hoisted_cost(choice->target) + 10
               : 0;
}

// Even in a function that has given all that it may to coroutines.
static bool has_registers_for(const Target *target, const Row *row) {
    unsigned reads = 0, writes = 0;
    for (const Field *field = row->fields; field < row->fields + row->field_count; field++) {
        reads += field->read && field->kind != FIELD_ACCUMULATOR;
        writes += field->written && field->kind != FIELD_ACCUMULATOR;
    }
    return target_is_stack(target) ||
           MAX(reads, writes) + target_pinnable_slots(target) + target->moves_need_accumulator <=
               target->top_register + 1;
}

// A row that both writes and branches waits until after allocation: no spill could follow it.
static bool could_win(const Row *row, const void *context) {
    const Choice *choice = context;
    return row_cost(row) < choice->cost &&
           (row->effect.control == CONTROL_NEXT || !row->effect.write_count);
}

static void weigh(const Binding *binding, void *context) {
    Choice *choice = context;
    const Row *row = binding->row;
    if (!target_reaches_hop(choice->target, row) || !has_registers_for(choice->target, row) ||
        !roomy_form(choice->target, row))
        return;
    unsigned cost = row_cost(row) + binding->multiplies;
    for (unsigned i = 0; i < row->field_count && cost < choice->cost; i++) {
        const Field *field = &row->fields[i];
        if (field_is_immediate(field))
            cost += price_immediate(choice, binding, i);
        else if (!field_is_distance(field))
            cost += price_place(choice, binding, i);
    }
    if (cost < choice->cost) {
        choice->cost = cost;
        *choice->best = *binding;
    }
}

unsigned adapt_choose(const Target *target, const Effect *effect, const Window *window,
                      Binding *chosen) {
    Choice choice = {target, window, chosen, COST_IMPOSSIBLE};
    BindingVisitor visitor = {weigh, &choice, true, could_win};
    isa_match(target->operations, effect, &visitor);
    // An access with an offset of 0 is also cheaper than an escape.
    if (window->length == 1 && (choice.cost == COST_IMPOSSIBLE || chosen->row->escape))
        isa_match_padded(target->operations, effect, &visitor);
    return choice.cost;
}

// The value may be there still, if the last thing done was to store the accumulator.
static bool reuse_accumulator(Block *block, const Binding *binding, unsigned index,
                              const Window *window) {
    const Instruction *last = block->count ? &block->code[block->count - 1] : NULL;
    Value place = binding->inputs[index];
    if (binding->constants >> index & 1 || !last || !naive_is_copy(last) ||
        last->operands[NAIVE_RESULT] != place || last->operands[NAIVE_FIRST] != PLACE_ACCUMULATOR)
        return false;
    bool is_needed = !dies_in(window, place);
    for (unsigned i = 0; i < binding->row->field_count; i++)
        is_needed |= i != index && binding->row->fields[i].read && binding->inputs[i] == place;
    block->count -= !is_needed;
    return true;
}

static void load_accumulator(Routine *routine, Block *block, Operand input, uint32_t position) {
    Composer composer;
    Instruction load = naive_move(PLACE_ACCUMULATOR, input);
    if (input.constant &&
        !select_exact(routine->target, composer_single(&composer, &load, PLACE_NONE), (Setting){0},
                      &load)) {
        uint32_t place = routine_new_place(routine);
        naive_append_move(block, place, input, position);
        input = operand_place(place);
    }
    naive_append_move(block, PLACE_ACCUMULATOR, input, position);
}

void adapt_emit(Routine *routine, Block *block, const Binding *binding, const Window *window) {
    const Row *row = roomy_form(routine->target, binding->row);
    const Instruction *last = &window->code[window->length - 1];
    uint32_t position = last->position;
    Instruction instruction = {
        .row = row, .position = position, .steps = row_steps(row), .units = row->units};
    for (unsigned i = 0; i < row->field_count; i++)
        if (row->fields[i].kind == FIELD_ACCUMULATOR && row->fields[i].read &&
            !reuse_accumulator(block, binding, i, window))
            load_accumulator(routine, block,
                             (Operand){binding->inputs[i], binding->constants >> i & 1}, position);

    for (unsigned i = 0; i < row->field_count; i++) {
        const Field *field = &row->fields[i];
        Value *operand = &instruction.operands[i];
        if (field_is_distance(field)) {
            *operand = last->operands[NAIVE_RESULT];
        } else if (field->kind == FIELD_ACCUMULATOR) {
            *operand = PLACE_ACCUMULATOR;
        } else if (!field->read) {
            *operand = field->written ? binding->outputs[i] : binding->inputs[i];
        } else {
            Operand input = {binding->inputs[i], binding->constants >> i & 1};
            bool suits = !input.constant && (!field->written || input.value == binding->outputs[i]);
            *operand = suits ? input.value : routine_new_place(routine);
            if (!suits)
                naive_append_move(block, *operand, input, position);
        }
    }
    instruction_set_origins(&instruction, window->code, window->length, routine->arena);
    block_append(block, instruction);
    for (unsigned i = 0; i < row->field_count; i++)
        if (row->fields[i].written && instruction.operands[i] != binding->outputs[i])
            naive_append_move(block, binding->outputs[i], operand_place(instruction.operands[i]),
                              position);
}
