#include "compiler/back/select.h"

#include "compiler/back/literal.h"
#include "compiler/back/pool.h"
#include "compiler/isa/encoding.h"

#include <stdlib.h>

typedef struct {
    const Target *target;
    const Effect *effect;
    Setting setting;
    Instruction *best;
    unsigned cost;
} Selection;

// A branch that falls short can hop forward to a jump; a popped distance never falls short.
static bool distance_fits(const Selection *selection, const Field *field) {
    Setting setting = selection->setting;
    if (setting.is_exact)
        return field_holds(field, (uint32_t)setting.reach);
    if (!setting.unsettled || field->popped)
        return field_reaches(field, setting.reach);
    return selection->effect->control == CONTROL_BRANCH && target_hops(selection->target, field);
}

// A slot field never names a value on the operand stack, nor a stack picture a numbered local.
static bool place_fits(const Selection *selection, const Field *field, uint32_t place) {
    if (field->kind == FIELD_ACCUMULATOR || place == PLACE_ACCUMULATOR)
        return field->kind == FIELD_ACCUMULATOR && place == PLACE_ACCUMULATOR;
    if (target_is_stack(selection->target) &&
        (place < selection->setting.stack_base
             ? !field->name && selection->target->has_separate_locals
             : field->kind == FIELD_SLOT))
        return false;
    return field_holds(field, field_value_of(field, place, selection->setting.depth)) &&
           (field->kind != FIELD_REGISTER || place < selection->target->isa->registers);
}

static bool find_operand(const Selection *selection, const Binding *binding, unsigned index,
                         Value *operands) {
    const Field *field = &binding->row->fields[index];
    Value *operand = &operands[index];
    bool has_input = binding->bound >> index & 1;
    if (field_is_distance(field)) {
        *operand = selection->effect->target;
        return distance_fits(selection, field);
    }
    if (!has_input && !field->written)
        return false;
    *operand = has_input ? binding->inputs[index] : binding->outputs[index];
    if (field_is_immediate(field))
        return true;
    return !(binding->constants >> index & 1) &&
           (field->anchor ? *operand == operands[field->anchor - 1] + (uint32_t)field->bias
                          : place_fits(selection, field, *operand)) &&
           (!field->written || binding->outputs[index] == *operand);
}

static bool could_win(const Row *row, const void *context) {
    const Selection *selection = context;
    return row_cost(row) < selection->cost;
}

static void weigh(const Binding *binding, void *context) {
    Selection *selection = context;
    const Row *row = binding->row;
    Value operands[ROW_FIELDS];
    for (unsigned i = 0; i < row->field_count; i++)
        if (!find_operand(selection, binding, i, operands) ||
            (field_is_pooled(&row->fields[i]) &&
             !pool_reaches(selection->target, &row->fields[i], operands[i])))
            return;

    LiteralSize prefix = {0, 0};
    if (row->popped) {
        uint32_t operand = operands[row->popped - row->fields];
        prefix =
            field_is_distance(row->popped)
                ? literal_size_below(selection->target, (uint32_t)abs(selection->setting.reach))
                : literal_size_unpooled(
                      selection->target,
                      field_value_of(row->popped, operand, selection->setting.depth));
        if (prefix.steps == 0)
            return;
    }
    unsigned cost = row_cost(row) + prefix.steps * COST_STEP + prefix.units + binding->multiplies;
    if (cost >= selection->cost)
        return;
    selection->cost = cost;
    Instruction *best = selection->best;
    best->row = row;
    for (unsigned i = 0; i < row->field_count; i++)
        best->operands[i] = operands[i];
    best->depth = selection->setting.depth;
    best->growth = row->effect.growth;
    best->reach = selection->setting.reach;
    best->steps = row_steps(row) + prefix.steps;
    best->units = row->units + prefix.units;
}

bool select_exact(const Target *target, const Effect *effect, Setting setting,
                  Instruction *chosen) {
    Selection selection = {target, effect, setting, chosen, COST_IMPOSSIBLE};
    isa_match(target->isa, effect,
              &(BindingVisitor){weigh, &selection, !setting.allow_fused, could_win});
    return selection.cost < COST_IMPOSSIBLE;
}

void instruction_encode(const Isa *isa, const Instruction *instruction, uint8_t *bytes) {
    const Row *row = instruction->row;
    Value values[ROW_FIELDS];
    for (unsigned i = 0; i < row->field_count; i++)
        values[i] = field_value_of(&row->fields[i], instruction->operands[i], instruction->depth);
    row_encode(isa, row, values, bytes);
}
