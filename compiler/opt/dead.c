// Removes the values that nothing observable depends on. What may trap is observable.
#include "compiler/opt/memory.h"
#include "compiler/opt/passes.h"

static bool is_observable(const IrProgram *program, const IrValue *value) {
    if (value->kind == IR_PHI || ir_is_pure(value))
        return false;
    return memory_is_put(value) || !memory_cannot_trap(program, value);
}

bool opt_remove_dead(const IrProgram *program, IrFunction *function) {
    g_autofree bool *is_live = g_new0(bool, function->value_count);
    g_autofree const IrValue **work = g_new(const IrValue *, function->value_count);
    uint32_t count = 0, dead_count = 0;
    IR_EACH_VALUE_OF (value, function) {
        is_live[value->id] = is_observable(program, value);
        if (is_live[value->id])
            work[count++] = value;
        else
            dead_count++;
    }
    while (count) {
        const IrValue *value = work[--count];
        for (uint32_t i = 0; i < value->operand_count; i++) {
            const IrValue *operand = value->operands[i];
            if (!ir_is_constant(operand) && !is_live[operand->id]) {
                is_live[operand->id] = true;
                work[count++] = operand;
                dead_count--;
            }
        }
    }
    if (!dead_count)
        return false;
    IR_EACH_VALUE_OF (value, function)
        if (!is_live[value->id])
            ir_remove(value);
    return true;
}
