#include "compiler/back/target.h"

#include "compiler/back/adapt.h"
#include "compiler/back/compose.h"
#include "compiler/back/literal.h"
#include "compiler/back/naive.h"
#include "compiler/back/select.h"
#include "compiler/back/stack_rows.h"
#include "compiler/opt/optimise.h"
#include "support/error.h"
#include "support/limits.h"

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

// The row that the instruction gets when it is selected on variables, or NULL.
static const Row *probe(const Target *target, Instruction instruction) {
    Composer composer;
    Binding binding;
    Lifetime lifetime = {0};
    Window window = {&instruction, &lifetime, 1, PLACE_NONE, true};
    const Effect *effect = composer_single(&composer, &instruction, PLACE_NONE);
    return adapt_choose(target, effect, &window, &binding) < COST_IMPOSSIBLE ? binding.row : NULL;
}

// The instruction's operands are the top of an operand stack that holds PROBE_DEPTH values.
static bool probe_shuffle(const Target *target, Instruction instruction, int growth) {
    return probe_exact(target, instruction, PROBE_DEPTH, growth, (Setting){0});
}

static bool is_plain(const Row *row) {
    return row && !row->escape;
}

// An escape takes two steps, and a plain row for the opposite or the shortcut often needs only one.
static bool beats_rewriting(const Row *const *rows, Op op) {
    Recipe shortcut = op_table[op].shortcut;
    bool has_shortcut = shortcut.count > 0;
    for (unsigned i = 0; i < shortcut.count; i++)
        has_shortcut &= is_plain(rows[shortcut.steps[i].op]);
    return is_plain(rows[op]) || (rows[op] && !has_shortcut &&
                                  !(op_is(op, OP_COMPARES) && is_plain(rows[op_opposite(op)])));
}

// The core is what VMC has an operator or a short name for.
static void survey_operations(Survey *survey) {
    Target *target = survey->target;
    const Operand operands[OP_OPERANDS] = {operand_place(1), operand_place(2), operand_place(3)};
    const Row *rows[OP_COUNT];
    for (Op op = 0; op < OP_COUNT; op++)
        rows[op] = probe(target, naive_apply(op, 0, operands));
    for (Op op = 0; op < OP_COUNT; op++)
        target->has[op] = beats_rewriting(rows, op);
    for (Op op = 0; op < OP_COUNT; op++) {
        const OpInfo *info = &op_table[op];
        if (target_has(target, op) || info->fallback.count || !info->short_name)
            continue;
        if (!info->symbol)
            lacks(survey, "do %s(%s)", op_name(op),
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

// From the frame's start and from the stack's top, since a field may count either way.
static bool try_local(const Target *target, uint32_t slot, int writing) {
    uint32_t top = slot + 1;
    for (uint32_t place = 0; place <= slot; place += MAX(slot, 1)) {
        Instruction move =
            writing ? naive_move(place, operand_place(top)) : naive_move(top, operand_place(place));
        if (!probe_exact(target, move, top + writing, writing ? -1 : 1,
                         (Setting){.stack_base = top}))
            return false;
    }
    return true;
}

static bool can_move(const Target *target, uint32_t place, uint32_t slot, bool writing) {
    Instruction move =
        writing ? naive_move(slot, operand_place(place)) : naive_move(place, operand_place(slot));
    return probe_exact(target, move, 0, 0, (Setting){0});
}

static bool try_slot(const Target *target, uint32_t slot, int writing) {
    if (target_is_stack(target))
        return try_local(target, slot, writing);
    for (uint32_t reg = 0; reg <= target->top_register; reg += target->top_register)
        if (reg != slot && !can_move(target, reg, slot, writing) &&
            !(target->moves_need_accumulator && can_move(target, PLACE_ACCUMULATOR, slot, writing)))
            return false;
    return true;
}

static bool reaches_all_slots(const Target *target) {
    return extent_of(target, try_slot, false, LAST_SLOT) == LAST_SLOT &&
           extent_of(target, try_slot, true, LAST_SLOT) == LAST_SLOT;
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
}

static bool has_named_field(const Row *row, FieldKind kind, bool must_write) {
    for (const Field *field = row->fields; field < row->fields + row->field_count; field++)
        if (field->name && field->kind == kind && (field->written || !must_write))
            return true;
    return false;
}

static bool has_field(const Isa *isa, FieldKind kind) {
    for (unsigned i = 0; i < isa->row_count; i++)
        if (!isa->rows[i]->replaces && has_named_field(isa->rows[i], kind, false))
            return true;
    return false;
}

// Locals are separate if slot fields reach them all, or if nothing else does.
static void survey_locals(Target *target) {
    target->place_kind = has_field(target->isa, FIELD_SLOT) ? FIELD_SLOT : FIELD_DEPTH;
    target->has_separate_locals = target->place_kind == FIELD_SLOT;
    if (target->has_separate_locals && has_field(target->isa, FIELD_DEPTH))
        target->has_separate_locals = reaches_all_slots(target);
}

static bool can_copy(const Target *target, uint32_t depth) {
    return probe_exact(target, naive_move(depth + 1, operand_place(0)), depth + 1, 1, (Setting){0});
}

static void survey_stack(Survey *survey) {
    enum { DEEPEST_COPY = 32 };
    Target *target = survey->target;
    if (!probe_shuffle(target, naive_nothing(), -1))
        lacks(survey, "drop a value: ( a -- )");
    if (!probe_shuffle(target, naive_exchange(PROBE_DEPTH - 2, PROBE_DEPTH - 1), 0))
        lacks(survey, "exchange two values: ( a b -- b a )");
    while (target->copy_depths < DEEPEST_COPY && can_copy(target, target->copy_depths))
        target->copy_depths++;
    target->has_tee = probe_exact(target, naive_move(0, operand_place(PROBE_DEPTH - 1)),
                                  PROBE_DEPTH, 0, (Setting){.stack_base = 1});
    for (unsigned i = 0; i < target->isa->row_count; i++) {
        const Row *row = target->isa->rows[i];
        target->has_updates |=
            !row->replaces && row->role == ROLE_WORK &&
            (has_named_field(row, FIELD_SLOT, true) || has_named_field(row, FIELD_DEPTH, true));
    }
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
        if (!probe(target, naive_branch(0, top, if_zero)))
            lacks(survey, "branch at least %u units ahead if a value is %s", target->hop,
                  if_zero ? "zero" : "not zero");
    if (!probe(target, naive_return(&top)))
        lacks(survey, "return a value: `return a`");
    if (!probe(target, naive_return(NULL)))
        lacks(survey, "return without a value: `return`");
    if (!is_stack)
        target->coroutine_slots = (uint32_t)(extent_of(target, try_coroutine, 0, LAST_SLOT) + 1);
}

// With any signature, and on a register machine with the index and the frame at any slot.
static bool has_table_call(const Target *target) {
    bool is_stack = target_is_stack(target);
    for (uint32_t slot = 0; slot <= LAST_SLOT; slot += LAST_SLOT) {
        Instruction call = naive_placed_table_call(slot, is_stack ? PLACE_NONE : slot,
                                                   is_stack ? PROBE_DEPTH - 1 : slot);
        if (!probe_shuffle(target, call, -is_stack))
            return false;
    }
    return true;
}

static unsigned find_lacks(const Target *target) {
    return (probe(target, naive_switch(operand_place(0))) ? 0 : LACKS_SWITCH) |
           (has_table_call(target) ? 0 : LACKS_CALL_TABLE) |
           (target_has(target, OP_SELECT) ? 0 : LACKS_SELECT);
}

static void survey_accumulator(Survey *survey) {
    Target *target = survey->target;
    for (uint32_t reg = 0; reg <= target->top_register; reg += target->top_register)
        if (!can_move(target, PLACE_ACCUMULATOR, reg, false) ||
            !can_move(target, PLACE_ACCUMULATOR, reg, true)) {
            lacks(survey, "move a value between the accumulator and any register, both ways");
            return;
        }
    target->has_accumulator_moves = true;
    int64_t largest = extent_of(target, try_constant, 0, UINT32_MAX);
    if (largest < UINT32_MAX) {
        literal_prepare(target, true);
        if (extent_of(target, try_constant, 0, UINT32_MAX) <= largest)
            literal_prepare(target, false);
    }
    target->moves_need_accumulator = target->builds_in_accumulator || !reaches_all_slots(target);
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

// It makes no difference who wrote them, so a description with its mined rows pasted in is the same
// machine.
static unsigned longest_fused(const Isa *isa) {
    unsigned units = 0;
    for (unsigned i = 0; i < isa->row_count; i++)
        units = MAX(units, isa->rows[i]->replaces ? isa->rows[i]->units : 0);
    return units;
}

Target *target_new(const Isa *isa, GError **error) {
    g_autoptr(Target) target = g_new0(Target, 1);
    g_autoptr(GString) missing = g_string_new(NULL);
    Survey survey = {target, missing};
    target->isa = isa;
    target->stack_rows = target_is_stack(target) ? stack_rows_new(isa) : NULL;
    target->operations = target_is_stack(target) ? target->stack_rows : isa;
    target->fused_units = longest_fused(isa);
    target->place_kind = FIELD_REGISTER;
    target->top_register = isa->registers ? MIN(isa->registers - 1, LAST_SLOT) : 0;
    target->most_operations = most_operations(isa);
    literal_prepare(target, false);
    if (isa->has_accumulator)
        survey_accumulator(&survey);
    if (target_is_stack(target))
        survey_locals(target);
    survey_data(&survey);
    if (target_is_stack(target))
        survey_stack(&survey);
    survey_operations(&survey);
    survey_control(&survey);
    target->lacks = find_lacks(target);
    if (missing->len == 0)
        return g_steal_pointer(&target);
    g_set_error(error, VMDUEL_ERROR, ERROR_INPUT, "the ISA %s is not complete; it has%s", isa->name,
                missing->str);
    return NULL;
}

void target_expect_mining(Target *target) {
    target->fused_units = MAX(target->fused_units, target->isa->longest_mined);
}

void target_free(Target *target) {
    if (!target)
        return;
    isa_free(target->stack_rows);
    literal_clear(target);
    g_free(target);
}
