#include "vms/check/reference.h"

#include "compiler/bytecode/bytecode.h"
#include "compiler/isa/encoding.h"
#include "compiler/isa/match.h"

#include <string.h>

typedef struct {
    Bytecode bytecode;
    Guest *guest;
    Value accumulator;
    Trap trap;
} Reference;

static Value access_memory(Guest *guest, Op op, uint32_t address, Value value, Trap *trap) {
    Value loaded = 0;
    if ((uint64_t)address + op_width(op) > guest->memory_size)
        *trap = TRAP_MEMORY;
    for (unsigned i = 0; i < op_width(op) && !*trap; i++) {
        uint8_t *byte = &guest->memory[address + i];
        if (op_is(op, OP_STORES))
            *byte = (uint8_t)(value >> 8 * i);
        loaded |= (Value)*byte << 8 * i;
    }
    Value sign = op_is(op, OP_ZERO_EXTENDS) ? 0 : op_mask(op) / 2 + 1;
    return (loaded ^ sign) - sign;
}

Value reference_operate(Guest *guest, Op op, Value a, Value b, Trap *trap) {
    if (op_is(op, OP_LOADS | OP_STORES))
        return access_memory(guest, op, a, b, trap);
    if (op == OP_READ)
        return guest->input < guest->input_end ? *guest->input++ : GUEST_END_OF_INPUT;
    if (op == OP_WRITE)
        return *guest->output++ = (uint8_t)a;
    *trap = op_trap(op, a, b);
    return *trap ? 0 : op_evaluate(op, a, b);
}

static Value *place_of(Reference *reference, Value *frame, uint32_t place) {
    return place == PLACE_ACCUMULATOR ? &reference->accumulator : &frame[place];
}

// Gives the effect's `value`.
static Value apply(Reference *reference, const Effect *effect, const Value *operands,
                   Value *frame) {
    Value values[EFFECT_NODES] = {0};
    for (unsigned i = 0; i < effect->node_count && !reference->trap; i++) {
        const EffectNode *node = &effect->nodes[i];
        if (node->kind == NODE_OPERATION)
            values[i] = reference_operate(reference->guest, node->op, values[node->operands[0]],
                                          values[node->operands[1]], &reference->trap);
        else if (node->kind == NODE_FIELD)
            values[i] = node->fixed ? operands[node->value]
                                    : *place_of(reference, frame, operands[node->value]);
        else
            values[i] = node->value;
    }
    for (unsigned i = 0; i < effect->write_count && !reference->trap; i++)
        *place_of(reference, frame, operands[effect->writes[i].place]) =
            values[effect->writes[i].node];
    return effect->value == EFFECT_NONE ? 0 : values[effect->value];
}

static const uint8_t *bytes_at(const Reference *reference, uint32_t address) {
    return reference->bytecode.bytes + (size_t)address * isa_unit_bytes(reference->bytecode.isa);
}

static FunctionHeader header_at(const Reference *reference, uint32_t entry) {
    FunctionHeader header;
    memcpy(&header, bytes_at(reference, entry) - sizeof header, sizeof header);
    return header;
}

// Gives the number of results.
static unsigned run_function(Reference *reference, uint32_t address, Value *frame) {
    for (uint32_t depth = header_at(reference, address).slots; !reference->trap;) {
        const Row *row = isa_decode_row(reference->bytecode.isa, bytes_at(reference, address));
        const Effect *effect = &row->effect;
        BytecodeInstruction instruction = {.row = row, .address = address};
        instruction.popped = row->popped ? (int32_t)frame[--depth] : 0;
        instruction.depth = depth;
        Value operands[ROW_FIELDS] = {0};
        for (unsigned i = 0; i < row->field_count; i++)
            operands[i] = bytecode_operand(&reference->bytecode, &instruction, i);
        Value value = apply(reference, effect, operands, frame);
        uint32_t target = effect->target == EFFECT_NO_FIELD ? 0 : operands[effect->target];
        uint32_t slot = effect->frame == EFFECT_NO_FIELD ? 0 : operands[effect->frame];
        depth += (uint32_t)effect->growth;
        address += row->units;
        switch ((Control)(reference->trap ? CONTROL_NEXT : effect->control)) {
        case CONTROL_SWITCH:
        case CONTROL_NEXT: break;
        case CONTROL_JUMP: address = target; break;
        case CONTROL_BRANCH: address = value ? target : address; break;
        case CONTROL_MARK: frame[slot] = target; break;
        case CONTROL_SWAP:
            target = frame[slot];
            frame[slot] = address;
            address = target;
            break;
        case CONTROL_CALL:
            if (effect->frame == EFFECT_NO_FIELD)
                slot = depth - header_at(reference, target).parameters;
            depth = slot + run_function(reference, target, frame + slot);
            break;
        case CONTROL_RETURN:
            frame[0] = effect->value == EFFECT_NONE ? frame[0] : value;
            return effect->value != EFFECT_NONE;
        }
    }
    return 0;
}

Trap reference_run(const Isa *isa, const uint8_t *code, uint32_t entry, Value *frames,
                   Guest *guest) {
    Reference reference = {.bytecode = {.isa = isa, .bytes = (uint8_t *)code}, .guest = guest};
    run_function(&reference, entry, frames);
    return reference.trap;
}
