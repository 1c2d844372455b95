#include "compiler/bytecode/bytecode.h"

#include <string.h>

char *bytecode_encoding(const Bytecode *bytecode, uint32_t index) {
    const BytecodeInstruction *instruction = &bytecode->instructions[index];
    size_t unit = isa_unit_bytes(bytecode->isa);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < instruction->row->units * unit; i++)
        g_string_append_printf(text, i ? " %02x" : "%02x",
                               bytecode->bytes[instruction->address * unit + i]);
    return g_string_free(text, false);
}

// An operation on 64 bits sees zeros above an immediate, so to it none is negative.
static bool is_taken_as_signed(const Row *row, unsigned field) {
    const EffectNode *nodes = row->effect.nodes;
    for (const EffectNode *user = nodes; user < nodes + row->effect.node_count; user++)
        for (unsigned i = 0; user->kind == NODE_OPERATION && i < op_table[user->op].arity; i++)
            if (nodes[user->operands[i]].kind == NODE_FIELD &&
                nodes[user->operands[i]].value == field &&
                type_bits(op_table[user->op].operands[i]) == 64 &&
                !op_is(user->op, OP_SIGN_EXTENDS))
                return false;
    return field_is_signed(&row->fields[field]) || field_is_pooled(&row->fields[field]) ||
           row->fields[field].bias < 0;
}

static void append_operand(GString *text, const Bytecode *bytecode,
                           const BytecodeInstruction *instruction, unsigned index) {
    enum { DECIMAL_BELOW = 1 << 16 };
    const Field *field = &instruction->row->fields[index];
    Value whole = bytecode_operand(bytecode, instruction, index);
    uint32_t value = (uint32_t)whole;
    if (value != whole) {
        g_string_append_printf(text, "0x%" G_GINT64_MODIFIER "x", whole);
    } else if (field_is_zero(field)) {
        g_string_append(text, "zero");
    } else if (field_is_distance(field) && instruction->row->effect.control == CONTROL_CALL) {
        uint32_t callee = bytecode->instructions[bytecode_find(bytecode, value)].function;
        g_string_append(text, bytecode->functions[callee].name);
    } else if (field_is_distance(field)) {
        g_string_append_printf(text, "@%u", value);
    } else if (field->kind == FIELD_OPERATION) {
        g_string_append(text, row_selected_op(instruction->row)->full_name);
    } else if (field_is_immediate(field)) {
        bool is_small = value < DECIMAL_BELOW ||
                        (is_taken_as_signed(instruction->row, index) && -value < DECIMAL_BELOW);
        g_string_append_printf(text, is_small ? "%d" : "0x%x", value);
    } else {
        g_string_append_printf(text, value < bytecode->isa->registers ? "r%u" : "s%u", value);
    }
}

char *bytecode_assembly(const Bytecode *bytecode, uint32_t index) {
    const BytecodeInstruction *instruction = &bytecode->instructions[index];
    const Row *row = instruction->row;
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < row->prefix_count; i++)
        g_string_append_printf(text, "%s ", row->prefix->name);
    g_string_append(text, row->name);
    const char *separator = " ";
    for (unsigned i = 0; i < row->field_count; i++) {
        if (&row->fields[i] == row->selector ? row->has_sub_opcode : row->fields[i].span == 0)
            continue;
        g_string_append(text, separator);
        separator = ", ";
        if (row->fields[i].kind == FIELD_DEPTH)
            g_string_append_printf(text, "%u",
                                   instruction->depth - 1 -
                                       (uint32_t)bytecode_operand(bytecode, instruction, i));
        else
            append_operand(text, bytecode, instruction, i);
    }
    return g_string_free(text, false);
}

static unsigned find_field(const Row *row, const char *word, size_t length) {
    unsigned i = 0;
    while (i < row->field_count && !(row->fields[i].name && strlen(row->fields[i].name) == length &&
                                     memcmp(row->fields[i].name, word, length) == 0))
        i++;
    return i;
}

static void append_cases(GString *text, const Bytecode *bytecode,
                         const BytecodeInstruction *instruction) {
    enum { CASES_SHOWN = 8 };
    uint32_t count = bytecode_case_count(bytecode, instruction);
    for (uint32_t i = 0; i < MIN(count, CASES_SHOWN); i++)
        g_string_append_printf(text, " @%u", bytecode_case_target(bytecode, instruction, i));
    if (count > CASES_SHOWN)
        g_string_append_printf(text, " and %u more,", count - CASES_SHOWN);
    g_string_append_printf(text, " else @%u", bytecode_case_target(bytecode, instruction, count));
}

// The row's own words, with each field's name replaced by its operand.
char *bytecode_meaning(const Bytecode *bytecode, uint32_t index) {
    const BytecodeInstruction *instruction = &bytecode->instructions[index];
    GString *text = g_string_new(NULL);
    for (const char *word = instruction->row->effect_text; *word;) {
        size_t length = 0;
        while (g_ascii_isalnum(word[length]) || word[length] == '_' || word[length] == '.')
            length++;
        length = MAX(length, 1);
        unsigned field = find_field(instruction->row, word, length);
        if (field < instruction->row->field_count)
            append_operand(text, bytecode, instruction, field);
        else
            g_string_append_len(text, word, (gssize)length);
        word += length;
    }
    if (instruction->row->effect.control == CONTROL_SWITCH)
        append_cases(text, bytecode, instruction);
    return g_string_free(text, false);
}
