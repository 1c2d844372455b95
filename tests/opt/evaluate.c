#include "tests/opt/evaluate.h"

#include "compiler/ir/edit.h"
#include "support/limits.h"

#include <string.h>

enum { DEPTH_LIMIT = 1000 };

typedef struct {
    Evaluation result;
    uint8_t *memory;
    uint64_t memory_size;
    const uint8_t *input;
    size_t input_size;
    unsigned depth;
} Machine;

typedef struct {
    const uint32_t *arguments;
    uint32_t *values, *incoming; // by value id
    uint32_t *points;            // by coroutine
} Frame;

static uint32_t run(Machine *machine, const IrFunction *function, const uint32_t *arguments);

static uint32_t operand(const Frame *frame, const IrValue *value, uint32_t index) {
    if (index >= value->operand_count)
        return 0;
    const IrValue *source = value->operands[index];
    return ir_is_constant(source) ? source->number : frame->values[source->id];
}

static uint32_t trap(Machine *machine, Trap kind) {
    machine->result.trap = kind;
    return 0;
}

static uint32_t operate(Machine *machine, Op op, uint32_t a, uint32_t b) {
    if (op == OP_READ) {
        if (!machine->input_size)
            return GUEST_END_OF_INPUT;
        machine->input_size--;
        return *machine->input++;
    }
    if (op == OP_WRITE) {
        g_byte_array_append(machine->result.output, &(uint8_t){a}, 1);
        return 0;
    }
    if (!op_is(op, OP_LOADS | OP_STORES))
        return op_is(op, OP_ORDERED) && !b ? trap(machine, TRAP_DIVISION) : op_evaluate(op, a, b);
    if ((uint64_t)a + op_width(op) > machine->memory_size)
        return trap(machine, TRAP_MEMORY);
    uint32_t word = 0;
    for (unsigned i = 0; i < op_width(op); i++) {
        if (op_is(op, OP_STORES))
            machine->memory[a + i] = b >> 8 * i;
        word |= (uint32_t)machine->memory[a + i] << 8 * i;
    }
    return word;
}

static uint32_t compute(Machine *machine, const Frame *frame, const IrValue *value) {
    uint32_t arguments[LIMIT_PARAMETERS];
    switch (value->kind) {
    case IR_PARAMETER: return frame->arguments[value->number];
    case IR_PHI: return frame->incoming[value->id];
    case IR_OPERATION:
        return operate(machine, value->op, operand(frame, value, 0), operand(frame, value, 1));
    case IR_CALL:
        for (uint32_t i = 0; i < value->operand_count; i++)
            arguments[i] = operand(frame, value, i);
        return run(machine, value->callee, arguments);
    default: return 0;
    }
}

static const IrBlock *follow(const Frame *frame, const IrBlock *block) {
    const IrValue *end = block->last;
    uint32_t way = end->kind == IR_BRANCH   ? !operand(frame, end, 0)
                   : end->kind == IR_RESUME ? frame->points[end->number]
                                            : 0;
    if (end->kind == IR_SUSPEND)
        frame->points[end->number] = end->point;
    IR_EACH_PHI (phi, block->successors[way])
        frame->incoming[phi->id] = operand(frame, phi, block->successor_slots[way]);
    return block->successors[way];
}

static uint32_t run_blocks(Machine *machine, const Frame *frame, const IrBlock *block) {
    for (;; block = follow(frame, block)) {
        for (const IrValue *value = block->first; !ir_is_terminator(value); value = value->next) {
            frame->values[value->id] = compute(machine, frame, value);
            if (machine->result.trap)
                return 0;
        }
        if (block->last->kind == IR_RETURN)
            return operand(frame, block->last, 0);
    }
}

static uint32_t run(Machine *machine, const IrFunction *function, const uint32_t *arguments) {
    if (machine->depth == DEPTH_LIMIT)
        return trap(machine, TRAP_STACK);
    uint32_t count = function->value_count;
    g_autofree uint32_t *slots = g_new0(uint32_t, 2 * count + function->coroutine_count);
    machine->depth++;
    uint32_t result = run_blocks(
        machine, &(Frame){arguments, slots, slots + count, slots + 2 * count}, function->blocks[0]);
    machine->depth--;
    return result;
}

Evaluation evaluate(const Module *source, const IrProgram *program, GBytes *input,
                    uint64_t memory_size) {
    g_autofree uint8_t *memory = g_malloc0(memory_size + 1);
    if (source->image_size)
        memcpy(memory, source->image, source->image_size);
    Machine machine = {{g_byte_array_new(), TRAP_NONE}, memory, memory_size, NULL, 0, 0};
    if (input)
        machine.input = g_bytes_get_data(input, &machine.input_size);
    run(&machine, program->main, &(uint32_t){0});
    return machine.result;
}
