#include "tests/support/assembler.h"

#include "compiler/bytecode/bytecode.h"
#include "compiler/isa/encoding.h"

#include <criterion/criterion.h>

static uint32_t number(const char *word) {
    cr_assert_not_null(word, "an operand is missing");
    return (uint32_t)g_ascii_strtoll(word, NULL, 0);
}

static uint8_t *grow(GByteArray *code, unsigned size) {
    g_byte_array_set_size(code, code->len + size);
    return memset(code->data + code->len - size, 0, size);
}

static bool take_operands(const Row *row, const Row *form, char **word, Value *values) {
    for (unsigned i = 0; i < form->field_count; i++) {
        const Field *field = &form->fields[i];
        if (!row->fields[i].bits) {
            values[i] = (uint32_t)field->bias;
            continue;
        }
        bool is_constant = *word && **word == '#';
        values[i] = number(*word++ + is_constant);
        bool holds = field_is_pooled(field) ? field_holds_index(field, values[i])
                                            : field_holds(field, values[i]);
        if (!holds || is_constant != (field->kind != row->fields[i].kind))
            return false;
    }
    return !*word;
}

void assemble_instruction(const Isa *isa, const char *text, GByteArray *code) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    char **word = words + 1;
    if (g_str_equal(words[0], "bytes")) {
        while (*word)
            *grow(code, 1) = number(*word++);
        return;
    }
    const Row *row = isa_find_row(isa, words[0]);
    cr_assert_not_null(row, "%s has no row %s", isa->name, words[0]);
    Value values[ROW_FIELDS];
    const Row *form = row->form_count > 1 ? row->members : row, *end = form + row->form_count;
    while (form < end && !take_operands(row, form, word, values))
        form++;
    cr_assert(form < end, "%s: the operands do not fit", text);
    row_encode(isa, form, values, grow(code, form->units * isa_unit_bytes(isa)));
}

static BytecodeFunction start_function(const Isa *isa, const char *text, GByteArray *code) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    FunctionHeader header = {number(words[2]), number(words[3]), number(words[4])};
    grow(code, preamble_units(isa, 0) * isa_unit_bytes(isa));
    memcpy(code->data + code->len - sizeof header, &header, sizeof header);
    return (BytecodeFunction){.name = g_strdup(words[1]), .entry = code->len / isa_unit_bytes(isa)};
}

Bytecode *assemble_program(const Isa *isa, const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, ";", -1);
    GByteArray *code = g_byte_array_new();
    Bytecode *bytecode = g_new0(Bytecode, 1);
    bytecode->isa = isa;
    bytecode->functions = g_new(BytecodeFunction, g_strv_length(lines));
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(g_strstrip(*line), "fn "))
            bytecode->functions[bytecode->function_count++] = start_function(isa, *line, code);
        else
            assemble_instruction(isa, *line, code);
    bytecode->size = code->len;
    grow(code, CODE_PADDING);
    bytecode->bytes = g_byte_array_free(code, false);
    return bytecode;
}
