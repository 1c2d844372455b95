// Reads constant expressions, and the segments that fill the table and memory.
#include "compiler/wasm/instruction.h"
#include "support/limits.h"

// The flags of a segment.
enum { IS_PASSIVE = 1, HAS_INDEX = 2, HAS_EXPRESSIONS = 4 };

// Numbers the functions in order of first mention.
static uint32_t read_callable(WasmModule *module, Reader *reader) {
    uint32_t index = read_u32(reader), *count = &module->module.environment.callable_count;
    if (!reader_check_index(reader, index, module->function_count, "function"))
        return 0;
    if (!module->functions[index].callable) {
        *count = MAX(*count, 1);
        module->functions[index].callable = (*count)++;
    }
    return module->functions[index].callable;
}

static bool is_extended_constant(const Instruction *instruction) {
    Op op = instruction->spelling ? instruction->spelling->op : OP_COUNT;
    return op == OP_I32_ADD || op == OP_I32_SUB || op == OP_I32_MUL || op == OP_I64_ADD ||
           op == OP_I64_SUB || op == OP_I64_MUL;
}

// Gives a reference as the number of its callable.
static ValueType read_term(WasmModule *module, Reader *reader, Value *value) {
    uint8_t opcode = reader_peek(reader);
    if (opcode == OPCODE_REF_NULL || opcode == OPCODE_REF_FUNC) {
        read_byte(reader);
        if (opcode == OPCODE_REF_NULL)
            wasm_read_element_type(module, reader);
        *value = opcode == OPCODE_REF_FUNC ? read_callable(module, reader) : 0;
        return TYPE_REFERENCE;
    }
    Instruction term = wasm_read_instruction(module, reader);
    if (term.opcode == OPCODE_CONSTANT) {
        *value = term.constant;
        return term.type;
    }
    if (term.opcode == OPCODE_GLOBAL_GET &&
        reader_check_index(reader, term.index, module->imported_global_count, "global") &&
        !module->globals[term.index].is_mutable) {
        *value = module->globals[term.index].value;
        return module->globals[term.index].type;
    }
    if (is_extended_constant(&term))
        reader_lack(reader, FEATURE_CONSTANTS);
    reader_refuse(reader, "constant expression required");
    return TYPE_NONE;
}

Value wasm_read_constant(WasmModule *module, Reader *reader, ValueType type) {
    Value value = 0;
    ValueType found = TYPE_NONE;
    uint32_t count = 0;
    for (; reader_begin(reader) && reader_peek(reader) != OPCODE_END; count++)
        found = read_term(module, reader, &value);
    read_byte(reader);
    if (count != 1 || found != type)
        reader_refuse(reader, "type mismatch: the constant expression must give just %s",
                      wasm_type_name(type));
    return value;
}

// `count` is that of the tables or the memories, as `what` says.
static void read_destination(WasmModule *module, Reader *reader, WasmSegment *segment,
                             uint32_t flags, uint32_t count, const char *what) {
    segment->offset = reader->item;
    if (flags & IS_PASSIVE) {
        segment->mode = flags & HAS_INDEX ? SEGMENT_UNUSED : SEGMENT_PASSIVE;
        return;
    }
    uint32_t index = flags & HAS_INDEX ? read_u32(reader) : 0;
    reader_check_index(reader, index, count, what);
    segment->mode = index ? SEGMENT_UNUSED : SEGMENT_ACTIVE;
    segment->destination = (uint32_t)wasm_read_constant(module, reader, TYPE_I32);
}

void wasm_read_elements(WasmModule *module, Reader *reader) {
    module->element_count = read_count(reader, LIMIT_MODULE_ITEMS, "element segments");
    module->elements = ARENA_NEW(module->arena, WasmSegment, module->element_count);
    uint32_t total = 0;
    for (uint32_t i = 0; i < module->element_count && reader_begin(reader); i++) {
        WasmSegment *segment = &module->elements[i];
        uint32_t flags = read_u32(reader);
        if (flags > (IS_PASSIVE | HAS_INDEX | HAS_EXPRESSIONS))
            reader_refuse(reader, "malformed kind of element segment %u", flags);
        read_destination(module, reader, segment, flags, module->table_count, "table");
        bool has_type = flags & (IS_PASSIVE | HAS_INDEX);
        if (has_type && flags & HAS_EXPRESSIONS)
            wasm_read_element_type(module, reader);
        else if (has_type && read_byte(reader) != 0)
            reader_refuse(reader, "malformed kind of element");
        segment->size = read_count(reader, LIMIT_MODULE_ITEMS, "elements");
        reader_check_limit(reader, total += segment->size, LIMIT_MODULE_ITEMS, "elements");
        uint32_t *callables = ARENA_NEW(module->arena, uint32_t, segment->size);
        for (uint32_t j = 0; j < segment->size && reader_begin(reader); j++)
            callables[j] = flags & HAS_EXPRESSIONS
                               ? (uint32_t)wasm_read_constant(module, reader, TYPE_REFERENCE)
                               : read_callable(module, reader);
        segment->callables = callables;
    }
}

void wasm_read_data(WasmModule *module, Reader *reader) {
    uint32_t count = read_count(reader, LIMIT_MODULE_ITEMS, "data segments");
    if (module->declares_data_count && count != module->data_count)
        reader_refuse(reader, "data count and data section have inconsistent lengths");
    module->data_count = count;
    module->data = ARENA_NEW(module->arena, WasmSegment, count);
    for (uint32_t i = 0; i < count && reader_begin(reader); i++) {
        WasmSegment *segment = &module->data[i];
        uint32_t flags = read_u32(reader);
        if (flags > HAS_INDEX)
            reader_refuse(reader, "malformed kind of data segment %u", flags);
        read_destination(module, reader, segment, flags, module->memory_count, "memory");
        Span contents = read_sized(reader);
        segment->bytes = module->bytes + contents.start;
        segment->size = contents.size;
    }
}
