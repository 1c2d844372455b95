#include "compiler/back/compose.h"

void composer_start(Composer *composer, uint32_t depth, uint32_t stack_base) {
    effect_clear(&composer->effect);
    composer->depth = depth;
    composer->stack_base = stack_base;
    composer->length = composer->store_count = 0;
}

static unsigned find_store(const Composer *composer, uint32_t place) {
    unsigned i = 0;
    while (i < composer->store_count && composer->stores[i].place != place)
        i++;
    return i;
}

static uint8_t field_value(Composer *composer, const Field *field, Value operand) {
    if (field_is_immediate(field))
        return effect_leaf(&composer->effect, NODE_CONSTANT, operand, true);
    unsigned store = find_store(composer, operand);
    return store < composer->store_count
               ? composer->stores[store].node
               : effect_leaf(&composer->effect, NODE_PLACE, operand, false);
}

// Copies the row's nodes, with the instruction's operands for its fields.
static bool add_nodes(Composer *composer, const Instruction *instruction, uint8_t *copies) {
    const Row *row = instruction->row;
    Effect *effect = &composer->effect;
    for (unsigned i = 0; i < row->effect.node_count; i++) {
        const EffectNode *node = &row->effect.nodes[i];
        if (node->kind == NODE_CONSTANT) {
            copies[i] = effect_leaf(effect, NODE_CONSTANT, node->value, true);
        } else if (node->kind == NODE_FIELD) {
            copies[i] = field_value(composer, &row->fields[node->value],
                                    instruction->operands[node->value]);
        } else {
            uint8_t operands[OP_OPERANDS] = {0};
            for (unsigned k = 0; k < op_table[node->op].arity; k++)
                operands[k] = copies[node->operands[k]];
            if (row->effect.control == CONTROL_BRANCH && i == row->effect.value)
                copies[i] = effect_branch(effect, node->op, operands[0], operands[1])
                                ? effect->value
                                : EFFECT_NONE;
            else
                copies[i] = effect_apply(effect, node->op, operands);
        }
        if (copies[i] == EFFECT_NONE)
            return false;
    }
    return true;
}

bool composer_add(Composer *composer, const Instruction *instruction, const Lifetime *lifetime) {
    const Effect *added = &instruction->row->effect;
    Effect *effect = &composer->effect;
    uint8_t copies[EFFECT_NODES];
    if (effect->control != CONTROL_NEXT ||
        composer->store_count + added->write_count > COMPOSER_STORES ||
        !add_nodes(composer, instruction, copies))
        return false;
    composer->length++;
    for (unsigned i = 0; i < added->write_count; i++) {
        unsigned field = added->writes[i].place;
        unsigned store = find_store(composer, instruction->operands[field]);
        composer->store_count = MAX(composer->store_count, store + 1);
        composer->stores[store].place = instruction->operands[field];
        composer->stores[store].until = lifetime ? lifetime->until[field] : LIVE_OUT;
        composer->stores[store].node = copies[added->writes[i].node];
        composer->stores[store].writer = composer->length;
    }
    effect->growth += instruction->growth;
    effect->control = added->control;
    if (added->control != CONTROL_BRANCH && added->value != EFFECT_NONE)
        effect->value = copies[added->value];
    if (added->target != EFFECT_NO_FIELD)
        effect->target = instruction->operands[added->target];
    if (added->frame != EFFECT_NO_FIELD)
        effect->frame = instruction->operands[added->frame];
    return true;
}

// What the last instruction writes always counts, since its row will write it, needed or not.
static bool is_needed(const Composer *composer, unsigned store, uint32_t last) {
    uint32_t place = composer->stores[store].place;
    const EffectNode *value = &composer->effect.nodes[composer->stores[store].node];
    if (composer->effect.control == CONTROL_RETURN ||
        (value->kind == NODE_PLACE && value->value == place))
        return false;
    if (place >= composer->stack_base)
        return place < composer->depth + (uint32_t)composer->effect.growth;
    return composer->stores[store].until > last ||
           composer->stores[store].writer == composer->length;
}

const Effect *composer_effect(Composer *composer, uint32_t last) {
    Effect *effect = &composer->effect;
    effect->write_count = 0;
    for (unsigned i = 0; i < composer->store_count; i++) {
        if (!is_needed(composer, i, last))
            continue;
        if (effect->write_count == EFFECT_WRITES)
            return NULL;
        effect->writes[effect->write_count++] =
            (EffectWrite){composer->stores[i].place, composer->stores[i].node};
    }
    return effect;
}

const Effect *composer_single(Composer *composer, const Instruction *instruction,
                              uint32_t stack_base) {
    composer_start(composer, instruction->depth, stack_base);
    return composer_add(composer, instruction, NULL) ? composer_effect(composer, 0) : NULL;
}
