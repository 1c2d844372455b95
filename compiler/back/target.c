#include "compiler/back/target.h"

#include "compiler/back/combine.h"
#include "compiler/back/literal.h"
#include "compiler/back/naive.h"
#include "compiler/back/probe.h"
#include "compiler/back/stack_rows.h"
#include "compiler/opt/optimise.h"
#include "support/error.h"
#include "support/limits.h"

enum { LAST_SLOT = LIMIT_FRAME_SLOTS - 1 };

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

static bool lacks_value(const Target *target, Op op) {
    return op_is(op, OP_COMPARES) && !target_has(target, op) &&
           !target_has(target, op_opposite(op));
}

static void survey_tests(Target *target) {
    for (Op op = 0; op < OP_COUNT; op++)
        target->is_only_tested[op] = lacks_value(target, op);
    bool is_one_way = !target->can_test[OP_COUNT][false] || !target->can_test[OP_COUNT][true];
    for (Op op = 0; op < OP_COUNT; op++) {
        bool is_asked = target->is_only_tested[op] || (is_one_way && op_is(op, OP_COMPARES));
        target->can_test[op][false] = target->can_test[op][true] = true;
        for (unsigned if_zero = 0; if_zero < 2 && is_asked; if_zero++) {
            Instruction code[] = {naive_operation(op, 0, operand_place(1), operand_place(2)),
                                  naive_branch(0, operand_place(0), if_zero)};
            target->can_test[op][if_zero] =
                combine_price(target, code, G_N_ELEMENTS(code)) < COST_IMPOSSIBLE;
        }
        target->is_only_tested[op] &= target->can_test[op][false] || target->can_test[op][true];
        target->has[op] |= target->is_only_tested[op];
        target->lacks_tests |= is_one_way || target->is_only_tested[op];
    }
}

// The core is what VMC has an operator or a short name for.
static void survey_operations(Survey *survey) {
    Target *target = survey->target;
    const Operand operands[OP_OPERANDS] = {operand_place(1), operand_place(2), operand_place(3)};
    const Row *rows[OP_COUNT];
    for (Op op = 0; op < OP_COUNT; op++)
        rows[op] = probe_row(target, naive_apply(op, 0, operands));
    for (Op op = 0; op < OP_COUNT; op++)
        target->has[op] = beats_rewriting(rows, op);
    survey_tests(target);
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
            lacks(survey, "compute or branch on either a %s b or a %s b", info->symbol,
                  op_table[op_opposite(op)].symbol);
    }
}

static int64_t last_slot(const Target *target) {
    return MIN(probe_slots(target, false), probe_slots(target, true));
}

static void survey_data(Survey *survey) {
    Target *target = survey->target;
    int64_t largest = probe_constants(target);
    if (largest < 0)
        lacks(survey, "load a constant");
    else if (largest < UINT32_MAX)
        lacks(survey, "build a constant above %" G_GINT64_FORMAT, largest);
    if (!target_is_stack(target) && last_slot(target) < target->top_register)
        lacks(survey, "move a value between any two registers");
    for (int writing = 0; writing < 2 && target_is_stack(target); writing++)
        if (probe_slots(target, writing) < 0)
            lacks(survey, "%s a local variable", writing ? "write" : "read");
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

// Locals are separate if slot fields reach as many of them as all fields do.
static void survey_locals(Target *target) {
    target->place_kind = has_field(target->isa, FIELD_SLOT) ? FIELD_SLOT : FIELD_DEPTH;
    bool has_both = target->place_kind == FIELD_SLOT && has_field(target->isa, FIELD_DEPTH);
    int64_t together = has_both ? last_slot(target) : 0;
    target->has_separate_locals = target->place_kind == FIELD_SLOT;
    if (has_both)
        target->has_separate_locals = last_slot(target) == together;
}

static bool can_copy(const Target *target, uint32_t depth) {
    return probe_exact(target, naive_move(depth + 1, operand_place(0)), depth + 1, 1, (Setting){0});
}

static void survey_stack(Survey *survey) {
    enum { DEEPEST_COPY = 32 };
    Target *target = survey->target;
    if (!probe_shuffle(target, naive_nothing(), -1))
        lacks(survey, "drop a value: ( a -- )");
    target->has_exchange =
        probe_shuffle(target, naive_exchange(PROBE_DEPTH - 2, PROBE_DEPTH - 1), 0);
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

static void survey_ways(Survey *survey, int64_t ahead, int64_t back, const char *verb,
                        const char *row) {
    const char *way = ahead == back ? "" : ahead < back ? " ahead" : " back";
    if (MIN(ahead, back) < 0)
        lacks(survey, "%s%s: there is no `%s`", verb, way, row);
}

static void survey_jumps(Survey *survey) {
    Target *target = survey->target;
    int64_t ahead = probe_jumps(target, 1), back = probe_jumps(target, -1);
    survey_ways(survey, ahead, back, "branch", "goto j");
    unsigned longest = MAX(probe_transfer(target, naive_jump(0), (int32_t)ahead),
                           probe_transfer(target, naive_jump(0), (int32_t)-back));
    target->hop = 2 * MAX(longest, 1);
    target->short_jump = probe_transfer(target, naive_jump(0), (int32_t)target->hop);
    if (ahead >= 0 && ahead < target->hop)
        lacks(survey, "jump %u units ahead, past two other jumps", target->hop);
}

static void survey_control(Survey *survey) {
    Target *target = survey->target;
    bool is_stack = target_is_stack(target);
    survey_jumps(survey);
    survey_ways(survey, probe_calls(target, 1), probe_calls(target, -1), "call",
                is_stack ? "call(j)" : "call(j, base)");
    Operand top = operand_place(PROBE_DEPTH - 1);
    bool *can_test = target->can_test[OP_COUNT];
    for (unsigned if_zero = 0; if_zero < 2; if_zero++)
        can_test[if_zero] = probe_row(target, naive_branch(0, top, if_zero));
    if (!can_test[false] && !can_test[true])
        lacks(survey, "branch on whether a value is zero, %u units ahead or just past a jump",
              target->hop);
    if (!probe_row(target, naive_return(&top)))
        lacks(survey, "return a value: `return a`");
    target->has_bare_return = probe_row(target, naive_return(NULL));
    if (!is_stack)
        target->coroutine_slots = (uint32_t)(probe_coroutine_slots(target) + 1);
}

// With any signature, and on a register machine with the index and the frame at any slot that a
// plain call can have.
static bool has_table_call(const Target *target) {
    bool is_stack = target_is_stack(target);
    uint32_t last = is_stack ? 0 : (uint32_t)MAX(probe_call_frames(target), 0);
    for (unsigned is_far = 0; is_far < 2; is_far++) {
        Instruction call =
            naive_placed_table_call(is_far * LAST_SLOT, is_stack ? PLACE_NONE : is_far * last,
                                    is_stack ? PROBE_DEPTH - 1 : is_far * last);
        if (!probe_shuffle(target, call, -is_stack))
            return false;
    }
    return true;
}

static unsigned find_lacks(const Target *target) {
    return (probe_row(target, naive_switch(operand_place(0))) ? 0 : LACKS_SWITCH) |
           (has_table_call(target) ? 0 : LACKS_CALL_TABLE) |
           (target_has(target, OP_SELECT) ? 0 : LACKS_SELECT);
}

static void survey_accumulator(Survey *survey) {
    Target *target = survey->target;
    for (uint32_t reg = 0; reg <= target->top_register; reg += target->top_register)
        if (!probe_move(target, PLACE_ACCUMULATOR, reg) ||
            !probe_move(target, reg, PLACE_ACCUMULATOR)) {
            lacks(survey, "move a value between the accumulator and any register, both ways");
            return;
        }
    target->has_accumulator_moves = true;
    int64_t largest = probe_constants(target);
    if (largest < UINT32_MAX) {
        literal_prepare(target, true);
        if (probe_constants(target) <= largest)
            literal_prepare(target, false);
    }
    target->moves_need_accumulator = target->builds_in_accumulator || last_slot(target) < LAST_SLOT;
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

static void survey_fields(Target *target) {
    for (unsigned i = 0; i < target->isa->row_count; i++) {
        const Row *row = target->isa->rows[i], *forms = row->members ?: row;
        for (const Row *form = forms; form < forms + row->form_count; form++)
            for (const Field *field = form->fields; field < form->fields + form->field_count;
                 field++) {
                target->has_neighbours |= field->anchor > 0;
                if (field_is_pooled(field)) {
                    uint8_t *bits = &target->pool_bits[field->kind - FIELD_POOL32];
                    *bits = MAX(*bits, field->bits);
                }
            }
    }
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
    survey_fields(target);
    literal_prepare(target, false);
    if (isa->has_accumulator)
        survey_accumulator(&survey);
    if (target_is_stack(target))
        survey_locals(target);
    survey_data(&survey);
    if (target_is_stack(target))
        survey_stack(&survey);
    survey_control(&survey);
    survey_operations(&survey);
    target->lacks = find_lacks(target);
    if (missing->len == 0)
        return g_steal_pointer(&target);
    g_set_error(error, VMDUEL_ERROR, ERROR_INPUT, "the ISA %s is not complete; it has%s", isa->name,
                missing->str);
    return NULL;
}

TargetLimits target_limits(const Target *target) {
    return (TargetLimits){(uint32_t)last_slot(target) + 1,
                          (uint32_t)MIN(probe_jumps(target, 1), probe_jumps(target, -1)),
                          (uint32_t)MIN(probe_calls(target, 1), probe_calls(target, -1)),
                          target_is_stack(target) ? LIMIT_FRAME_SLOTS
                                                  : (uint32_t)probe_call_frames(target) + 1};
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
