#include "compiler/back/target.h"

#include "compiler/back/adapt.h"
#include "compiler/back/compose.h"
#include "compiler/back/literal.h"
#include "compiler/back/naive.h"
#include "compiler/back/select.h"
#include "compiler/support/error.h"
#include "compiler/support/limits.h"

enum { LAST_SLOT = LIMIT_FRAME_SLOTS - 1, FURTHEST = LIMIT_CODE_UNITS - 1, PROBE_DEPTH = 4 };

typedef struct {
    Target *target;
    GString *missing;
} Survey;

static G_GNUC_PRINTF(2, 3) void lacks(Survey *survey, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append(survey->missing, "\n  no way to ");
    g_string_append_vprintf(survey->missing, format, arguments);
    va_end(arguments);
}

// Gives the units that the instruction takes as it stands, or 0.
static unsigned probe_exact(const Target *target, Instruction instruction, uint32_t depth,
                            int growth, Setting setting) {
    Composer composer;
    instruction.depth = setting.depth = depth;
    instruction.growth = (int16_t)growth;
    const Effect *effect = composer_single(&composer, &instruction, PLACE_NONE);
    if (target_is_stack(target) && effect->write_count && effect->writes[0].place >= depth + growth)
        return 0;
    return select_exact(target, effect, setting, &instruction) ? instruction.units : 0;
}

// The instruction's operands are the places just below PROBE_DEPTH.
static bool probe(const Target *target, Instruction instruction, int growth, int32_t reach) {
    if (target_is_stack(target))
        return probe_exact(target, instruction, PROBE_DEPTH, growth,
                           (Setting){0, reach, true, false});
    Composer composer;
    Binding binding;
    Lifetime lifetime = {0};
    Window window = {&instruction, &lifetime, 1, PLACE_NONE, true};
    const Effect *effect = composer_single(&composer, &instruction, PLACE_NONE);
    return adapt_choose(target, effect, &window, &binding) < COST_IMPOSSIBLE;
}

static bool probe_operation(const Target *target, Op op, bool reversed) {
    unsigned arity = op_table[op].arity;
    uint32_t bottom = PROBE_DEPTH - arity;
    Operand lower = operand_place(bottom), upper = operand_place(bottom + 1);
    uint32_t result = target_is_stack(target) ? bottom : 0;
    if (reversed && arity < 2)
        return false;
    return probe(target,
                 naive_operation(op, result, reversed ? upper : lower, reversed ? lower : upper),
                 !op_is(op, OP_NO_RESULT) - (int)arity, 0);
}

static void survey_operations(Survey *survey) {
    Target *target = survey->target;
    for (Op op = 0; op < OP_COUNT; op++)
        for (unsigned reversed = 0; reversed < 2; reversed++)
            target->has[op][reversed] = probe_operation(target, op, reversed);
    for (Op op = 0; op < OP_COUNT; op++) {
        const OpInfo *info = &op_table[op];
        if (target_has(target, op) || op == OP_REM || op == OP_ROTL || op == OP_ROTR)
            continue;
        if (!info->symbol)
            lacks(survey, "do %s(%s)", info->name,
                  info->arity == 2 ? "a, b"
                  : info->arity    ? "a"
                                   : "");
        else if (!op_is(op, OP_COMPARES))
            lacks(survey, "compute a %s b", info->symbol);
        else if (op < op_opposite(op) && !target_has(target, op_opposite(op)))
            lacks(survey, "compute either a %s b or a %s b", info->symbol,
                  op_table[op_opposite(op)].symbol);
    }
}

typedef bool Trial(const Target *target, uint32_t extent, int variant);

// How far a trial succeeds, of 0, 1, 3, 7, ... up to `limit`; -1 if it never does.
static int64_t extent_of(const Target *target, Trial *trial, int variant, uint32_t limit) {
    int64_t reached = -1;
    for (uint32_t extent = 0; reached < limit; extent = MIN(2 * extent + 1, limit)) {
        if (!trial(target, extent, variant))
            break;
        reached = extent;
    }
    return reached;
}

static bool try_slot(const Target *target, uint32_t slot, int writing) {
    if (target_is_stack(target)) {
        // From the frame's start and from the stack's top, since a field may count either way.
        // Where slots have numbers, values lie above this one, so that no shuffle can stand in.
        uint32_t top = slot + 1 + (target->place_kind == FIELD_SLOT ? EFFECT_WRITES : 0);
        for (uint32_t place = 0; place <= slot; place += MAX(slot, 1)) {
            Instruction move = writing ? naive_move(place, operand_place(top))
                                       : naive_move(top, operand_place(place));
            if (!probe_exact(target, move, top + writing, writing ? -1 : 1, (Setting){0}))
                return false;
        }
        return true;
    }
    for (uint32_t reg = 0; reg <= target->top_register; reg += target->top_register) {
        Instruction move =
            writing ? naive_move(slot, operand_place(reg)) : naive_move(reg, operand_place(slot));
        if (reg != slot && !probe_exact(target, move, 0, 0, (Setting){0}))
            return false;
    }
    return true;
}

static bool try_constant(const Target *target, uint32_t value, int unused G_GNUC_UNUSED) {
    return literal_size_below(target, value).steps > 0;
}

static unsigned probe_transfer(const Target *target, Instruction transfer, int32_t reach) {
    return probe_exact(target, transfer, PROBE_DEPTH, 0, (Setting){.reach = reach});
}

static bool try_jump(const Target *target, uint32_t distance, int sign) {
    return probe_transfer(target, naive_jump(0), sign * (int32_t)MAX(distance, 1));
}

static bool try_call(const Target *target, uint32_t distance, int sign) {
    uint32_t frame = target_is_stack(target) ? PLACE_NONE : 0;
    return probe_transfer(target, naive_placed_call(0, frame), sign * (int32_t)MAX(distance, 1));
}

static bool try_call_frame(const Target *target, uint32_t frame, int unused G_GNUC_UNUSED) {
    return probe_transfer(target, naive_placed_call(0, frame), FURTHEST) &&
           probe_transfer(target, naive_placed_call(0, frame), -FURTHEST);
}

static bool try_coroutine(const Target *target, uint32_t slot, int unused G_GNUC_UNUSED) {
    return probe_transfer(target, naive_mark(0, slot), FURTHEST) &&
           probe_transfer(target, naive_mark(0, slot), -FURTHEST) &&
           probe_transfer(target, naive_swap(slot), 0);
}

static void survey_data(Survey *survey) {
    Target *target = survey->target;
    int64_t largest = extent_of(target, try_constant, 0, UINT32_MAX);
    if (largest < 0)
        lacks(survey, "load a constant");
    else if (largest < UINT32_MAX)
        lacks(survey, "build a constant above %" G_GINT64_FORMAT, largest);
    for (int writing = 0; writing < 2; writing++) {
        int64_t last = extent_of(target, try_slot, writing, LAST_SLOT);
        if (last < LAST_SLOT)
            lacks(survey,
                  "%s a frame's slots beyond the first %" G_GINT64_FORMAT " (it may have %d)",
                  writing ? "write" : "read", last + 1, LIMIT_FRAME_SLOTS);
    }
    if (!target_is_stack(target))
        return;
    if (!probe(target, naive_nothing(), -1, 0))
        lacks(survey, "drop a value: ( a -- )");
    if (!probe(target, naive_exchange(PROBE_DEPTH - 2, PROBE_DEPTH - 1), 0, 0))
        lacks(survey, "exchange two values: ( a b -- b a )");
}

static bool survey_reach(Survey *survey, Trial *trial, const char *verb, const char *row) {
    int64_t ahead = extent_of(survey->target, trial, 1, FURTHEST);
    int64_t back = extent_of(survey->target, trial, -1, FURTHEST);
    const char *way = ahead == back ? "" : ahead < back ? " ahead" : " back";
    if (MIN(ahead, back) < 0)
        lacks(survey, "%s%s: there is no `%s`", verb, way, row);
    else if (MIN(ahead, back) < FURTHEST)
        lacks(survey, "%s%s further than %" G_GINT64_FORMAT " units: `%s` must reach %d", verb, way,
              MIN(ahead, back), row, FURTHEST);
    return MIN(ahead, back) == FURTHEST;
}

static void survey_control(Survey *survey) {
    Target *target = survey->target;
    bool is_stack = target_is_stack(target);
    survey_reach(survey, try_jump, "branch", "goto j");
    if (survey_reach(survey, try_call, "call", is_stack ? "call(j)" : "call(j, base)") &&
        !is_stack && extent_of(target, try_call_frame, 0, LAST_SLOT) < LAST_SLOT)
        lacks(survey, "call far with the callee's frame at any slot up to %d", LAST_SLOT);
    target->hop = 2 * MAX(probe_transfer(target, naive_jump(0), FURTHEST), 1);

    Operand top = operand_place(PROBE_DEPTH - 1);
    for (unsigned if_zero = 0; if_zero < 2; if_zero++)
        if (!probe(target, naive_branch(0, top, if_zero), -1, 1))
            lacks(survey, "branch at least %u units ahead if a value is %s", target->hop,
                  if_zero ? "zero" : "not zero");
    if (!probe(target, naive_return(&top), -1, 0))
        lacks(survey, "return a value: `return a`");
    if (!probe(target, naive_return(NULL), 0, 0))
        lacks(survey, "return without a value: `return`");
    if (!is_stack)
        target->coroutine_slots = (uint32_t)(extent_of(target, try_coroutine, 0, LAST_SLOT) + 1);
}

static bool probe_accumulator(const Target *target) {
    Operand accumulator = operand_place(PLACE_ACCUMULATOR);
    for (uint32_t reg = 0; reg <= target->top_register; reg += target->top_register)
        if (!probe_exact(target, naive_move(reg, accumulator), 0, 0, (Setting){0}) ||
            !probe_exact(target, naive_move(PLACE_ACCUMULATOR, operand_place(reg)), 0, 0,
                         (Setting){0}))
            return false;
    return true;
}

static unsigned most_operations(const Isa *isa) {
    unsigned most = 0;
    for (unsigned i = 0; i < isa->row_count; i++) {
        const Effect *effect = &isa->rows[i]->effect;
        unsigned count = 0;
        Join join;
        for (unsigned k = 0; k < effect->node_count; k++)
            count += effect->nodes[k].kind == NODE_OPERATION && !effect->nodes[k].fixed;
        if (!isa->rows[i]->replaces && !join_recognise(isa->rows[i], &join))
            most = MAX(most, count);
    }
    return most;
}

static FieldKind place_kind_of(const Isa *isa) {
    for (unsigned i = 0; i < isa->row_count && isa->family == FAMILY_STACK; i++)
        for (unsigned k = 0; k < isa->rows[i]->field_count; k++)
            if (isa->rows[i]->fields[k].kind == FIELD_SLOT)
                return FIELD_SLOT;
    return isa->family == FAMILY_STACK ? FIELD_DEPTH : FIELD_REGISTER;
}

Target *target_new(const Isa *isa, GError **error) {
    g_autoptr(Target) target = g_new0(Target, 1);
    g_autoptr(GString) missing = g_string_new(NULL);
    Survey survey = {target, missing};
    target->isa = isa;
    target->narrow_bits = 32;
    target->place_kind = place_kind_of(isa);
    target->top_register = isa->registers ? MIN(isa->registers - 1, LAST_SLOT) : 0;
    target->most_operations = most_operations(isa);
    literal_prepare(target);
    target->has_accumulator_moves = isa->has_accumulator && probe_accumulator(target);
    if (isa->has_accumulator && !target->has_accumulator_moves)
        lacks(&survey, "move a value between the accumulator and any register, both ways");
    survey_data(&survey);
    survey_operations(&survey);
    survey_control(&survey);
    if (missing->len == 0)
        return g_steal_pointer(&target);
    g_set_error(error, VMDUEL_ERROR, ERROR_INPUT, "the ISA %s is not complete; it has%s", isa->name,
                missing->str);
    return NULL;
}

// A fused row has several operands to share its bits among.
void target_expect_mining(Target *target) {
    enum { SHARES = 3 };
    const Isa *isa = target->isa;
    target->narrow_bits = (isa->longest_mined * isa->unit_bits - isa->opcode_bits) / SHARES;
}

void target_free(Target *target) {
    if (!target)
        return;
    g_ptr_array_unref(target->loaders);
    g_ptr_array_unref(target->fixers);
    g_array_unref(target->joins);
    g_hash_table_unref(target->literal_plans);
    g_free(target);
}
