#include "compiler/isa/effect.h"

#include <glib.h>
#include <string.h>

static uint8_t add_operation(Effect *effect, Op op, uint8_t a, uint8_t b, bool fixed) {
    uint8_t index = effect_leaf(effect, NODE_OPERATION, 0, fixed);
    if (index != EFFECT_NONE) {
        effect->nodes[index].op = op;
        effect->nodes[index].operands[0] = a;
        effect->nodes[index].operands[1] = b;
    }
    return index;
}

static uint8_t add_plain(Effect *effect, Op op, const uint8_t operands[OP_OPERANDS]) {
    uint8_t index = add_operation(effect, op, 0, 0, false);
    for (unsigned i = 0; index != EFFECT_NONE && i < op_table[op].arity; i++)
        effect->nodes[index].operands[i] = operands[i];
    return index;
}

uint8_t effect_apply(Effect *effect, Op op, const uint8_t operands[OP_OPERANDS]) {
    unsigned arity = op_table[op].arity;
    for (unsigned i = 0; i < arity; i++)
        if (operands[i] == EFFECT_NONE)
            return EFFECT_NONE;
    if (op_is(op, OP_ORDERED)) {
        if (effect->ordered_count == EFFECT_ORDERED)
            return EFFECT_NONE;
        return effect->ordered[effect->ordered_count++] = add_plain(effect, op, operands);
    }
    if (!op_is(op, OP_ARITHMETIC))
        return add_plain(effect, op, operands);
    uint8_t a = operands[0], b = operands[arity - 1];
    const EffectNode *left = &effect->nodes[a], *right = &effect->nodes[b];
    if (left->kind == NODE_CONSTANT && right->kind == NODE_CONSTANT)
        return effect_leaf(effect, NODE_CONSTANT, op_evaluate(op, left->value, right->value), true);
    if (left->fixed && !right->fixed && op_is(op, OP_COMMUTES))
        return add_operation(effect, op, b, a, false);
    return add_operation(effect, op, a, b, left->fixed && right->fixed);
}

bool effect_branch(Effect *effect, Op op, uint8_t a, uint8_t b) {
    if (a == EFFECT_NONE || b == EFFECT_NONE)
        return false;
    effect->control = CONTROL_BRANCH;
    const EffectNode *left = &effect->nodes[a], *right = &effect->nodes[b];
    bool is_equality = op == OP_I32_EQ || op == OP_I32_NE;
    if (is_equality && right->kind == NODE_CONSTANT && right->value == 0 &&
        left->kind == NODE_OPERATION && op_is(left->op, OP_COMPARES) && !left->fixed) {
        effect->value = a;
        return op == OP_I32_NE || effect_invert_branch(effect);
    }
    bool swap = op_is(op, OP_COMMUTES) && left->fixed && !right->fixed;
    effect->value = add_operation(effect, op, swap ? b : a, swap ? a : b, false);
    return effect->value != EFFECT_NONE;
}

bool effect_invert_branch(Effect *effect) {
    EffectNode test = effect->nodes[effect->value];
    bool swap = !op_is(test.op, OP_COMMUTES);
    effect->value = add_operation(effect, op_opposite(test.op), test.operands[swap],
                                  test.operands[!swap], false);
    return effect->value != EFFECT_NONE;
}

void effect_count_uses(const Effect *effect, uint8_t uses[EFFECT_NODES]) {
    memset(uses, 0, EFFECT_NODES);
    for (unsigned i = 0; i < effect->write_count; i++)
        uses[effect->writes[i].node]++;
    if (effect->value != EFFECT_NONE)
        uses[effect->value]++;
    for (unsigned i = effect->node_count; i-- > 0;) {
        const EffectNode *node = &effect->nodes[i];
        if (node->kind == NODE_OPERATION && (uses[i] || op_is(node->op, OP_ORDERED)))
            for (unsigned k = 0; k < op_table[node->op].arity; k++)
                uses[node->operands[k]]++;
    }
}

Op effect_op_class(Op op) {
    switch (op) {
    case OP_I32_SUB: return OP_I32_ADD;
    case OP_I64_SUB: return OP_I64_ADD;
    case OP_I32_MUL: return OP_I32_SHL;
    case OP_I64_MUL: return OP_I64_SHL;
    case OP_I32_ROTR: return OP_I32_ROTL;
    case OP_I64_ROTR: return OP_I64_ROTL;
    case OP_I32_LE_U: return OP_I32_LT_U;
    case OP_I64_LE_U: return OP_I64_LT_U;
    case OP_I32_LE_S: return OP_I32_LT_S;
    case OP_I64_LE_S: return OP_I64_LT_S;
    default: return op;
    }
}

static uint32_t scatter(uint32_t seed) {
    uint32_t bits = (seed + 1) * 0x9e3779b1U;
    return (bits ^ bits >> 15) * 0x85ebca6bU;
}

// A sum, so that the order of operands and of writes cannot matter.
uint32_t effect_key(const Effect *effect) {
    G_STATIC_ASSERT(EFFECT_NODES <= 64);
    uint32_t growth = effect->control == CONTROL_RETURN ? 0 : (uint32_t)effect->growth;
    uint32_t key = scatter(growth << 16 | (effect->write_count + 1U) << 12 | effect->control << 8 |
                           (effect->value != EFFECT_NONE) << 7);
    uint64_t pending = effect->value != EFFECT_NONE ? (uint64_t)1 << effect->value : 0;
    for (unsigned i = 0; i < effect->ordered_count; i++)
        pending |= (uint64_t)1 << effect->ordered[i];
    for (unsigned i = 0; i < effect->write_count; i++) {
        pending |= (uint64_t)1 << effect->writes[i].node;
        key += effect->nodes[effect->writes[i].node].fixed ? scatter(OP_COUNT) : 0;
    }
    while (pending) { // users come last, so each node is met once
        unsigned index = 63 - (unsigned)__builtin_clzll(pending);
        const EffectNode *node = &effect->nodes[index];
        pending ^= (uint64_t)1 << index;
        if (node->kind != NODE_OPERATION || node->fixed)
            continue;
        key += scatter(effect_op_class(node->op));
        for (unsigned k = 0; k < op_table[node->op].arity; k++)
            pending |= (uint64_t)1 << node->operands[k];
    }
    return key;
}

bool effect_add_zero_bases(const Effect *effect, Op sum, Effect *copy, uint32_t *key) {
    bool found = false;
    for (unsigned i = 0; i < effect->ordered_count; i++) {
        const EffectNode *access = &effect->nodes[effect->ordered[i]];
        if (!op_is(access->op, OP_LOADS | OP_STORES))
            continue;
        const EffectNode *address = &effect->nodes[access->operands[0]];
        if (address->kind != NODE_OPERATION || address->op != OP_I32_SHL)
            continue;
        if (!found)
            *copy = *effect;
        found = true;
        uint8_t based = effect_operation(copy, sum, access->operands[0],
                                         effect_leaf(copy, NODE_CONSTANT, 0, true));
        if (based == EFFECT_NONE)
            return false;
        copy->nodes[effect->ordered[i]].operands[0] = based;
        *key += scatter(sum);
    }
    return found;
}

bool effect_pad_address(const Effect *effect, Op sum, bool scaled, Effect *copy, uint32_t *key) {
    enum { ADDED_NODES = 4 };
    if (effect->ordered_count != 1 || effect->node_count + ADDED_NODES > EFFECT_NODES ||
        !effect_op_is_addressed(effect->nodes[effect->ordered[0]].op))
        return false;
    *copy = *effect;
    EffectNode access = effect->nodes[effect->ordered[0]];
    uint8_t zero = effect_leaf(copy, NODE_CONSTANT, 0, true);
    if (scaled)
        zero = add_operation(
            copy, OP_I32_SHL, zero,
            effect_leaf(copy, NODE_CONSTANT, g_bit_storage(op_width(access.op)) - 1, true), false);
    copy->nodes[effect->ordered[0]].operands[0] =
        add_operation(copy, sum, access.operands[0], zero, false);
    *key = effect_key(effect) + scatter(sum) + (scaled ? scatter(OP_I32_SHL) : 0);
    return true;
}
