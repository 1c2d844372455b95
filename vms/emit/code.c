#include "vms/emit/code.h"

#include "support/text.h"
#include "vms/emit/c_text.h"

enum { BYTES_ON_A_LINE = 6, BYTE_WIDTH = sizeof "0x00, " - 1, LONGEST_QUOTATION = 72 };

typedef struct {
    GString *out;
    const Bytecode *bytecode;
    const Sources *sources;
    uint32_t done;  // the bytes that have been printed
    Location shown; // the line of source that was quoted last
} Printer;

// Prints the bytes from where the last call stopped, with the note beside the first of them.
static void print_up_to(Printer *printer, uint32_t end, const char *note) {
    for (; printer->done < end; note = NULL) {
        uint32_t count = MIN(end - printer->done, BYTES_ON_A_LINE);
        g_string_append(printer->out, "   ");
        for (uint32_t i = 0; i < count; i++)
            g_string_append_printf(printer->out, " 0x%02x,",
                                   printer->bytecode->bytes[printer->done++]);
        if (note) {
            g_string_append_printf(printer->out, "%*s", (BYTES_ON_A_LINE - count) * BYTE_WIDTH + 1,
                                   "");
            c_text_comment(printer->out, "%s", note);
        } else {
            g_string_append_c(printer->out, '\n');
        }
    }
}

static void quote_source(Printer *printer, uint32_t position) {
    Location at = sources_locate(printer->sources, position);
    if (!at.source || (at.source == printer->shown.source && at.line == printer->shown.line))
        return;
    printer->shown = at;
    uint32_t length;
    const char *start = source_line(at.source, at.line, &length);
    g_autofree char *line = g_strstrip(g_strndup(start, MIN(length, 8 * LONGEST_QUOTATION)));
    g_autofree char *quotation = text_clip(line, LONGEST_QUOTATION);
    g_autofree char *file = g_path_get_basename(at.source->name);
    g_string_append(printer->out, "    ");
    c_text_comment(printer->out, "%s:%u  %s", file, at.line, quotation);
}

static void print_instruction(Printer *printer, uint32_t index) {
    const Bytecode *bytecode = printer->bytecode;
    const BytecodeInstruction *instruction = &bytecode->instructions[index];
    unsigned unit = isa_unit_bytes(bytecode->isa);
    g_autofree char *assembly = bytecode_assembly(bytecode, index);
    g_autofree char *meaning = bytecode_meaning(bytecode, index);
    g_autofree char *note =
        g_strdup_printf("%5u  %-27s %s", instruction->address, assembly, meaning);
    print_up_to(printer, instruction->address * unit, "data");
    quote_source(printer, instruction->position);
    print_up_to(printer, (instruction->address + instruction->row->units) * unit, note);
}

static void print_function(Printer *printer, const BytecodeFunction *function) {
    const Isa *isa = printer->bytecode->isa;
    unsigned unit = isa_unit_bytes(isa);
    print_up_to(printer, (function->entry - preamble_units(isa, function->pool_entries)) * unit,
                "data");
    g_string_append(printer->out, "\n    ");
    c_text_comment(printer->out, "==== %s", function->name);
    if (function->pool_entries)
        print_up_to(printer, function->entry * unit - sizeof(FunctionHeader),
                    "the pool, from its last entry");
    g_autofree char *header =
        g_strdup_printf("slots: %u, parameters: %u, results: %u", function->header.slots,
                        function->header.parameters, function->header.results);
    print_up_to(printer, function->entry * unit, header);
    for (uint32_t i = 0; i < function->count; i++)
        print_instruction(printer, function->first + i);
}

static void print_entries(GString *out, const Bytecode *bytecode) {
    g_string_append(out, "\n// Where each function that the table can hold starts.\n"
                         "static const void *const entries[] = {\n    NULL,\n");
    for (uint32_t i = 1; i < bytecode->callable_count; i++) {
        g_string_append_printf(out, "    code + %td, ",
                               (const uint8_t *)bytecode->entries[i] - bytecode->bytes);
        c_text_comment(out, "%s", bytecode->functions[bytecode->callables[i].function].name);
    }
    g_string_append(out, "};\n");
}

void code_print_as_c(GString *out, const Bytecode *bytecode, const Sources *sources) {
    g_string_append_printf(out,
                           "// Addresses count units of %u bits. The VM may fetch a few bytes past "
                           "the end.\nstatic const _Alignas(8) uint8_t code[%u + %d] = {",
                           bytecode->isa->unit_bits, bytecode->size, CODE_PADDING);
    Printer printer = {.out = out, .bytecode = bytecode, .sources = sources};
    for (uint32_t i = 0; i < bytecode->function_count; i++)
        print_function(&printer, &bytecode->functions[i]);
    print_up_to(&printer, bytecode->size, "data");
    g_string_append(out, "};\n");
    print_entries(out, bytecode);
}

uint32_t code_frame_slots(const Bytecode *bytecode) {
    uint32_t most = 0;
    for (uint32_t i = 0; i < bytecode->instruction_count; i++)
        most = MAX(most, bytecode->instructions[i].depth);
    return most;
}
