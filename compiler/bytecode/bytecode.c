#include "compiler/bytecode/bytecode.h"

#include "compiler/isa/match.h"
#include "support/search.h"

const uint8_t *bytecode_start(const Bytecode *bytecode) {
    return bytecode->bytes +
           (size_t)bytecode->functions[bytecode->main].entry * isa_unit_bytes(bytecode->isa);
}

uint32_t bytecode_find(const Bytecode *bytecode, uint32_t address) {
    const BytecodeInstruction *code = bytecode->instructions;
    uint32_t index = FIRST_INDEX(i, bytecode->instruction_count, code[i].address >= address);
    return index < bytecode->instruction_count && code[index].address == address ? index
                                                                                 : UINT32_MAX;
}

uint32_t bytecode_operand(const Bytecode *bytecode, const BytecodeInstruction *instruction,
                          unsigned index) {
    const Field *field = &instruction->row->fields[index];
    uint32_t value = (uint32_t)field->bias;
    if (field->popped)
        value = field->kind == FIELD_BACK ? -(uint32_t)instruction->popped
                                          : (uint32_t)instruction->popped;
    else if (field->bits)
        value = field_decode(field, bytecode->bytes + (size_t)instruction->address *
                                                          isa_unit_bytes(bytecode->isa));
    if (field_is_distance(field))
        return instruction->address + instruction->row->units + value;
    return field->kind == FIELD_ACCUMULATOR ? PLACE_ACCUMULATOR
           : field->kind == FIELD_DEPTH     ? instruction->depth - 1 - value
                                            : value;
}

void bytecode_free(Bytecode *bytecode) {
    if (!bytecode)
        return;
    for (uint32_t i = 0; i < bytecode->function_count; i++)
        g_free(bytecode->functions[i].name);
    g_free(bytecode->functions);
    g_free(bytecode->instructions);
    g_clear_pointer(&bytecode->shared, g_array_unref);
    g_free(bytecode->bytes);
    g_free(bytecode);
}
