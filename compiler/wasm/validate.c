// Checks the types in each function's body, in one pass, with a stack of operands and one of
// blocks.
#include "compiler/wasm/instruction.h"
#include "support/limits.h"

#include <string.h>

// What dead code takes from below its block's operands. It passes for any type.
#define TYPE_ANY TYPE_NONE

typedef struct {
    Opcode opcode;
    bool is_dead; // nothing reaches the instruction in hand
    const WasmType *type;
    uint32_t height;     // of the operands below its own
    uint32_t checked_at; // the offset of the last br_table that named it
} Frame;

typedef struct {
    const WasmModule *module;
    Reader reader;
    GByteArray *locals, *operands; // of ValueType
    GArray *frames;
    // One instruction can move hundreds of operands, and a few bytes can declare thousands of
    // locals. So this, and not the module's size, bounds the work here and the IR later.
    uint64_t steps;
} Validator;

static Frame *frame_at(const Validator *validator, uint32_t depth) {
    return &g_array_index(validator->frames, Frame, validator->frames->len - 1 - depth);
}

static void push(Validator *validator, ValueType type) {
    g_byte_array_append(validator->operands, &(uint8_t){type}, 1);
}

static void push_all(Validator *validator, TypeList types) {
    validator->steps += types.count;
    g_byte_array_append(validator->operands, types.items, types.count);
}

// Checks the operand that lies `depth` below the top, and gives its type.
static ValueType expect(Validator *validator, uint32_t depth, ValueType wanted) {
    const Frame *frame = frame_at(validator, 0);
    uint32_t height = validator->operands->len;
    bool exists = depth < height - frame->height;
    ValueType found = exists ? validator->operands->data[height - 1 - depth] : TYPE_ANY;
    if (exists ? found != wanted && found != TYPE_ANY && wanted != TYPE_ANY : !frame->is_dead)
        reader_refuse(&validator->reader, "type mismatch: expected %s, but found %s",
                      wanted == TYPE_ANY ? "a value" : wasm_type_name(wanted),
                      wasm_type_name(found));
    return found;
}

static void expect_all(Validator *validator, TypeList types) {
    validator->steps += types.count;
    for (uint32_t i = 0; i < types.count; i++)
        expect(validator, i, types.items[types.count - 1 - i]);
}

static void discard(Validator *validator, uint32_t count) {
    uint32_t own = validator->operands->len - frame_at(validator, 0)->height;
    g_byte_array_set_size(validator->operands, validator->operands->len - MIN(count, own));
}

static ValueType pop(Validator *validator, ValueType wanted) {
    ValueType found = expect(validator, 0, wanted);
    discard(validator, 1);
    return found;
}

static void pop_all(Validator *validator, TypeList types) {
    expect_all(validator, types);
    discard(validator, types.count);
}

static void stop(Validator *validator) {
    discard(validator, UINT32_MAX);
    frame_at(validator, 0)->is_dead = true;
}

static void open_frame(Validator *validator, Opcode opcode, const WasmType *type) {
    reader_check_limit(&validator->reader, validator->frames->len, LIMIT_MODULE_NESTING,
                       "nested blocks");
    Frame frame = {opcode, .type = type, .height = validator->operands->len};
    g_array_append_val(validator->frames, frame);
}

static Frame close_frame(Validator *validator) {
    Frame frame = *frame_at(validator, 0);
    pop_all(validator, frame.type->results);
    if (validator->operands->len > frame.height)
        reader_refuse(&validator->reader,
                      "type mismatch: the block leaves %u more than its results",
                      validator->operands->len - frame.height);
    g_array_set_size(validator->frames, validator->frames->len - 1);
    return frame;
}

static void check_block(Validator *validator, const Instruction *instruction) {
    if (instruction->opcode == OPCODE_IF)
        pop(validator, TYPE_I32);
    pop_all(validator, instruction->block->parameters);
    open_frame(validator, instruction->opcode, instruction->block);
    push_all(validator, instruction->block->parameters);
}

static void check_else(Validator *validator) {
    if (frame_at(validator, 0)->opcode != OPCODE_IF)
        reader_refuse(&validator->reader, "this else has no if");
    const WasmType *type = close_frame(validator).type;
    open_frame(validator, OPCODE_ELSE, type);
    push_all(validator, type->parameters);
}

static void check_end(Validator *validator) {
    if (frame_at(validator, 0)->opcode == OPCODE_IF)
        check_else(validator);
    push_all(validator, close_frame(validator).type->results);
}

static Frame *find_label(Validator *validator, uint32_t depth) {
    bool exists = reader_check_index(&validator->reader, depth, validator->frames->len, "label");
    return frame_at(validator, exists ? depth : 0);
}

static TypeList label_types(const Frame *frame) {
    return wasm_label_types(frame->opcode, frame->type);
}

static void check_branch(Validator *validator, uint32_t depth, bool is_conditional) {
    TypeList types = label_types(find_label(validator, depth));
    if (is_conditional)
        pop(validator, TYPE_I32);
    pop_all(validator, types);
    if (is_conditional)
        push_all(validator, types);
    else
        stop(validator);
}

static bool check_steps(Validator *validator) {
    return reader_check_limit(&validator->reader, ++validator->steps, LIMIT_MODULE_STEPS,
                              "instructions, operands and locals");
}

static void check_table(Validator *validator, uint32_t count) {
    Reader *reader = &validator->reader;
    pop(validator, TYPE_I32);
    uint32_t arity = 0;
    for (uint64_t i = 0; i <= count && check_steps(validator); i++) {
        Frame *frame = find_label(validator, read_u32(reader));
        TypeList types = label_types(frame);
        if (i > 0 && types.count != arity)
            reader_refuse(reader, "type mismatch: the labels take different numbers of values");
        arity = types.count;
        if (frame->checked_at != reader->item)
            expect_all(validator, types);
        frame->checked_at = reader->item;
    }
    stop(validator);
}

static void check_call(Validator *validator, const WasmType *type) {
    pop_all(validator, type->parameters);
    push_all(validator, type->results);
}

static void check_select(Validator *validator, ValueType stated) {
    pop(validator, TYPE_I32);
    ValueType second = pop(validator, stated);
    ValueType first = pop(validator, stated ?: second);
    push(validator, stated ?: second ?: first);
}

static void check_local(Validator *validator, const Instruction *instruction) {
    if (!reader_check_index(&validator->reader, instruction->index, validator->locals->len,
                            "local"))
        return;
    ValueType type = validator->locals->data[instruction->index];
    if (instruction->opcode != OPCODE_LOCAL_GET)
        pop(validator, type);
    if (instruction->opcode != OPCODE_LOCAL_SET)
        push(validator, type);
}

static void check_global(Validator *validator, const Instruction *instruction) {
    const WasmModule *module = validator->module;
    if (!reader_check_index(&validator->reader, instruction->index, module->global_count, "global"))
        return;
    const WasmGlobal *global = &module->globals[instruction->index];
    if (instruction->opcode == OPCODE_GLOBAL_GET)
        push(validator, global->type);
    else if (global->is_mutable)
        pop(validator, global->type);
    else
        reader_refuse(&validator->reader, "global is immutable");
}

static void check_operation(Validator *validator, const Spelling *spelling) {
    for (unsigned i = spelling_arity(spelling); i-- > 0;)
        pop(validator, spelling->operands[i]);
    if (spelling->result != TYPE_NONE)
        push(validator, spelling->result);
}

static void check_instruction(Validator *validator, const Instruction *instruction) {
    static const uint8_t range[] = {TYPE_I32, TYPE_I32, TYPE_I32};
    const WasmModule *module = validator->module;
    uint32_t index = instruction->index;
    switch (instruction->opcode) {
    case OPCODE_UNREACHABLE: stop(validator); break;
    case OPCODE_BLOCK ... OPCODE_IF: check_block(validator, instruction); break;
    case OPCODE_ELSE: check_else(validator); break;
    case OPCODE_END: check_end(validator); break;
    case OPCODE_BR: check_branch(validator, index, false); break;
    case OPCODE_BR_IF: check_branch(validator, index, true); break;
    case OPCODE_BR_TABLE: check_table(validator, index); break;
    case OPCODE_RETURN: check_branch(validator, validator->frames->len - 1, false); break;
    case OPCODE_CALL:
        if (reader_check_index(&validator->reader, index, module->function_count, "function"))
            check_call(validator, module->functions[index].type);
        break;
    case OPCODE_CALL_INDIRECT:
        pop(validator, TYPE_I32);
        check_call(validator, instruction->block);
        break;
    case OPCODE_DROP: pop(validator, TYPE_ANY); break;
    case OPCODE_SELECT: check_select(validator, instruction->type); break;
    case OPCODE_LOCAL_GET ... OPCODE_LOCAL_TEE: check_local(validator, instruction); break;
    case OPCODE_GLOBAL_GET:
    case OPCODE_GLOBAL_SET: check_global(validator, instruction); break;
    case OPCODE_CONSTANT: push(validator, instruction->type); break;
    case OPCODE_MEMORY_INIT:
    case OPCODE_TABLE_INIT:
    case OPCODE_TABLE_COPY: pop_all(validator, (TypeList){G_N_ELEMENTS(range), range}); break;
    case OPCODE_SPELT: check_operation(validator, instruction->spelling); break;
    default: break;
    }
}

static void check_body(Validator *validator, const WasmType *type) {
    Reader *reader = &validator->reader;
    wasm_read_locals(validator->module, reader, type, validator->locals);
    validator->steps += validator->locals->len;
    g_byte_array_set_size(validator->operands, 0);
    g_array_set_size(validator->frames, 0);
    open_frame(validator, OPCODE_BLOCK, type);
    while (validator->frames->len && check_steps(validator)) {
        Instruction instruction = wasm_read_instruction(validator->module, reader);
        check_instruction(validator, &instruction);
    }
    if (reader_begin(reader) && reader_has_more(reader))
        reader_refuse(reader, "the function has bytes left over after its end");
}

void wasm_read_code(WasmModule *module, Reader *reader) {
    module->code_section = (Span){reader->at, reader->end - reader->at};
    uint32_t first = module->module.environment.import_count;
    if (read_u32(reader) != module->function_count - first)
        reader_refuse(reader, "function and code section have inconsistent lengths");
    g_autoptr(GByteArray) locals = g_byte_array_new();
    g_autoptr(GByteArray) operands = g_byte_array_new();
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(Frame));
    Validator validator = {module, .locals = locals, .operands = operands, .frames = frames};
    Refusal *refusal = reader->refusal;
    for (uint32_t i = first; i < module->function_count && reader_begin(reader); i++) {
        WasmFunction *function = &module->functions[i];
        function->code = read_sized(reader);
        validator.reader = reader_of(module->bytes, function->code, refusal);
        check_body(&validator, function->type);
        if (refusal->feature && wasm_is_lenient(module)) {
            function->lack = refusal->feature;
            *refusal = (Refusal){0};
        } else if (refusal->is_set) {
            size_t length = strlen(refusal->cause);
            g_snprintf(refusal->cause + length, sizeof refusal->cause - length, ", in func[%u]", i);
        }
    }
}
