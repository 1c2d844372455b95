// A guest's call is a call in C. Its frame lies on the guest's stack, and holds each of the
// function's values by id, and then the point at which each of its coroutines was suspended. The
// room above the frame carries arguments into a call, and operands into the phis of a block.
#include "vms/evaluator/evaluator.h"

#include "vms/runtime/host_stack.h"
#include "vms/runtime/operate.h"

static Value operand(const Value *frame, const IrValue *user, uint32_t index) {
    if (index >= user->operand_count)
        return 0;
    const IrValue *value = user->operands[index];
    return value->kind == IR_CONSTANT ? value->number : frame[value->id];
}

static void check_room(Guest *guest, const Value *start, size_t count) {
    if (count > (size_t)((Value *)guest->stack_end - start))
        host_stack_overflow(guest);
}

// One phi may be the operand of another, so all are read before any is written.
static const IrValue *follow(Value *frame, Value *above, const IrBlock *from, uint32_t edge) {
    const IrBlock *to = from->successors[edge];
    Value *next = above;
    IR_EACH_PHI (phi, to)
        *next++ = operand(frame, phi, from->successor_slots[edge]);
    const IrValue *value = to->first;
    for (; above < next; value = value->next)
        frame[value->id] = *above++;
    return value;
}

static const IrFunction *callee(Guest *guest, const IrProgram *program, const IrValue *call,
                                const Value *operands) {
    if (call->kind == IR_CALL)
        return call->callee;
    Value index = operands[call->signature->parameter_count];
    return program->callables[guest_find_callable(guest, index, call->signature->id)];
}

static Value call(Guest *guest, const IrProgram *program, const IrFunction *function,
                  Value *arguments) {
    size_t size = (size_t)function->value_count + function->coroutine_count;
    host_stack_check(guest);
    check_room(guest, arguments, function->parameter_count + size + function->value_count);
    Value *frame = arguments + function->parameter_count;
    Value *points = frame + function->value_count, *above = frame + size;
    for (const IrValue *value = function->blocks[0]->first, *next;; value = next) {
        next = value->next;
        switch (value->kind) {
        case IR_CONSTANT:
        case IR_PHI:
        case IR_START: break;
        case IR_PARAMETER: frame[value->id] = arguments[value->number]; break;
        case IR_OPERATION:
            frame[value->id] = guest_operate(
                guest, value->op, operand(frame, value, 0), operand(frame, value, 1),
                op_is(value->op, OP_LOADS | OP_STORES) ? value->offset : operand(frame, value, 2));
            break;
        case IR_CALL:
        case IR_CALL_TABLE:
            check_room(guest, above, value->operand_count);
            for (uint32_t i = 0; i < value->operand_count; i++)
                above[i] = operand(frame, value, i);
            frame[value->id] = call(guest, program, callee(guest, program, value, above), above);
            break;
        case IR_SUSPEND: points[value->number] = value->point; G_GNUC_FALLTHROUGH;
        case IR_JUMP: next = follow(frame, above, value->block, 0); break;
        case IR_BRANCH: next = follow(frame, above, value->block, !operand(frame, value, 0)); break;
        case IR_SWITCH:
            next = follow(
                frame, above, value->block,
                value->cases->successors[MIN(operand(frame, value, 0), value->cases->count)]);
            break;
        case IR_RESUME: next = follow(frame, above, value->block, points[value->number]); break;
        case IR_RETURN: return operand(frame, value, 0);
        }
    }
}

void evaluator_run(void *program, Guest *guest) {
    call(guest, program, ((const IrProgram *)program)->main, (Value *)guest->stack);
}

bool evaluator_prepare(Executable *executable, const CompileOptions *options, GError **error) {
    executable->state = engine_optimise(executable->engine, executable->module,
                                        executable_phases(executable, options), error);
    executable->run = evaluator_run;
    executable->free_state = (GDestroyNotify)ir_program_free;
    return executable->state != NULL;
}
