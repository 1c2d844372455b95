// The ISA's rows are sorted by what they can do toward a constant:
//
//     loader     d = k, or any function of immediates    LI, LITN, LUI
//     fetcher    d = k, from the pool                    ldc
//     join       puts pieces side by side                C2, APPEND8
//     fixer      is its own inverse                      NOT, NEG
//     adjuster   fills in low bits                       ADDI, ORI
//     shifter    makes room for them                     SHLI
//
// A value of more than 32 bits takes a loader, or a join that works in 64.
//
// The best method for a value is found by trying each on the smaller values that it would need, and
// is remembered. So the sizes that selection asks for very often cost one look-up.
#include "compiler/back/literal.h"

#include "compiler/back/pool.h"

typedef enum {
    METHOD_NONE,
    METHOD_LOAD,
    METHOD_JOIN,
    METHOD_SIGNED_JOIN,
    METHOD_FIX,
    METHOD_UPPER, // an upper immediate is loaded, and an adjuster adds the low bits
    METHOD_SHIFT, // the high bits are built and shifted, and an adjuster adds the low ones
} MethodKind;

// The best way to build a value. It fits in a pointer, and so in a hash table.
typedef union {
    struct {
        LiteralSize size;
        uint16_t kind : 3, index : 13;
    };
    uint32_t bits;
} Method;

// What a method may rely on.
typedef enum {
    MODE_EXACT,   // anything
    MODE_UNFIXED, // anything but a last negation or complement
    MODE_BELOW,   // only what holds for every smaller value too
    MODE_COUNT
} Mode;

// The methods that took a search. Threads share it.
typedef struct LiteralMemo {
    GMutex lock;
    GHashTable *methods[MODE_COUNT];
} LiteralMemo;

static LiteralMemo *memo_new(void) {
    LiteralMemo *memo = g_new(LiteralMemo, 1);
    g_mutex_init(&memo->lock);
    for (Mode mode = 0; mode < MODE_COUNT; mode++)
        memo->methods[mode] = g_hash_table_new(NULL, NULL);
    return memo;
}

static void memo_free(LiteralMemo *memo) {
    for (Mode mode = 0; mode < MODE_COUNT; mode++)
        g_hash_table_unref(memo->methods[mode]);
    g_mutex_clear(&memo->lock);
    g_free(memo);
}

static bool memo_find(LiteralMemo *memo, Value value, Mode mode, Method *method) {
    gpointer bits = NULL;
    g_mutex_lock(&memo->lock);
    bool is_known =
        g_hash_table_lookup_extended(memo->methods[mode], value_key(value), NULL, &bits);
    g_mutex_unlock(&memo->lock);
    method->bits = GPOINTER_TO_UINT(bits);
    return is_known;
}

static void memo_add(LiteralMemo *memo, Value value, Mode mode, Method method) {
    g_mutex_lock(&memo->lock);
    g_hash_table_insert(memo->methods[mode], value_key(value), GUINT_TO_POINTER(method.bits));
    g_mutex_unlock(&memo->lock);
}

// Its operands are whichever register is being built, or the top of the stack.
static bool works_in_place(const Target *target, const Row *row) {
    for (unsigned i = 0; i < row->field_count; i++) {
        const Field *field = &row->fields[i];
        bool is_place_built = target->builds_in_accumulator
                                  ? field->kind == FIELD_ACCUMULATOR
                                  : target_reaches_registers(target, field) ||
                                        (field->kind == FIELD_DEPTH && field->bits == 0);
        if (field_is_place(field) && !is_place_built)
            return false;
        if (field_is_place(field) && field->kind != FIELD_DEPTH && target_is_stack(target))
            return false;
    }
    return !row->replaces && !row->popped && !row->selector &&
           row->effect.control == CONTROL_NEXT && row->effect.write_count == 1 &&
           row->effect.ordered_count == 0;
}

static const EffectNode *result_of(const Row *row) {
    return &row->effect.nodes[row->effect.writes[0].node];
}

static const EffectNode *operand_of(const Row *row, unsigned side) {
    return &row->effect.nodes[result_of(row)->operands[side]];
}

// Whether the row replaces the value in hand by `value op something`, or the other way round.
static bool changes_value(const Row *row, Op op, unsigned side) {
    if (result_of(row)->kind != NODE_OPERATION || result_of(row)->op != op)
        return false;
    const EffectNode *input = operand_of(row, side);
    return input->kind == NODE_FIELD && !input->fixed && operand_of(row, !side)->fixed &&
           row->effect.growth == 0 && row->fields[input->value].bias == 0 &&
           row->fields[row->effect.writes[0].place].bias == 0;
}

// A fixer is its own inverse: x ^ constant, or constant - x.
static const EffectNode *fixer_constant(const Row *row) {
    const EffectNode *constant = changes_value(row, OP_I32_XOR, 0)   ? operand_of(row, 1)
                                 : changes_value(row, OP_I32_SUB, 1) ? operand_of(row, 0)
                                                                     : NULL;
    return constant && constant->kind == NODE_CONSTANT ? constant : NULL;
}

// An adjuster is x + k, x | k or x ^ k, any of which fills in low bits that are zero.
static const Field *adjuster_field(const Row *row) {
    bool adjusts = changes_value(row, OP_I32_ADD, 0) || changes_value(row, OP_I32_OR, 0) ||
                   changes_value(row, OP_I32_XOR, 0);
    const Field *field = adjusts && operand_of(row, 1)->kind == NODE_FIELD
                             ? &row->fields[operand_of(row, 1)->value]
                             : NULL;
    return field && field->bias == 0 && field->bits > 1 && field->bits < 32 ? field : NULL;
}

static Value apply_fixer(const Row *row, Value value) {
    return op_evaluate(result_of(row)->op, fixer_constant(row)->value, value);
}

void literal_clear(Target *target) {
    g_clear_pointer(&target->loaders, g_ptr_array_unref);
    g_clear_pointer(&target->fetchers, g_ptr_array_unref);
    g_clear_pointer(&target->fixers, g_ptr_array_unref);
    g_clear_pointer(&target->adjusters, g_ptr_array_unref);
    g_clear_pointer(&target->shifters, g_ptr_array_unref);
    g_clear_pointer(&target->joins, g_array_unref);
    g_clear_pointer(&target->literal_memo, memo_free);
}

static void sort_row(Target *target, const Row *row) {
    Join join;
    bool pushes = row->fields[row->effect.writes[0].place].bias == -1 && row->effect.growth == 1;
    bool loads = result_of(row)->fixed && pushes == target_is_stack(target);
    if (row->pool_units) {
        if (loads && result_of(row)->kind == NODE_FIELD)
            g_ptr_array_add(target->fetchers, (Row *)row);
    } else if (loads) {
        g_ptr_array_add(target->loaders, (Row *)row);
    } else if (fixer_constant(row)) {
        g_ptr_array_add(target->fixers, (Row *)row);
    } else if (adjuster_field(row)) {
        g_ptr_array_add(target->adjusters, (Row *)row);
    } else if (changes_value(row, OP_I32_SHL, 0)) {
        g_ptr_array_add(target->shifters, (Row *)row);
    } else if (join_recognise(row, &join)) {
        g_array_append_val(target->joins, join);
    }
}

void literal_prepare(Target *target, bool in_accumulator) {
    literal_clear(target);
    target->builds_in_accumulator = in_accumulator;
    target->adjusters = g_ptr_array_new();
    target->shifters = g_ptr_array_new();
    target->loaders = g_ptr_array_new();
    target->fixers = g_ptr_array_new();
    target->joins = g_array_new(false, false, sizeof(Join));
    target->literal_memo = memo_new();
    target->fetchers = g_ptr_array_new();
    for (unsigned i = 0; i < target->isa->row_count; i++)
        ROW_EACH_CHOICE (row, target->isa->rows[i])
            if (works_in_place(target, row))
                sort_row(target, row);
}

static Value piece_of(const Join *join, unsigned piece, Value value, bool is_signed) {
    unsigned shift = join->pieces[piece].shift;
    if (piece + 1 == join->count)
        return is_signed ? (uint32_t)((int32_t)value >> shift) : value >> shift;
    return value >> shift & (((Value)1 << (join->pieces[piece + 1].shift - shift)) - 1);
}

// A short signed field holds both 0 and 0xffffffff, but not the values between them.
static bool field_fits(const Field *field, Value value, Mode mode) {
    return field_holds(field, value) &&
           (mode != MODE_BELOW || (field_holds(field, 0) && (uint64_t)value >> field->bits == 0));
}

static bool load(const Row *row, Value value, Mode mode, Binding *binding) {
    const EffectNode *result = result_of(row);
    binding->row = row;
    binding->bound = binding->constants = 0;
    if (mode == MODE_BELOW &&
        (result->kind != NODE_FIELD || !field_fits(&row->fields[result->value], value, mode)))
        return false;
    return !row_is_too_wide(row, value) &&
           binding_solve(binding, row->effect.writes[0].node, value);
}

static Method method_for(const Target *target, Value value, Mode mode);

static void consider(Method *best, MethodKind kind, unsigned index, unsigned steps,
                     unsigned units) {
    if (steps <= LITERAL_STEPS && units <= UINT8_MAX / 4 &&
        (!best->kind || steps * 256 + units < best->size.steps * 256U + best->size.units))
        *best = (Method){.size = {steps, units}, .kind = kind, .index = index};
}

// A fixer would lead a narrow value back to itself, but never a wide one.
static Mode mode_of_pieces(const Join *join, Mode mode) {
    return join->is_wide ? mode : MAX(mode, MODE_UNFIXED);
}

static void consider_join(const Target *target, Method *best, unsigned index, Value value,
                          Mode mode, bool is_signed) {
    const Join *join = &g_array_index(target->joins, Join, index);
    unsigned steps = row_steps(join->row), units = join->row->units;
    for (unsigned i = 0; i < join->count; i++) {
        const Field *field = &join->row->fields[join->pieces[i].field];
        Value piece = piece_of(join, i, value, is_signed);
        if (field_is_immediate(field)) {
            if (!field_fits(field, piece, mode))
                return;
            continue;
        }
        Method part =
            piece == value ? (Method){0} : method_for(target, piece, mode_of_pieces(join, mode));
        if (!part.kind)
            return;
        steps += part.size.steps;
        units += part.size.units;
    }
    consider(best, is_signed ? METHOD_SIGNED_JOIN : METHOD_JOIN, index, steps, units);
}

// How a value is cut in two for an adjuster, and the row that puts the high part in place.
typedef struct {
    uint32_t high, low;
    Binding raise;
} Halves;

// The loader must be `k << n`, for every multiple of the adjuster's range. Then one method does for
// all values. A negative low part borrows from the high one.
static bool cut_for_upper(const Target *target, const Row *adjuster, uint32_t value,
                          Halves *halves) {
    const Field *field = adjuster_field(adjuster);
    Op op = result_of(adjuster)->op;
    bool extends = field_is_signed(field) && op != OP_I32_OR;
    unsigned spare = 32 - field->bits + (field_is_signed(field) && !extends);
    halves->low =
        extends ? (uint32_t)((int32_t)(value << spare) >> spare) : value << spare >> spare;
    halves->raise = (Binding){0};
    halves->high = op == OP_I32_ADD ? value - halves->low : value ^ halves->low;
    for (unsigned i = 0; i < target->loaders->len; i++) {
        const Row *row = target->loaders->pdata[i];
        if (result_of(row)->kind == NODE_OPERATION && result_of(row)->op == OP_I32_SHL &&
            operand_of(row, 0)->kind == NODE_FIELD && operand_of(row, 1)->kind == NODE_CONSTANT &&
            row->fields[operand_of(row, 0)->value].bias == 0 &&
            operand_of(row, 1)->value + spare <= 32 &&
            operand_of(row, 1)->value + row->fields[operand_of(row, 0)->value].bits >= 32)
            return load(row, halves->high, MODE_EXACT, &halves->raise);
    }
    return false;
}

static bool cut_for_shift(const Target *target, const Row *adjuster, uint32_t value,
                          Halves *halves) {
    const Field *field = adjuster_field(adjuster);
    for (unsigned bits = field->bits - field_is_signed(field); bits > 0; bits--)
        for (unsigned i = 0; i < target->shifters->len; i++) {
            const Row *row = target->shifters->pdata[i];
            *halves = (Halves){value >> bits, value & ((1U << bits) - 1), {.row = row}};
            if (binding_solve(&halves->raise, result_of(row)->operands[1], bits))
                return true;
        }
    return false;
}

static void consider_adjuster(const Target *target, Method *best, unsigned index, Value value,
                              Mode mode) {
    const Row *row = target->adjusters->pdata[index];
    Halves halves;
    if (cut_for_upper(target, row, value, &halves))
        consider(best, METHOD_UPPER, index, row_steps(halves.raise.row) + row_steps(row),
                 halves.raise.row->units + row->units);
    if ((best->kind && best->size.steps < 3) || !cut_for_shift(target, row, value, &halves) ||
        halves.high == value)
        return;
    Method high = method_for(target, halves.high, MAX(mode, MODE_UNFIXED));
    if (high.kind)
        consider(best, METHOD_SHIFT, index,
                 high.size.steps + row_steps(halves.raise.row) + row_steps(row),
                 high.size.units + halves.raise.row->units + row->units);
}

static Method method_for(const Target *target, Value value, Mode mode) {
    Method best = {0};
    Binding binding;
    for (unsigned i = 0; i < target->loaders->len; i++) {
        const Row *row = target->loaders->pdata[i];
        if ((best.size.steps != 1 || row->units < best.size.units) &&
            load(row, value, mode, &binding))
            consider(&best, METHOD_LOAD, i, row_steps(row), row->units);
    }
    if (best.kind || memo_find(target->literal_memo, value, mode, &best))
        return best;

    bool is_wide = value > UINT32_MAX;
    for (unsigned i = 0; i < target->joins->len; i++) {
        if (g_array_index(target->joins, Join, i).is_wide != is_wide)
            continue;
        consider_join(target, &best, i, value, mode, false);
        if (!is_wide && (int32_t)value < 0 && mode != MODE_BELOW)
            consider_join(target, &best, i, value, mode, true);
    }
    for (unsigned i = 0; i < target->fixers->len && mode == MODE_EXACT && !is_wide; i++) {
        const Row *row = target->fixers->pdata[i];
        Method part = method_for(target, apply_fixer(row, value), MODE_UNFIXED);
        if (part.kind)
            consider(&best, METHOD_FIX, i, part.size.steps + row_steps(row),
                     part.size.units + row->units);
    }
    for (unsigned i = 0; i < target->adjusters->len && !is_wide; i++)
        consider_adjuster(target, &best, i, value, mode);
    memo_add(target->literal_memo, value, mode, best);
    return best;
}

// `depth` counts the stack's slots before the row; the row leaves its result in `place`.
static void append(const Binding *binding, uint32_t place, uint32_t depth, Sequence *out) {
    const Row *row = binding->row;
    Instruction *instruction = &out->items[out->count++];
    *instruction = (Instruction){.row = row,
                                 .depth = depth,
                                 .growth = row->effect.growth,
                                 .steps = row_steps(row),
                                 .units = row->units};
    for (unsigned i = 0; i < row->field_count; i++) {
        const Field *field = &row->fields[i];
        instruction->operands[i] = field_is_immediate(field)    ? binding->inputs[i]
                                   : field->kind == FIELD_DEPTH ? depth - 1 - (uint32_t)field->bias
                                                                : place;
    }
}

// The method is the one for `guide`, and the pieces are those of `value`.
static void build(const Target *target, Value value, Value guide, Mode mode, uint32_t place,
                  Sequence *out) {
    Method method = method_for(target, guide, mode);
    Binding binding = {0};
    uint32_t depth = place;
    if (method.kind == METHOD_LOAD) {
        load(target->loaders->pdata[method.index], value, mode, &binding);
    } else if (method.kind == METHOD_FIX) {
        binding.row = target->fixers->pdata[method.index];
        Value unfixed = apply_fixer(binding.row, value);
        build(target, unfixed, unfixed, MODE_UNFIXED, depth++, out);
    } else if (method.kind == METHOD_UPPER || method.kind == METHOD_SHIFT) {
        binding.row = target->adjusters->pdata[method.index];
        Halves halves = {0}, guiding = {0};
        if (method.kind == METHOD_UPPER) {
            cut_for_upper(target, binding.row, value, &halves);
        } else {
            cut_for_shift(target, binding.row, guide, &guiding);
            cut_for_shift(target, binding.row, value, &halves);
            build(target, halves.high, guiding.high, MAX(mode, MODE_UNFIXED), depth++, out);
        }
        g_assert(halves.raise.row);
        append(&halves.raise, place, depth, out);
        depth = place + 1;
        binding.inputs[operand_of(binding.row, 1)->value] = halves.low;
    } else {
        g_assert(method.kind != METHOD_NONE);
        const Join *join = &g_array_index(target->joins, Join, method.index);
        bool is_signed = method.kind == METHOD_SIGNED_JOIN;
        binding.row = join->row;
        for (unsigned i = join->count; i-- > 0;) {
            unsigned field = join->pieces[i].field;
            binding.inputs[field] = piece_of(join, i, value, is_signed);
            if (!field_is_immediate(&join->row->fields[field]))
                build(target, binding.inputs[field], piece_of(join, i, guide, is_signed),
                      mode_of_pieces(join, mode), depth++, out);
        }
    }
    append(&binding, place, depth, out);
}

static unsigned size_cost(LiteralSize size) {
    return size.steps ? size.steps * 256U + size.units : UINT_MAX;
}

// Gives the row that fetches the value, if that beats building it, and then changes `size` to its
// own. If the value can be neither built nor reached, it is one that would fetch it from a smaller
// pool: the program will be refused, once that is all that it lacks.
static const Row *find_fetcher(const Target *target, Value value, LiteralSize *size) {
    const Row *best = NULL, *beyond = NULL;
    for (unsigned i = 0; i < target->fetchers->len; i++) {
        const Row *row = target->fetchers->pdata[i];
        const Field *field = &row->fields[result_of(row)->value];
        LiteralSize own = {row_steps(row), row->units};
        if (!field_is_pooled(field) || !field_holds(field, value))
            continue;
        beyond = row;
        if (pool_reaches(target, field, value) &&
            size_cost(own) + row->pool_units <
                size_cost(*size) + (best ? (Value)best->pool_units : 0)) {
            best = row;
            *size = own;
        }
    }
    if (size->steps || !beyond)
        return best;
    *size = (LiteralSize){row_steps(beyond), beyond->units};
    return beyond;
}

LiteralSize literal_size(const Target *target, Value value) {
    LiteralSize size = literal_size_unpooled(target, value);
    find_fetcher(target, value, &size);
    return size;
}

void literal_build(const Target *target, Value value, uint32_t place, Sequence *out) {
    LiteralSize size = literal_size_unpooled(target, value);
    Binding binding = {.row = find_fetcher(target, value, &size)};
    if (!binding.row) {
        literal_build_unpooled(target, value, place, out);
        return;
    }
    binding.inputs[result_of(binding.row)->value] = value;
    append(&binding, place, place, out);
}

LiteralSize literal_size_unpooled(const Target *target, Value value) {
    return method_for(target, value, MODE_EXACT).size;
}

void literal_build_unpooled(const Target *target, Value value, uint32_t place, Sequence *out) {
    build(target, value, value, MODE_EXACT, place, out);
}

static Value all_ones(Value ceiling) {
    return ceiling ? ~(Value)0 >> __builtin_clzll(ceiling) : 0;
}

LiteralSize literal_size_below(const Target *target, Value ceiling) {
    return method_for(target, all_ones(ceiling), MODE_BELOW).size;
}

void literal_build_below(const Target *target, Value value, Value ceiling, uint32_t place,
                         Sequence *out) {
    build(target, value, all_ones(ceiling), MODE_BELOW, place, out);
}
