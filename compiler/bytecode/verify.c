// The code is decoded first. Then each function is walked from its entry and from each target that
// turns up, which gives the depth of the operand stack at every instruction.
#include "compiler/bytecode/bytecode.h"
#include "support/error.h"
#include "support/limits.h"

#include <string.h>

// A value on the operand stack that is known before the program runs.
typedef struct {
    Value value;
    uint32_t start; // the first of the instructions that build it
} Literal;

typedef struct {
    uint32_t index, depth;
} Arrival;

typedef struct {
    Bytecode *bytecode;
    GError **error;
    const BytecodeFunction *function;
    bool is_stack;
    GArray *arrivals; // that have yet to be followed
    uint32_t depth;
    Literal *literals; // in the stack's slots from `known` up
    uint32_t known;
    uint32_t *starts; // for each instruction that pops a literal: that literal's
} Verifier;

#define UNVISITED UINT32_MAX

static bool reject(const Verifier *verifier, uint32_t address, const char *fault) {
    return FAIL(verifier->error, "the bytecode is not valid: at %u, %s", address, fault);
}

static const BytecodeFunction *function_at(const Bytecode *bytecode, uint32_t entry) {
    uint32_t index = bytecode_find(bytecode, entry);
    const BytecodeFunction *function =
        index == UINT32_MAX ? NULL : &bytecode->functions[bytecode->instructions[index].function];
    return function && function->entry == entry ? function : NULL;
}

static Value operand(const Verifier *verifier, const BytecodeInstruction *instruction,
                     uint32_t field) {
    return bytecode_operand(verifier->bytecode, instruction, field);
}

static bool check_places(const Verifier *verifier, const BytecodeInstruction *instruction) {
    const Row *row = instruction->row;
    uint32_t after = instruction->depth + (uint32_t)MAX(row->effect.growth, 0);
    for (unsigned i = 0; i < row->field_count; i++) {
        const Field *field = &row->fields[i];
        if (field_is_immediate(field) || field_is_distance(field) ||
            field->kind == FIELD_ACCUMULATOR)
            continue;
        Value place = operand(verifier, instruction, i);
        if (place >= (field->kind != FIELD_DEPTH ? verifier->function->header.slots
                      : field->read              ? instruction->depth
                                                 : after))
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
    Value operands[ROW_FIELDS], values[EFFECT_NODES];
    uint32_t start = (uint32_t)(instruction - verifier->bytecode->instructions);
    for (unsigned i = 0; i < row->field_count && is_literal; i++) {
        operands[i] = operand(verifier, instruction, i);
        is_literal = field_is_immediate(&row->fields[i]) || operands[i] >= verifier->known;
        if (is_literal && row->fields[i].read)
            start = MIN(start, verifier->literals[operands[i]].start);
    }
    for (unsigned i = 0; i < row->effect.node_count && is_literal; i++) {
        const EffectNode *node = &row->effect.nodes[i];
        if (node->kind == NODE_OPERATION && !op_is(node->op, OP_ARITHMETIC))
            is_literal = false;
        else if (node->kind == NODE_OPERATION)
            values[i] = op_evaluate(node->op, values[node->operands[0]], values[node->operands[1]]);
        else if (node->kind == NODE_FIELD)
            values[i] = node->fixed ? operands[node->value]
                                    : verifier->literals[operands[node->value]].value;
        else
            values[i] = node->value;
    }
    for (unsigned i = 0; i < row->effect.write_count && is_literal; i++)
        verifier->literals[operands[row->effect.writes[i].place]] =
            (Literal){values[row->effect.writes[i].node], start};
    verifier->known = is_literal ? MIN(verifier->known, after) : after;
}

static bool find_signature(const Verifier *verifier, const BytecodeInstruction *call,
                           BytecodeSignature *signature) {
    const Bytecode *bytecode = verifier->bytecode;
    if (effect_calls_table(&call->row->effect)) {
        uint32_t id = bytecode_signature(bytecode, call);
        if (id < bytecode->signature_count)
            *signature = bytecode->signatures[id];
        return id < bytecode->signature_count;
    }
    const BytecodeFunction *callee =
        function_at(bytecode, operand(verifier, call, call->row->effect.target));
    if (callee)
        *signature = (BytecodeSignature){callee->header.parameters, callee->header.results};
    return callee != NULL;
}

// On a stack machine, it also replaces the arguments by the result in `depth`.
static bool check_call(const Verifier *verifier, const BytecodeInstruction *instruction,
                       int64_t *depth) {
    const Effect *effect = &instruction->row->effect;
    uint32_t slots = verifier->function->header.slots;
    BytecodeSignature signature = {0};
    if (!find_signature(verifier, instruction, &signature))
        return reject(verifier, instruction->address, "a call does not lead to a function");
    unsigned parameters = signature.parameters;
    if (verifier->is_stack ? *depth < slots + parameters
                           : operand(verifier, instruction, effect->frame) + parameters > slots)
        return reject(verifier, instruction->address, "a call's arguments lie outside the frame");
    *depth += verifier->is_stack ? signature.results - (int)parameters : 0;
    return true;
}

// A popped selector is what tells which member of an escape row the instruction is.
static bool pop_field(Verifier *verifier, BytecodeInstruction *instruction) {
    const Row *row = instruction->row;
    if (verifier->known == verifier->depth)
        return reject(verifier, instruction->address, "a popped field is no literal");
    Literal literal = verifier->literals[--verifier->depth];
    instruction->popped = (int32_t)literal.value;
    verifier->starts[instruction - verifier->bytecode->instructions] = literal.start;
    if (literal.value > (field_is_immediate(row->popped) ? UINT32_MAX : INT32_MAX) ||
        (row->popped == row->selector && !row_member(row, literal.value)))
        return reject(verifier, instruction->address, "a popped field is out of range");
    instruction->row = row->popped == row->selector ? row_member(row, literal.value) : row;
    return true;
}

static bool check_instruction(Verifier *verifier, BytecodeInstruction *instruction) {
    if (instruction->row->popped && !pop_field(verifier, instruction))
        return false;
    const Effect *effect = &instruction->row->effect;
    const FunctionHeader *header = &verifier->function->header;
    instruction->depth = verifier->depth;
    int64_t after = (int64_t)verifier->depth + effect->growth;
    if (after < (effect->control == CONTROL_RETURN ? 0 : header->slots) ||
        after >= LIMIT_FRAME_SLOTS)
        return reject(verifier, instruction->address, "the operand stack leaves its frame");
    if (!check_places(verifier, instruction) ||
        (effect->control == CONTROL_CALL && !check_call(verifier, instruction, &after)))
        return false;
    if (effect->control == CONTROL_RETURN && (effect->value != EFFECT_NONE) != header->results)
        return reject(verifier, instruction->address,
                      "a return does not match its function's header");
    if (effect->control == CONTROL_RETURN)
        return true;
    if (verifier->is_stack)
        track_literals(verifier, instruction, (uint32_t)after);
    verifier->depth = (uint32_t)after;
    return true;
}

static bool note_targets(const Verifier *verifier, BytecodeInstruction *instruction) {
    Bytecode *bytecode = verifier->bytecode;
    if (instruction->row->effect.control == CONTROL_SWAP)
        instruction[1].is_target = true;
    for (uint32_t i = bytecode_target_count(bytecode, instruction); i-- > 0;) {
        Arrival arrival = {bytecode_find(bytecode, bytecode_target(bytecode, instruction, i)),
                           verifier->depth};
        if (arrival.index == UINT32_MAX ||
            bytecode->instructions[arrival.index].function != instruction->function)
            return reject(verifier, instruction->address,
                          "a jump leads to no instruction of its function");
        bytecode->instructions[arrival.index].is_target = true;
        g_array_append_val(verifier->arrivals, arrival);
    }
    return true;
}

static bool goes_on(const Row *row) {
    Control control = row->effect.control;
    return control != CONTROL_JUMP && control != CONTROL_SWITCH && control != CONTROL_RETURN;
}

// Goes straight on until control leaves, or joins code that has been walked before.
static bool walk(Verifier *verifier, Arrival arrival) {
    verifier->depth = verifier->known = arrival.depth;
    for (BytecodeInstruction *instruction = &verifier->bytecode->instructions[arrival.index];;
         instruction++) {
        if (instruction->depth != UNVISITED)
            return instruction->depth + (instruction->row->popped != NULL) == verifier->depth ||
                   reject(verifier, instruction->address,
                          "two paths bring different depths of the operand stack");
        if (!check_instruction(verifier, instruction) || !note_targets(verifier, instruction))
            return false;
        if (!goes_on(instruction->row))
            return true;
    }
}

// Code that nothing leads to is walked too, with an empty operand stack.
static bool check_function(Verifier *verifier, const BytecodeFunction *function) {
    const BytecodeInstruction *code = verifier->bytecode->instructions;
    GArray *arrivals = verifier->arrivals;
    verifier->function = function;
    for (uint32_t i = function->first; i < function->first + function->count; i++) {
        if (code[i].depth == UNVISITED)
            g_array_append_vals(arrivals, &(Arrival){i, function->header.slots}, 1);
        while (arrivals->len > 0) {
            Arrival next = g_array_index(arrivals, Arrival, arrivals->len - 1);
            g_array_set_size(arrivals, arrivals->len - 1);
            if (!walk(verifier, next))
                return false;
        }
    }
    return true;
}

// A way into the middle of a literal could bring any value.
static bool check_literals(const Verifier *verifier) {
    const BytecodeInstruction *code = verifier->bytecode->instructions;
    for (uint32_t i = 0, last_target = 0; i < verifier->bytecode->instruction_count; i++) {
        last_target = code[i].is_target ? i : last_target;
        if (code[i].row->popped && verifier->starts[i] < last_target)
            return reject(verifier, code[i].address, "a popped field is no literal");
    }
    return true;
}

static bool stays_in_pool(const Bytecode *bytecode, const BytecodeInstruction *instruction,
                          const uint8_t *bytes) {
    const Row *row = instruction->row;
    for (const Field *field = row->fields; field < row->fields + row->field_count; field++)
        if (field_is_pooled(field) &&
            field_decode(field, bytes) + isa_pool_entries(bytecode->isa, field->kind) >
                bytecode_pool_owner(bytecode, instruction)->pool_entries)
            return false;
    return true;
}

static bool decode_function(const Verifier *verifier, uint32_t index, GArray *instructions) {
    const Bytecode *bytecode = verifier->bytecode;
    BytecodeFunction *function = &bytecode->functions[index];
    uint32_t end = index + 1 < bytecode->function_count
                       ? function[1].entry - preamble_units(bytecode->isa, function[1].pool_entries)
                       : bytecode->size / isa_unit_bytes(bytecode->isa);
    function->first = instructions->len;
    bool runs_off = true;
    for (uint32_t address = function->entry; address < end;) {
        const uint8_t *bytes = bytecode->bytes + (size_t)address * isa_unit_bytes(bytecode->isa);
        const Row *row = isa_decode_row(bytecode->isa, bytes);
        if (!row || row->units > end - address)
            return reject(verifier, address, "there is no whole instruction");
        BytecodeInstruction instruction = {
            .row = row, .address = address, .function = index, .depth = UNVISITED};
        if (bytecode->isa->pool_scope && !stays_in_pool(bytecode, &instruction, bytes))
            return reject(verifier, address, "an index lies outside the pool");
        g_array_append_val(instructions, instruction);
        address += row->units;
        uint64_t table =
            row->effect.control == CONTROL_SWITCH
                ? isa_table_units(bytecode->isa, bytecode_case_count(bytecode, &instruction))
                : 0;
        if (table > end - address)
            return reject(verifier, address, "a switch's table runs off its function's end");
        address += (uint32_t)table;
        runs_off = goes_on(row);
    }
    function->count = instructions->len - function->first;
    return !runs_off || reject(verifier, end, "control runs off a function's end");
}

static bool read_headers(const Verifier *verifier) {
    const Bytecode *bytecode = verifier->bytecode;
    size_t unit = isa_unit_bytes(bytecode->isa);
    uint32_t start = 0;
    if (bytecode->size % unit || bytecode->size / unit >= LIMIT_CODE_UNITS)
        return reject(verifier, 0, "the code is too large, or not whole units");
    for (uint32_t i = 0; i < bytecode->function_count; i++) {
        BytecodeFunction *function = &bytecode->functions[i];
        if (function->entry < start + preamble_units(bytecode->isa, function->pool_entries) ||
            function->entry >= bytecode->size / unit)
            return reject(verifier, function->entry, "a function is out of order");
        memcpy(&function->header, bytecode->bytes + function->entry * unit - sizeof(FunctionHeader),
               sizeof(FunctionHeader));
        if (function->header.parameters > function->header.slots || function->header.results > 1)
            return reject(verifier, function->entry, "a function's header is impossible");
        start = function->entry + 1;
    }
    return (bytecode->main < bytecode->function_count &&
            !bytecode->functions[bytecode->main].header.parameters) ||
           reject(verifier, 0, "there is no main function without parameters");
}

static bool check_callables(const Verifier *verifier) {
    Bytecode *bytecode = verifier->bytecode;
    bytecode->entries = g_renew(const void *, bytecode->entries, bytecode->callable_count);
    for (uint32_t i = 1; i < bytecode->callable_count; i++) {
        BytecodeCallable callable = bytecode->callables[i];
        if (callable.function >= bytecode->function_count ||
            callable.signature >= bytecode->signature_count)
            return reject(verifier, 0, "the table holds what is no function");
        const BytecodeFunction *function = &bytecode->functions[callable.function];
        BytecodeSignature signature = bytecode->signatures[callable.signature];
        if (function->header.parameters != signature.parameters ||
            function->header.results != signature.results)
            return reject(verifier, function->entry, "a function does not have its signature");
        bytecode->entries[i] =
            bytecode->bytes + (size_t)function->entry * isa_unit_bytes(bytecode->isa);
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
    const Bytecode *bytecode = verifier->bytecode;
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, GUINT_TO_POINTER(0));
    while (pending->len > 0)
        for (uint32_t i = GPOINTER_TO_UINT(g_ptr_array_remove_index(pending, pending->len - 1));
             !visited[i]; i++) {
            const Effect *effect = &code[i].row->effect;
            visited[i] = true;
            if ((effect->control == CONTROL_MARK || effect->control == CONTROL_SWAP) &&
                operand(verifier, &code[i], effect->frame) == slot) {
                if (effect->control == CONTROL_SWAP)
                    return reject(verifier, code[i].address,
                                  "a coroutine is resumed before it is marked");
                break;
            }
            for (uint32_t k = bytecode_target_count(bytecode, &code[i]); k-- > 0;)
                g_ptr_array_add(
                    pending, GUINT_TO_POINTER(
                                 bytecode_find(bytecode, bytecode_target(bytecode, &code[i], k)) -
                                 function->first));
            if (!goes_on(code[i].row))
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

static void set_landmarks(Bytecode *bytecode) {
    uint32_t count = bytecode->size / isa_unit_bytes(bytecode->isa) / LANDMARK_UNITS + 1;
    bytecode->landmarks = g_renew(uint32_t, bytecode->landmarks, count);
    for (uint32_t i = 0, index = 0; i < count; i++) {
        while (index < bytecode->instruction_count &&
               bytecode->instructions[index].address < i * LANDMARK_UNITS)
            index++;
        bytecode->landmarks[i] = index;
    }
}

static bool decode(const Verifier *verifier) {
    Bytecode *bytecode = verifier->bytecode;
    GArray *instructions = g_array_new(false, false, sizeof(BytecodeInstruction));
    bool is_valid = read_headers(verifier);
    for (uint32_t i = 0; i < bytecode->function_count && is_valid; i++)
        is_valid = decode_function(verifier, i, instructions);
    g_free(bytecode->instructions);
    bytecode->instruction_count = instructions->len;
    bytecode->instructions = (BytecodeInstruction *)g_array_free(instructions, false);
    if (is_valid)
        set_landmarks(bytecode);
    return is_valid;
}

bool bytecode_verify(Bytecode *bytecode, GError **error) {
    g_autofree Literal *literals = g_new(Literal, LIMIT_FRAME_SLOTS + 1);
    g_autoptr(GArray) arrivals = g_array_new(false, false, sizeof(Arrival));
    Verifier verifier = {.bytecode = bytecode,
                         .error = error,
                         .is_stack = bytecode->isa->family == FAMILY_STACK,
                         .arrivals = arrivals,
                         .literals = literals};
    if (!decode(&verifier) || !check_callables(&verifier))
        return false;
    g_autofree uint32_t *starts = verifier.starts = g_new0(uint32_t, bytecode->instruction_count);
    for (uint32_t i = 0; i < bytecode->function_count; i++)
        if (!check_function(&verifier, &bytecode->functions[i]))
            return false;
    return check_literals(&verifier) && check_coroutines(&verifier);
}
