// Removes the values that nothing observable depends on. What may trap is observable.
#include "compiler/opt/memory.h"
#include "compiler/opt/passes.h"

static bool is_observable(const IrProgram *program, const IrValue *value) {
    if (value->kind == IR_PHI || ir_is_pure(value))
        return false;
    return memory_is_put(value) || !memory_cannot_trap(program, value);
}

typedef enum { MARK_UNSEEN, MARK_PASSED_OVER, MARK_LIVE } __attribute__((packed)) Mark;

typedef struct {
    Mark *marks;            // by value id
    const IrValue **missed; // live values that the sweep has passed over
    uint32_t missed_count;
} Sweep;

static void mark_operands(Sweep *sweep, const IrValue *value) {
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const IrValue *operand = value->operands[i];
        if (sweep->marks[operand->id] == MARK_PASSED_OVER)
            sweep->missed[sweep->missed_count++] = operand;
        sweep->marks[operand->id] = MARK_LIVE;
    }
}

// Users mostly stand after their operands, so one sweep backward settles most values, and reads
// memory in order. What a back edge keeps alive is mended afterwards.
bool opt_remove_dead(const IrProgram *program, IrFunction *function) {
    g_autofree Mark *marks = g_new0(Mark, function->value_count);
    g_autofree const IrValue **missed = g_new(const IrValue *, function->value_count);
    Sweep sweep = {marks, missed, 0};
    uint32_t dead_count = 0;
    for (uint32_t id = function->block_count; id-- > 0;) {
        for (const IrValue *value = function->blocks[id]->last; value; value = value->previous) {
            bool is_live = marks[value->id] == MARK_LIVE || is_observable(program, value);
            marks[value->id] = is_live ? MARK_LIVE : MARK_PASSED_OVER;
            if (is_live)
                mark_operands(&sweep, value);
            dead_count += !is_live;
        }
    }
    for (; sweep.missed_count > 0; dead_count--)
        mark_operands(&sweep, missed[--sweep.missed_count]);
    if (!dead_count)
        return false;
    IR_EACH_VALUE_OF (value, function)
        if (marks[value->id] != MARK_LIVE)
            ir_remove(value);
    return true;
}
