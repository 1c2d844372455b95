#include "compiler/isa/match.h"

#include <string.h>

enum { BUCKET_BITS = 10, GOALS = OP_OPERANDS * EFFECT_NODES + EFFECT_WRITES + EFFECT_ORDERED + 1 };

typedef struct IndexEntry {
    uint32_t key;
    bool is_fused;
    const Row *row;
    struct IndexEntry *next;
} IndexEntry;

struct IsaIndex {
    IndexEntry *buckets[1 << BUCKET_BITS];
    // Most composed code does too much for any row, and this tells so sooner than its key.
    // The first index is whether fused rows are skipped.
    bool has_outline[2][CONTROL_SWAP + 1][EFFECT_ORDERED + 1][EFFECT_WRITES + 1];
};

static unsigned bucket_of(uint32_t key) {
    return key >> (32 - BUCKET_BITS);
}

static void add_entry(const Isa *isa, IsaIndex *index, const Row *row) {
    uint32_t key = effect_key(&row->effect);
    IndexEntry *entry = ARENA_NEW(isa->arena, IndexEntry, 1);
    *entry = (IndexEntry){key, row->replaces > 0, row, index->buckets[bucket_of(key)]};
    index->buckets[bucket_of(key)] = entry;
    const Effect *effect = &row->effect;
    for (unsigned skips = 0; skips <= !row->replaces; skips++)
        index->has_outline[skips][effect->control][effect->ordered_count][effect->write_count] =
            true;
}

IsaIndex *isa_index_new(const Isa *isa) {
    IsaIndex *index = ARENA_NEW(isa->arena, IsaIndex, 1);
    for (unsigned i = isa->row_count; i-- > 0;)
        ROW_EACH_CHOICE (row, isa->rows[i])
            add_entry(isa, index, row);
    return index;
}

static bool bind_input(Binding *binding, unsigned field, Value value, bool constant) {
    unsigned bit = 1U << field;
    if (binding->bound & bit)
        return binding->inputs[field] == value && !!(binding->constants & bit) == constant;
    binding->inputs[field] = value;
    binding->bound |= bit;
    binding->constants |= constant ? bit : 0;
    return true;
}

// The x for which `x op known`, or `known op x`, may be `value`. It is only a guess, which the
// caller checks.
static Value undo_operation(Op op, Value value, Value known, bool known_is_first, bool is_signed) {
    const OpInfo *inverse = op_table[op].inverse;
    if (inverse && (!known_is_first || op_is(op, OP_COMMUTES)))
        return op_evaluate(inverse - op_table, value, known);
    unsigned last_bit = type_bits(op_table[op].result) - 1;
    switch (op) {
    case OP_I32_SUB:
    case OP_I64_SUB: return op_evaluate(op, known, value);
    case OP_I32_MUL:
    case OP_I64_MUL: return known ? value / known : 0;
    case OP_I32_SHL:
    case OP_I64_SHL:
        if (known_is_first)
            return value && known ? (uint32_t)(__builtin_ctzll(value) - __builtin_ctzll(known)) : 0;
        if (is_signed && op == OP_I32_SHL)
            return op_evaluate(OP_I32_SHR_S, value, known);
        return value >> (known & last_bit);
    default: return value;
    }
}

bool row_is_too_wide(const Row *row, Value constant) {
    const EffectNode *result = &row->effect.nodes[row->effect.writes[0].node];
    return constant <= UINT32_MAX && result->fixed && result->kind == NODE_OPERATION &&
           op_table[result->op].result == TYPE_I64;
}

// A field of no bits, such as the zero register's, is as good as a constant.
static bool find_known(const Row *row, const EffectNode *node, Value *value) {
    const Field *field = node->kind == NODE_FIELD ? &row->fields[node->value] : NULL;
    *value = field ? (uint32_t)field->bias : node->value;
    return node->kind == NODE_CONSTANT || (field && !field->bits && !field->popped);
}

bool binding_solve(Binding *binding, uint8_t index, Value value) {
    const Row *row = binding->row;
    const EffectNode *nodes = row->effect.nodes, *node = &nodes[index];
    if (node->kind == NODE_CONSTANT)
        return node->value == value;
    if (node->kind == NODE_FIELD)
        return field_holds(&row->fields[node->value], value) &&
               bind_input(binding, node->value, value, true);

    const EffectNode *low = &nodes[node->operands[1]];
    if (value > type_mask(op_table[node->op].result))
        return false;
    if (op_is(node->op, OP_SIGN_EXTENDS)) // what it extends may be signed or not
        return op_evaluate(node->op, value, 0) == value &&
               (binding_solve(binding, node->operands[0], (uint32_t)value) ||
                binding_solve(binding, node->operands[0], value & op_mask(node->op)));
    bool is_or = node->op == OP_I32_OR || node->op == OP_I64_OR;
    if (is_or && low->kind == NODE_FIELD) { // as in `high << 16 | low`
        Value mask = (Value)(((uint64_t)1 << row->fields[low->value].bits) - 1);
        return binding_solve(binding, node->operands[0], value & ~mask) &&
               binding_solve(binding, node->operands[1], value & mask);
    }
    Value known;
    bool first = find_known(row, &nodes[node->operands[0]], &known);
    if (!first && !find_known(row, low, &known))
        return false;
    const EffectNode *unknown = &nodes[node->operands[first]];
    bool is_signed = unknown->kind == NODE_FIELD && field_is_signed(&row->fields[unknown->value]);
    Value x = undo_operation(node->op, value, known, first, is_signed);
    return op_evaluate(node->op, first ? known : x, first ? x : known) == value &&
           binding_solve(binding, node->operands[!first], known) &&
           binding_solve(binding, node->operands[first], x);
}

// Matching is a backtracking search over a list of goals, each of which says that one of the row's
// nodes must equal one of the code's. Meeting a goal at a field binds that field; meeting it at an
// operation appends goals for the operands, once for each order in which they may stand. A way of
// meeting every goal is a match. Nodes can be shared, so each operation of the row remembers its
// partner in the code, and a second goal for it must name the same one.
typedef struct {
    uint8_t pattern, subject;
} Goal;

typedef struct {
    const Effect *pattern, *subject;
    Binding binding;
    uint8_t partner[EFFECT_NODES]; // of each operation of the row that has been matched
    Goal goals[GOALS];
    const BindingVisitor *visitor;
} Search;

static void pursue(Search *search, unsigned next, unsigned count);

// The constant that makes `wanted` do what the other operation of its class does with `constant`
// on the given side.
static bool convert_constant(Op wanted, unsigned side, Value *constant) {
    ValueType type = op_table[wanted].operands[0];
    Value k = *constant, mask = type_mask(type), last_bit = type_bits(type) - 1;
    bool is_first_of_class = wanted == effect_op_class(wanted);
    if (op_is(wanted, OP_COMPARES)) {
        bool upward = is_first_of_class == (side == 1); // x <= k is x < k + 1
        Value least = op_is(wanted, OP_SIGNED_ORDER) ? mask / 2 + 1 : 0;
        *constant = (upward ? k + 1 : k - 1) & mask;
        return (upward ? *constant : k) != least;
    }
    switch (effect_op_class(wanted)) {
    case OP_I32_ADD:
    case OP_I64_ADD: *constant = -k & mask; return side == 1;
    case OP_I32_ROTL:
    case OP_I64_ROTL: *constant = -k & last_bit; return side == 1;
    default:
        *constant = !is_first_of_class ? (Value)1 << (k & last_bit)
                    : k                ? (Value)__builtin_ctzll(k)
                                       : 0;
        return side == 1 && (!is_first_of_class || (Value)1 << *constant == k);
    }
}

static void pursue_converted(Search *search, const EffectNode *pattern, const EffectNode *subject,
                             unsigned next, unsigned count) {
    unsigned side = search->pattern->nodes[pattern->operands[1]].fixed;
    const EffectNode *operand = &search->subject->nodes[subject->operands[side]];
    Value constant = operand->value;
    if (!search->pattern->nodes[pattern->operands[side]].fixed || operand->kind != NODE_CONSTANT ||
        !convert_constant(pattern->op, side, &constant) ||
        !binding_solve(&search->binding, pattern->operands[side], constant))
        return;
    search->goals[count] = (Goal){pattern->operands[!side], subject->operands[!side]};
    bool multiplied = search->binding.multiplies;
    search->binding.multiplies |= pattern->op == OP_I32_MUL || pattern->op == OP_I64_MUL;
    pursue(search, next, count + 1);
    search->binding.multiplies = multiplied;
}

static void pursue_operation(Search *search, Goal goal, unsigned next, unsigned count) {
    const EffectNode *pattern = &search->pattern->nodes[goal.pattern];
    const EffectNode *subject = &search->subject->nodes[goal.subject];
    search->partner[goal.pattern] = goal.subject;
    if (pattern->op == subject->op) {
        unsigned arity = op_table[pattern->op].arity;
        for (unsigned swap = 0; swap <= op_is(pattern->op, OP_COMMUTES); swap++) {
            for (unsigned i = 0; i < arity; i++)
                search->goals[count + i] =
                    (Goal){pattern->operands[i], subject->operands[i ^ swap]};
            pursue(search, next, count + arity);
        }
    } else if (effect_op_class(pattern->op) == effect_op_class(subject->op)) {
        pursue_converted(search, pattern, subject, next, count);
    }
    search->partner[goal.pattern] = EFFECT_NONE;
}

// Meets the goals from `next` up to `count` in every possible way, and undoes its own choices.
static void pursue(Search *search, unsigned next, unsigned count) {
    Binding *binding = &search->binding;
    unsigned bound = binding->bound, constants = binding->constants;
    bool met = true;
    while (met && next < count) {
        Goal goal = search->goals[next++];
        const EffectNode *pattern = &search->pattern->nodes[goal.pattern];
        const EffectNode *subject = &search->subject->nodes[goal.subject];
        bool constant = subject->kind == NODE_CONSTANT;
        if (pattern->fixed) {
            met = constant && binding_solve(binding, goal.pattern, subject->value);
        } else if (pattern->kind == NODE_FIELD) {
            met = subject->kind != NODE_OPERATION &&
                  bind_input(binding, pattern->value, subject->value, constant);
        } else if (search->partner[goal.pattern] != EFFECT_NONE) {
            met = search->partner[goal.pattern] == goal.subject;
        } else {
            if (subject->kind == NODE_OPERATION)
                pursue_operation(search, goal, next, count);
            met = false;
        }
    }
    if (met)
        search->visitor->visit(binding, search->visitor->context);
    binding->bound = bound;
    binding->constants = constants;
}

// Writes happen together, so any of the code's can be the row's first.
static void pair_writes(Search *search, unsigned write, unsigned taken, unsigned count) {
    if (write == search->pattern->write_count) {
        pursue(search, 0, count);
        return;
    }
    const EffectWrite *pattern = &search->pattern->writes[write];
    for (unsigned i = 0; i < search->subject->write_count; i++) {
        if (taken & 1U << i)
            continue;
        search->binding.outputs[pattern->place] = search->subject->writes[i].place;
        search->goals[count] = (Goal){pattern->node, search->subject->writes[i].node};
        pair_writes(search, write + 1, taken | 1U << i, count + 1);
    }
}

static void row_match(const Row *row, const Effect *effect, const BindingVisitor *visitor) {
    const Effect *pattern = &row->effect;
    if (pattern->control != effect->control || pattern->write_count != effect->write_count ||
        pattern->ordered_count != effect->ordered_count ||
        (pattern->value == EFFECT_NONE) != (effect->value == EFFECT_NONE) ||
        (pattern->growth != effect->growth && effect->control != CONTROL_RETURN))
        return;
    if (effect->write_count == 1 &&
        row_is_too_wide(row, effect->nodes[effect->writes[0].node].value))
        return;
    Search search;
    search.pattern = pattern;
    search.subject = effect;
    search.binding.row = row;
    search.binding.bound = search.binding.constants = 0;
    search.binding.multiplies = false;
    search.visitor = visitor;
    memset(search.partner, EFFECT_NONE, sizeof search.partner);

    unsigned count = 0;
    for (; count < pattern->ordered_count; count++)
        search.goals[count] = (Goal){pattern->ordered[count], effect->ordered[count]};
    if (pattern->value != EFFECT_NONE)
        search.goals[count++] = (Goal){pattern->value, effect->value};
    if (pattern->frame != EFFECT_NO_FIELD)
        bind_input(&search.binding, pattern->frame, effect->frame, false);
    if (row->selector)
        bind_input(&search.binding, row->selector - row->fields, row->selection, true);
    pair_writes(&search, 0, 0, count);
}

static void match_by_key(const Isa *isa, const Effect *effect, uint32_t key,
                         const BindingVisitor *visitor) {
    for (const IndexEntry *entry = isa->index->buckets[bucket_of(key)]; entry; entry = entry->next)
        if (entry->key == key && !(entry->is_fused && visitor->skips_fused) &&
            (!visitor->wants || visitor->wants(entry->row, visitor->context)))
            row_match(entry->row, effect, visitor);
}

void isa_match(const Isa *isa, const Effect *effect, const BindingVisitor *visitor) {
    if (!isa->index->has_outline[visitor->skips_fused][effect->control][effect->ordered_count]
                                [effect->write_count])
        return;
    uint32_t key = effect_key(effect);
    match_by_key(isa, effect, key, visitor);
    Effect based;
    if (effect_add_zero_bases(effect, isa->offset_op, &based, &key))
        match_by_key(isa, &based, key, visitor);
}

void isa_match_padded(const Isa *isa, const Effect *effect, const BindingVisitor *visitor) {
    Effect padded;
    uint32_t key;
    for (unsigned scaled = 0; scaled < 2; scaled++)
        if (effect_pad_address(effect, OP_I32_ADD, scaled, &padded, &key))
            match_by_key(isa, &padded, key, visitor);
    if (isa->offset_op != OP_I32_ADD &&
        effect_pad_address(effect, isa->offset_op, false, &padded, &key))
        match_by_key(isa, &padded, key, visitor);
}
