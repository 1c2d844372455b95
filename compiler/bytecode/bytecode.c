#include "compiler/bytecode/bytecode.h"

#include "compiler/isa/match.h"

void bytecode_annotate(Bytecode *bytecode, const BytecodeNote *notes) {
    for (uint32_t i = 0; i < bytecode->instruction_count; i++) {
        bytecode->instructions[i].position = notes[i].position;
        bytecode->instructions[i].saves = notes[i].saves;
    }
}

const uint8_t *bytecode_start(const Bytecode *bytecode) {
    return bytecode->bytes +
           (size_t)bytecode->functions[bytecode->main].entry * isa_unit_bytes(bytecode->isa);
}

uint32_t bytecode_find(const Bytecode *bytecode, uint32_t address) {
    const BytecodeInstruction *code = bytecode->instructions;
    if (address >= bytecode->size / isa_unit_bytes(bytecode->isa))
        return UINT32_MAX;
    uint32_t index = bytecode->landmarks[address / LANDMARK_UNITS];
    while (index < bytecode->instruction_count && code[index].address < address)
        index++;
    return index < bytecode->instruction_count && code[index].address == address ? index
                                                                                 : UINT32_MAX;
}

// A callee's entry of the pool holds its distance from the pool's owner.
static Value read_pool(const Bytecode *bytecode, const BytecodeInstruction *instruction,
                       FieldKind kind, uint32_t index) {
    uint32_t owner = bytecode_pool_owner(bytecode, instruction)->entry;
    const uint8_t *entry = bytecode->bytes + pool_entry_offset(bytecode->isa, owner, kind, index);
    return kind == FIELD_POOL64
               ? UNALIGNED(Value, const, entry)
               : UNALIGNED(uint32_t, const, entry) + (kind == FIELD_CALLEE ? owner : 0);
}

Value bytecode_operand(const Bytecode *bytecode, const BytecodeInstruction *instruction,
                       unsigned index) {
    const Field *field = &instruction->row->fields[index];
    uint32_t value = (uint32_t)field->bias;
    if (field->popped)
        value = field->kind == FIELD_BACK ? -(uint32_t)instruction->popped
                                          : (uint32_t)instruction->popped;
    else if (field->bits)
        value = field_decode(field, bytecode->bytes + (size_t)instruction->address *
                                                          isa_unit_bytes(bytecode->isa));
    if (field->anchor)
        return bytecode_operand(bytecode, instruction, field->anchor - 1U) + value;
    if (field_is_pooled(field))
        return read_pool(bytecode, instruction, field->kind, value);
    if (field_is_distance(field))
        return instruction->address + instruction->row->units + value;
    return field->kind == FIELD_ACCUMULATOR ? PLACE_ACCUMULATOR
           : field->kind == FIELD_DEPTH     ? instruction->depth - 1 - value
                                            : value;
}

static uint32_t table_word(const Bytecode *bytecode, const BytecodeInstruction *instruction,
                           size_t index) {
    size_t start =
        (size_t)(instruction->address + instruction->row->units) * isa_unit_bytes(bytecode->isa);
    return UNALIGNED(uint32_t, const, bytecode->bytes + start + index * sizeof(uint32_t));
}

uint32_t bytecode_case_count(const Bytecode *bytecode, const BytecodeInstruction *instruction) {
    return table_word(bytecode, instruction, 0);
}

uint32_t bytecode_case_target(const Bytecode *bytecode, const BytecodeInstruction *instruction,
                              uint32_t index) {
    return instruction->address + instruction->row->units +
           table_word(bytecode, instruction, (size_t)index + 1);
}

uint32_t bytecode_signature(const Bytecode *bytecode, const BytecodeInstruction *instruction) {
    const Effect *effect = &instruction->row->effect;
    return bytecode_operand(bytecode, instruction,
                            effect->nodes[effect->nodes[effect->value].operands[1]].value);
}

uint32_t bytecode_target_count(const Bytecode *bytecode, const BytecodeInstruction *instruction) {
    const Effect *effect = &instruction->row->effect;
    return effect->control == CONTROL_SWITCH
               ? bytecode_case_count(bytecode, instruction) + 1
               : effect->target != EFFECT_NO_FIELD && effect->control != CONTROL_CALL;
}

uint32_t bytecode_target(const Bytecode *bytecode, const BytecodeInstruction *instruction,
                         uint32_t index) {
    const Effect *effect = &instruction->row->effect;
    return effect->control == CONTROL_SWITCH
               ? bytecode_case_target(bytecode, instruction, index)
               : bytecode_operand(bytecode, instruction, effect->target);
}

void bytecode_free(Bytecode *bytecode) {
    if (!bytecode)
        return;
    for (uint32_t i = 0; i < bytecode->function_count; i++)
        g_free(bytecode->functions[i].name);
    g_free(bytecode->functions);
    g_free(bytecode->callables);
    g_free(bytecode->signatures);
    g_free((void *)bytecode->entries);
    g_free(bytecode->instructions);
    g_free(bytecode->landmarks);
    g_clear_pointer(&bytecode->shared, g_array_unref);
    g_free(bytecode->bytes);
    g_free(bytecode);
}
