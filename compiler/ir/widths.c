// Finds the values that have only 32 bits. Slots have no types, so this is all that is left of
// them.
#include "compiler/ir/edit.h"
#include "compiler/ir/tidy.h"

// A link in the list of the phis and selects that have one operand in common.
typedef struct Use {
    const IrValue *user;
    struct Use *next;
} Use;

typedef struct {
    Use **uses; // by value id
    bool *is_wide;
    const IrValue **work;
    uint32_t count;
} Search;

// The number of operands that the value may hand on as they are.
static uint32_t count_sources(const IrValue *value) {
    return value->kind == IR_PHI ? value->operand_count : ir_is_op(value, OP_SELECT) ? 2 : 0;
}

static bool is_in_doubt(const IrValue *value) {
    return count_sources(value) && !ir_is_narrow(value);
}

static void mark_wide(Search *search, const IrValue *value) {
    if (!search->is_wide[value->id])
        search->work[search->count++] = value;
    search->is_wide[value->id] = true;
}

static void note_sources(Search *search, Arena *arena, const IrValue *value) {
    for (uint32_t i = 0; i < count_sources(value); i++) {
        const IrValue *operand = ir_operand(value, i);
        if (is_in_doubt(operand)) {
            Use *use = ARENA_NEW(arena, Use, 1);
            *use = (Use){value, search->uses[operand->id]};
            search->uses[operand->id] = use;
        } else if (!ir_is_narrow(operand)) {
            mark_wide(search, value);
        }
    }
}

// Phis form cycles, so each is taken to be narrow unless a wide value flows into it.
void ir_infer_widths(IrFunction *function) {
    IR_EACH_VALUE_OF (value, function)
        if (value->kind == IR_OPERATION && type_bits(op_table[value->op].result) == 32 &&
            !ir_is_narrow(value))
            value->range = ir_range_of_type(TYPE_I32);
    Arena *arena = arena_new();
    Search search = {ARENA_NEW(arena, Use *, function->value_count),
                     ARENA_NEW(arena, bool, function->value_count),
                     ARENA_NEW(arena, const IrValue *, function->value_count), 0};
    IR_EACH_VALUE_OF (value, function)
        if (is_in_doubt(value))
            note_sources(&search, arena, value);
    while (search.count)
        for (const Use *use = search.uses[search.work[--search.count]->id]; use; use = use->next)
            mark_wide(&search, use->user);
    IR_EACH_VALUE_OF (value, function)
        if (is_in_doubt(value) && !search.is_wide[value->id])
            value->range = ir_range_of_type(TYPE_I32);
    arena_free(arena);
}
