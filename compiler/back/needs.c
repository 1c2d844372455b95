#include "compiler/back/needs.h"

#include "compiler/back/literal.h"
#include "compiler/back/naive.h"
#include "compiler/back/pool.h"
#include "compiler/back/rewrite.h"
#include "compiler/opt/optimise.h"
#include "support/error.h"
#include "support/limits.h"

#include <stdlib.h>

#define ADD_A_ROW ". Add a row such as\n  "

// A row that applies `function` to as many operands as `op` takes.
static char *sample_row(const Isa *isa, Op op, const char *name, const char *selector,
                        const char *function) {
    static const char *const arguments[] = {"", "a", "a, b", "a, b, c"};
    static const char *const pops[] = {"", "a ", "a b ", "a b c "};
    static const char *const fields[] = {"", " a:reg", " a:reg b:reg", " a:reg b:reg c:reg"};
    unsigned arity = op_table[op].arity;
    bool has_result = !op_is(op, OP_NO_RESULT);
    if (isa->family == FAMILY_STACK)
        return g_strdup_printf("%s%s%s  ( %s-- %s%s(%s)%s", name, *selector ? " +" : "", selector,
                               pops[arity], has_result ? "" : ") ", function, arguments[arity],
                               has_result ? " )" : "");
    return g_strdup_printf("%s +%s%s%s  %s%s(%s)", name, has_result ? " d:reg" : "", fields[arity],
                           selector, has_result ? "d = " : "", function, arguments[arity]);
}

char *needs_describe(const Isa *isa, Op op) {
    const OpInfo *info = &op_table[op];
    g_autofree char *own = sample_row(isa, op, info->c_name, "", info->full_name);
    g_autofree char *name =
        g_strdup_printf("ESCAPE%u%s", info->arity, op_is(op, OP_NO_RESULT) ? "S" : "");
    g_autofree char *escape = sample_row(isa, op, name, " o:op8", "o");
    return g_strdup_printf(
        "no way to do %s. Add a row such as\n  %s\nor one for all operations of that shape:\n  %s",
        info->full_name, own, escape);
}

static char *describe_call(const Routine *routine, const Instruction *call, uint32_t distance) {
    const Target *target = routine->target;
    g_autoptr(GString) text = g_string_new("no way to call a function");
    if (effect_calls_table(&call->row->effect))
        g_string_append(text, " through the table");
    else if (target->pool_bits[FIELD_CALLEE - FIELD_POOL32])
        g_string_append_printf(
            text, " with index %u in the pool",
            pool_index(target->pool, FIELD_CALLEE, call->operands[call->row->effect.target]));
    else
        g_string_append_printf(text, " at a distance of %u or more", distance);
    if (!target_is_stack(target))
        g_string_append_printf(text, ", with its frame at slot %u", instruction_callee_frame(call));
    static const char *const rows[2][2] = {
        {"CALL_FAR + b:slot16 j:rel32  call(j, b)", "CALL_FAR + j:rel32  call(j)"},
        {"CALL_TABLE + b:slot16 a:slot16 t:u16  call(table.find(a, t), b)",
         "CALL_TABLE + t:u16  ( a -- ) call(table.find(a, t))"}};
    return g_strconcat(text->str, ADD_A_ROW,
                       rows[effect_calls_table(&call->row->effect)][target_is_stack(target)], NULL);
}

static char *describe_move(const Routine *routine, const Instruction *move) {
    static const char *const rows[2][2] = {
        {"GET_FAR + d:reg s:slot16  d = s", "SET_FAR + a:reg s:slot16  s = a"},
        {"GET_FAR + s:slot16  ( -- s )", "SET_FAR + s:slot16  ( a -- ) s = a"}};
    bool is_stack = target_is_stack(routine->target);
    uint32_t to = move->operands[NAIVE_RESULT], from = move->operands[NAIVE_FIRST];
    bool writes = !naive_is_copy(move) || from == PLACE_ACCUMULATOR ||
                  (to != PLACE_ACCUMULATOR && (is_stack ? to < from : to > from));
    return g_strdup_printf("no way to %s slot %u of a frame" ADD_A_ROW "%s",
                           writes ? "write" : "read", writes ? to : from, rows[is_stack][writes]);
}

char *needs_describe_reach(const Routine *routine, const Instruction *instruction) {
    uint32_t distance = ((uint32_t)abs(instruction->reach) + 1) / 2;
    switch ((Control)instruction->row->effect.control) {
    case CONTROL_CALL: return describe_call(routine, instruction, distance);
    case CONTROL_NEXT: return describe_move(routine, instruction);
    default:
        return g_strdup_printf("no way to jump %u units %s, or more" ADD_A_ROW
                               "JUMP_FAR + j:rel32  goto j",
                               distance, instruction->reach < 0 ? "back" : "ahead");
    }
}

char *needs_describe_pool(const Routine *routine) {
    const Target *target = routine->target;
    return g_strdup_printf(
        "no way to reach all %u entries of the pool" ADD_A_ROW "%s", target->pool->size,
        target_is_stack(target)         ? "CONSTANT_FAR + k:pool32  ( -- k )"
        : target->builds_in_accumulator ? "CONSTANT_FAR + k:pool32  acc = k"
                                        : "CONSTANT_FAR + d:reg k:pool32  d = k");
}

bool needs_refuse(const Routine *routine, const char *need, GError **error) {
    g_set_error(error, VMDUEL_ERROR, ERROR_BEYOND_ISA, "the ISA %s cannot run %s(): it has %s",
                routine->target->isa->name, routine->name, need);
    return false;
}

static void list_limit(GString *text, const char *before, uint64_t limit, uint64_t ours,
                       const char *after) {
    if (limit < ours)
        g_string_append_printf(text, "%s%s%" G_GUINT64_FORMAT "%s", text->len ? ", " : "", before,
                               limit, after);
}

char *needs_list_limits(const Target *target) {
    TargetLimits limits = target_limits(target);
    GString *text = g_string_new(NULL);
    unsigned callee_bits = target->pool_bits[FIELD_CALLEE - FIELD_POOL32];
    unsigned bits = MAX(target->pool_bits[0], target->pool_bits[1]);
    list_limit(text, "frames of ", limits.slots, LIMIT_FRAME_SLOTS, " slots");
    list_limit(text, "callees' frames in the first ", limits.call_frame, limits.slots, " slots");
    list_limit(text, "jumps of ", limits.jump, LIMIT_CODE_UNITS - 1, " units");
    list_limit(text, "calls of ", limits.call, LIMIT_CODE_UNITS - 1, " units");
    if (callee_bits)
        list_limit(text, "callees in the first ", (uint64_t)1 << callee_bits, LIMIT_CODE_UNITS,
                   " entries of a pool");
    if (target->fetchers->len && !literal_size_below(target, UINT32_MAX).steps)
        list_limit(text, "pools of ", (uint64_t)1 << bits, LIMIT_CODE_UNITS, " entries");
    return g_string_free(text->len ? text : g_string_append(text, "none but vmduel's own"), false);
}

static bool is_ever_needed(const Target *target, Op op) {
    return op != OP_SELECT && (op != OP_TABLE_FIND || target->lacks & LACKS_CALL_TABLE);
}

char *needs_summarise(const Target *target) {
    enum { NAMES_SHOWN = 6 };
    g_autoptr(GString) names = g_string_new(NULL);
    unsigned count = 0;
    for (Op op = 0; op < OP_COUNT; op++)
        if (is_ever_needed(target, op) && !rewrite_is_possible(target, op) && count++ < NAMES_SHOWN)
            g_string_append_printf(names, "%s%s", count > 1 ? ", " : "", op_table[op].full_name);
    if (count > NAMES_SHOWN)
        g_string_append_printf(names, " or %u other operations", count - NAMES_SHOWN);
    return count ? g_strdup_printf("it refuses a program that needs %s", names->str)
                 : g_strdup("it has every operation, so it runs any C or WebAssembly");
}

char *needs_list_rewritten(const Target *target) {
    const struct {
        bool is_lacking;
        const char *name;
    } constructs[] = {
        {target->lacks & LACKS_SWITCH, "table jumps"},
        {target->lacks & LACKS_CALL_TABLE, "indirect calls"},
        {target->lacks & LACKS_SELECT, "select"},
        {!target_has(target, OP_MEMORY_COPY) || !target_has(target, OP_MEMORY_FILL), "bulk memory"},
        {!literal_size(target, 0x0123456789abcdef).steps, "64-bit constants"},
        {target->is_only_tested[OP_I32_EQ] || target->is_only_tested[OP_I32_LT_U],
         "comparisons as values"},
    };
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(constructs); i++)
        if (constructs[i].is_lacking)
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", constructs[i].name);
    return g_string_free(text->len ? text : g_string_append(text, "nothing"), false);
}
