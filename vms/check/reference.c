#include "vms/check/reference.h"

#include "compiler/bytecode/bytecode.h"
#include "compiler/isa/encoding.h"
#include "compiler/isa/match.h"

#include <math.h>
#include <string.h>

typedef struct {
    Bytecode bytecode;
    BytecodeFunction pool_owner;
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
    return ((loaded ^ sign) - sign) & type_mask(op_table[op].result);
}

static Trap change_bytes(Guest *guest, Op op, uint32_t to, uint32_t source, uint32_t count) {
    bool copies = op == OP_MEMORY_COPY;
    if ((uint64_t)MAX(to, copies ? source : 0) + count > guest->memory_size)
        return TRAP_MEMORY;
    for (uint32_t done = 0; done < count; done++) {
        uint32_t i = to <= source ? done : count - 1 - done;
        guest->memory[to + i] = copies ? guest->memory[source + i] : (uint8_t)source;
    }
    return TRAP_NONE;
}

static Value access_global(Guest *guest, Op op, uint32_t index, Value value, Trap *trap) {
    if (index >= guest->global_count)
        *trap = TRAP_TABLE;
    else if (op == OP_GLOBAL_SET)
        guest->globals[index] = value;
    return *trap ? 0 : guest->globals[index];
}

static Value find_callable(const Guest *guest, uint32_t index, uint32_t signature, Trap *trap) {
    Value callable = index < guest->table_size ? guest->table[index] : 0;
    *trap = index >= guest->table_size                           ? TRAP_UNDEFINED_ELEMENT
            : callable == 0 || callable >= guest->callable_count ? TRAP_NULL_ELEMENT
            : guest->signatures[callable] != signature           ? TRAP_SIGNATURE
                                                                 : TRAP_NONE;
    return *trap ? 0 : callable;
}

static Value operate(Guest *guest, Op op, Value a, Value b, Value c, Trap *trap) {
    uint32_t first = VALUE_AS_I32(a);
    if (op_is(op, OP_LOADS | OP_STORES))
        return access_memory(guest, op, first, b, trap);
    switch (op) {
    case OP_READ: return guest->input < guest->input_end ? *guest->input++ : GUEST_END_OF_INPUT;
    case OP_WRITE: return *guest->output++ = (uint8_t)a;
    case OP_SELECT: return VALUE_AS_I32(c) ? a : b;
    case OP_GLOBAL_GET:
    case OP_GLOBAL_SET: return access_global(guest, op, first, b, trap);
    case OP_TABLE_FIND: return find_callable(guest, first, VALUE_AS_I32(b), trap);
    case OP_MEMORY_GROW: return guest->grow(guest, first);
    case OP_HOST: return guest->host(guest, first);
    case OP_MEMORY_COPY:
    case OP_MEMORY_FILL:
        *trap = change_bytes(guest, op, first, VALUE_AS_I32(b), VALUE_AS_I32(c));
        return 0;
    case OP_TRAP:
        *trap = first > TRAP_NONE && first < TRAP_IMPORT ? (Trap)first : TRAP_UNREACHABLE;
        return 0;
    default: *trap = op_trap(op, a, b); return *trap ? 0 : op_evaluate(op, a, b);
    }
}

static bool is_nan_of(ValueType type, Value value) {
    return type == TYPE_F32 ? isnan(VALUE_AS_F32(value))
                            : type == TYPE_F64 && isnan(VALUE_AS_F64(value));
}

Value reference_operate(Guest *guest, Op op, Value a, Value b, Value c, Trap *trap) {
    ReferenceGuest *reference = (ReferenceGuest *)guest;
    const Value operands[] = {a, b, c};
    bool copies_sign = op == OP_F32_COPYSIGN || op == OP_F64_COPYSIGN;
    for (unsigned i = 0; i < op_table[op].arity && reference->made_nan; i++)
        reference->is_undecided |=
            (is_nan_of(TYPE_F32, operands[i]) || is_nan_of(TYPE_F64, operands[i])) &&
            (copies_sign || !is_nan_of(op_table[op].operands[i], operands[i]));
    Value result = operate(guest, op, a, b, c, trap);
    reference->made_nan |= is_nan_of(op_table[op].result, result);
    return result;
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
                                          values[node->operands[1]], values[node->operands[2]],
                                          &reference->trap);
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

static uint32_t case_target(const Reference *reference, const BytecodeInstruction *instruction,
                            Value index) {
    uint32_t count = bytecode_case_count(&reference->bytecode, instruction);
    return bytecode_case_target(&reference->bytecode, instruction, MIN(VALUE_AS_I32(index), count));
}

static uint32_t entry_of(const Reference *reference, Value callable) {
    const uint8_t *entry = reference->guest->entries[callable];
    return (uint32_t)(entry - reference->bytecode.bytes) / isa_unit_bytes(reference->bytecode.isa);
}

// Gives the number of results.
static unsigned run_function(Reference *reference, uint32_t address, Value *frame) {
    uint32_t entry = address;
    for (uint32_t depth = header_at(reference, address).slots; !reference->trap;) {
        if (reference->bytecode.isa->pool_scope == POOL_FUNCTION)
            reference->pool_owner.entry = entry;
        const Row *row = isa_decode_row(reference->bytecode.isa, bytes_at(reference, address));
        BytecodeInstruction instruction = {.address = address};
        instruction.popped = row->popped ? (int32_t)frame[--depth] : 0;
        instruction.row = row = row->selector && row->selector->popped
                                    ? row_member(row, (Value)instruction.popped)
                                    : row;
        instruction.depth = depth;
        const Effect *effect = &row->effect;
        Value operands[ROW_FIELDS] = {0};
        for (unsigned i = 0; i < row->field_count; i++)
            operands[i] = bytecode_operand(&reference->bytecode, &instruction, i);
        Value value = apply(reference, effect, operands, frame);
        uint32_t target = effect->target == EFFECT_NO_FIELD ? 0 : operands[effect->target];
        uint32_t slot = effect->frame == EFFECT_NO_FIELD ? 0 : operands[effect->frame];
        depth += (uint32_t)effect->growth;
        address += row->units;
        switch ((Control)(reference->trap ? CONTROL_NEXT : effect->control)) {
        case CONTROL_NEXT: break;
        case CONTROL_SWITCH: address = case_target(reference, &instruction, value); break;
        case CONTROL_JUMP: address = target; break;
        case CONTROL_BRANCH: address = value ? target : address; break;
        case CONTROL_MARK: frame[slot] = target; break;
        case CONTROL_SWAP:
            target = frame[slot];
            frame[slot] = address;
            address = target;
            break;
        case CONTROL_CALL:
            target = effect_calls_table(effect) ? entry_of(reference, value) : target;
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
    reference.pool_owner.entry = entry;
    reference.bytecode.functions = &reference.pool_owner;
    run_function(&reference, entry, frames);
    return reference.trap;
}
