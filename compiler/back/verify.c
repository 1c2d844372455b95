// The operand stack is empty at every jump and every target. So one pass in address order knows its
// depth everywhere, and a popped literal cannot have come by two paths.
#include "compiler/back/bytecode.h"
#include "compiler/back/relax.h"
#include "compiler/isa/encoding.h"
#include "compiler/support/error.h"
#include "compiler/support/limits.h"

#include <string.h>

typedef struct {
    Bytecode *bytecode;
    GArray *instructions;
    GError **error;
    const BytecodeFunction *function;
    bool is_stack;
    uint32_t depth;
    uint32_t *values; // of the stack's slots from `known` up, which literals have pushed
    uint32_t known;
} Verifier;

static bool reject(const Verifier *verifier, uint32_t address, const char *fault) {
    return FAIL(verifier->error, "the bytecode is not valid: at %u, %s", address, fault);
}

static const BytecodeFunction *function_at(const Bytecode *bytecode, uint32_t entry) {
    uint32_t low = 0, high = bytecode->function_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(bytecode->functions[middle].entry <= entry ? &low : &high) = middle;
    }
    return bytecode->functions[low].entry == entry ? &bytecode->functions[low] : NULL;
}

static uint32_t operand(const Verifier *verifier, const BytecodeInstruction *instruction,
                        uint32_t field) {
    return bytecode_operand(verifier->bytecode, instruction, field);
}

static bool check_places(const Verifier *verifier, const BytecodeInstruction *instruction) {
    const Row *row = instruction->row;
    uint32_t after = instruction->depth + (uint32_t)MAX(row->effect.growth, 0);
    for (unsigned i = 0; i < row->field_count; i++) {
        const Field *field = &row->fields[i];
        if (field->kind < FIELD_REGISTER || field->kind > FIELD_DEPTH)
            continue;
        uint32_t place = operand(verifier, instruction, i);
        if (place >= (field->read ? instruction->depth : after))
            return reject(verifier, instruction->address, "a slot lies outside the frame");
    }
    return true;
}

// Follows the literals on top of the stack through a row that only computes with them.
static void track_literals(Verifier *verifier, const BytecodeInstruction *instruction,
                           uint32_t after) {
    const Row *row = instruction->row;
    bool is_literal =
        row->effect.control == CONTROL_NEXT && !row->effect.ordered_count && !row->popped;
    uint32_t operands[ROW_FIELDS], values[EFFECT_NODES];
    for (unsigned i = 0; i < row->field_count && is_literal; i++) {
        operands[i] = operand(verifier, instruction, i);
        is_literal = field_is_immediate(&row->fields[i]) || operands[i] >= verifier->known;
    }
    for (unsigned i = 0; i < row->effect.node_count && is_literal; i++) {
        const EffectNode *node = &row->effect.nodes[i];
        if (node->kind == NODE_OPERATION)
            values[i] = op_evaluate(node->op, values[node->operands[0]], values[node->operands[1]]);
        else if (node->kind == NODE_FIELD)
            values[i] =
                node->fixed ? operands[node->value] : verifier->values[operands[node->value]];
        else
            values[i] = node->value;
    }
    for (unsigned i = 0; i < row->effect.write_count && is_literal; i++)
        verifier->values[operands[row->effect.writes[i].place]] =
            values[row->effect.writes[i].node];
    verifier->known = is_literal ? MIN(verifier->known, after) : after;
}

// Gives the depth after the call, or UINT32_MAX.
static uint32_t check_call(const Verifier *verifier, const BytecodeInstruction *instruction,
                           uint32_t depth) {
    const Effect *effect = &instruction->row->effect;
    uint32_t slots = verifier->function->header.slots;
    const BytecodeFunction *callee =
        function_at(verifier->bytecode, operand(verifier, instruction, effect->target));
    const char *fault = NULL;
    if (!callee)
        fault = "a call does not lead to a function";
    else if (verifier->is_stack
                 ? depth < slots + callee->header.parameters
                 : operand(verifier, instruction, effect->frame) + callee->header.parameters >
                       slots)
        fault = "a call's arguments lie outside the frame";
    if (fault)
        return reject(verifier, instruction->address, fault) ? 0 : UINT32_MAX;
    return verifier->is_stack ? depth - callee->header.parameters + callee->header.results : depth;
}

static bool check_instruction(Verifier *verifier, BytecodeInstruction *instruction) {
    const Effect *effect = &instruction->row->effect;
    const FunctionHeader *header = &verifier->function->header;
    if (instruction->row->popped) {
        if (verifier->known == verifier->depth)
            return reject(verifier, instruction->address, "a popped field is no literal");
        instruction->popped = (int32_t)verifier->values[--verifier->depth];
        if (instruction->popped < 0 && !field_is_immediate(instruction->row->popped))
            return reject(verifier, instruction->address, "a popped field is out of range");
    }
    instruction->depth = verifier->depth;
    int64_t after = (int64_t)verifier->depth + effect->growth;
    if (after < (effect->control == CONTROL_RETURN ? 0 : header->slots) ||
        after >= LIMIT_FRAME_SLOTS)
        return reject(verifier, instruction->address, "the operand stack leaves its frame");
    if (!check_places(verifier, instruction))
        return false;
    if (effect->control == CONTROL_CALL &&
        (after = check_call(verifier, instruction, (uint32_t)after)) == UINT32_MAX)
        return false;
    if (effect->control == CONTROL_RETURN && (effect->value != EFFECT_NONE) != header->results)
        return reject(verifier, instruction->address,
                      "a return does not match its function's header");
    if (effect->control == CONTROL_RETURN)
        after = header->slots;
    if ((effect->control == CONTROL_JUMP || effect->control == CONTROL_BRANCH) &&
        after != header->slots)
        return reject(verifier, instruction->address, "a jump leaves values on the operand stack");
    if (verifier->is_stack)
        track_literals(verifier, instruction, (uint32_t)after);
    verifier->depth = (uint32_t)after;
    return true;
}

static bool decode_function(Verifier *verifier, uint32_t index, uint32_t end) {
    Bytecode *bytecode = verifier->bytecode;
    BytecodeFunction *function = &bytecode->functions[index];
    verifier->function = function;
    verifier->depth = verifier->known = function->header.slots;
    function->first = verifier->instructions->len;
    Control last = CONTROL_NEXT;
    for (uint32_t address = function->entry; address < end;) {
        const uint8_t *bytes = bytecode->bytes + (size_t)address * isa_unit_bytes(bytecode->isa);
        const Row *row = isa_decode_row(bytecode->isa, bytes);
        if (!row || row->units > end - address || !row_is_padded(row, bytes))
            return reject(verifier, address, "there is no whole instruction");
        BytecodeInstruction instruction = {.row = row, .address = address, .function = index};
        if (!check_instruction(verifier, &instruction))
            return false;
        g_array_append_val(verifier->instructions, instruction);
        address += row->units;
        last = row->effect.control;
    }
    function->count = verifier->instructions->len - function->first;
    return last == CONTROL_JUMP || last == CONTROL_RETURN ||
           reject(verifier, end, "control runs off a function's end");
}

static bool read_headers(const Verifier *verifier) {
    const Bytecode *bytecode = verifier->bytecode;
    size_t unit = isa_unit_bytes(bytecode->isa);
    uint32_t earliest = header_units(bytecode->isa);
    if (bytecode->size % unit || bytecode->size / unit >= LIMIT_CODE_UNITS)
        return reject(verifier, 0, "the code is too large, or not whole units");
    for (uint32_t i = 0; i < bytecode->function_count; i++) {
        BytecodeFunction *function = &bytecode->functions[i];
        if (function->entry < earliest || function->entry >= bytecode->size / unit)
            return reject(verifier, function->entry, "a function is out of order");
        memcpy(&function->header, bytecode->bytes + function->entry * unit - sizeof(FunctionHeader),
               sizeof(FunctionHeader));
        if (function->header.parameters > function->header.slots || function->header.results > 1)
            return reject(verifier, function->entry, "a function's header is impossible");
        earliest = function->entry + 1 + header_units(bytecode->isa);
    }
    return (bytecode->main < bytecode->function_count &&
            !bytecode->functions[bytecode->main].header.parameters) ||
           reject(verifier, 0, "there is no main function without parameters");
}

static bool check_targets(const Verifier *verifier) {
    Bytecode *bytecode = verifier->bytecode;
    for (uint32_t i = 0; i < bytecode->instruction_count; i++) {
        BytecodeInstruction *instruction = &bytecode->instructions[i];
        const Effect *effect = &instruction->row->effect;
        if (effect->control == CONTROL_SWAP)
            instruction[1].is_target = true;
        if (effect->target == EFFECT_NO_FIELD || effect->control == CONTROL_CALL)
            continue;
        uint32_t index = bytecode_find(bytecode, operand(verifier, instruction, effect->target));
        BytecodeInstruction *target = index == UINT32_MAX ? NULL : &bytecode->instructions[index];
        if (!target || target->function != instruction->function)
            return reject(verifier, instruction->address,
                          "a jump leads to no instruction of its function");
        if (target->depth != bytecode->functions[target->function].header.slots ||
            target->row->popped)
            return reject(verifier, target->address,
                          "a jump arrives where the operand stack holds values");
        target->is_target = true;
    }
    return true;
}

// Whether the instruction could put anything but a resume point into the slot.
static bool overwrites(const Verifier *verifier, const BytecodeInstruction *instruction,
                       uint32_t slot) {
    const Effect *effect = &instruction->row->effect;
    for (unsigned i = 0; i < effect->write_count; i++)
        if (operand(verifier, instruction, effect->writes[i].place) == slot)
            return true;
    return effect->control == CONTROL_CALL && operand(verifier, instruction, effect->frame) <= slot;
}

// Nothing else may write a coroutine's slot, and no path may swap with it before it is marked. A
// resume point exists only once its mark or swap has run, so those count as the way to it.
static bool check_coroutine(const Verifier *verifier, const BytecodeFunction *function,
                            uint32_t slot) {
    const BytecodeInstruction *code = verifier->bytecode->instructions + function->first;
    for (uint32_t i = 0; i < function->count; i++)
        if (overwrites(verifier, &code[i], slot))
            return reject(verifier, code[i].address, "a coroutine's slot is overwritten");
    g_autofree bool *visited = g_new0(bool, function->count);
    g_autofree uint32_t *pending = g_new0(uint32_t, function->count + 1);
    for (uint32_t count = 1; count > 0;)
        for (uint32_t i = pending[--count]; !visited[i]; i++) {
            const Effect *effect = &code[i].row->effect;
            visited[i] = true;
            if (effect->control >= CONTROL_MARK &&
                operand(verifier, &code[i], effect->frame) == slot) {
                if (effect->control == CONTROL_SWAP)
                    return reject(verifier, code[i].address,
                                  "a coroutine is resumed before it is marked");
                break;
            }
            if (effect->target != EFFECT_NO_FIELD && effect->control != CONTROL_CALL)
                pending[count++] =
                    bytecode_find(verifier->bytecode, operand(verifier, &code[i], effect->target)) -
                    function->first;
            if (effect->control == CONTROL_JUMP || effect->control == CONTROL_RETURN)
                break;
        }
    return true;
}

static bool check_coroutines(const Verifier *verifier) {
    const Bytecode *bytecode = verifier->bytecode;
    g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < bytecode->instruction_count; i++) {
        const BytecodeInstruction *instruction = &bytecode->instructions[i];
        if (instruction->row->effect.control != CONTROL_SWAP)
            continue;
        uint32_t slot = operand(verifier, instruction, instruction->row->effect.frame);
        if (g_hash_table_add(checked,
                             GSIZE_TO_POINTER((gsize)instruction->function << 32 | slot)) &&
            !check_coroutine(verifier, &bytecode->functions[instruction->function], slot))
            return false;
    }
    return true;
}

bool bytecode_verify(Bytecode *bytecode, GError **error) {
    g_autofree uint32_t *values = g_new(uint32_t, LIMIT_FRAME_SLOTS + 1);
    Verifier verifier = {.bytecode = bytecode,
                         .instructions = g_array_new(false, false, sizeof(BytecodeInstruction)),
                         .error = error,
                         .is_stack = bytecode->isa->family == FAMILY_STACK,
                         .values = values};
    bool is_valid = read_headers(&verifier);
    for (uint32_t i = 0; i < bytecode->function_count && is_valid; i++) {
        uint32_t end = i + 1 < bytecode->function_count
                           ? bytecode->functions[i + 1].entry - header_units(bytecode->isa)
                           : bytecode->size / isa_unit_bytes(bytecode->isa);
        is_valid = decode_function(&verifier, i, end);
    }
    g_free(bytecode->instructions);
    bytecode->instruction_count = verifier.instructions->len;
    bytecode->instructions = (BytecodeInstruction *)g_array_free(verifier.instructions, false);
    return is_valid && check_targets(&verifier) && check_coroutines(&verifier);
}
