#include "compiler/wasm/instruction.h"

#include <string.h>

enum { PREFIX = 0xfc, PREFIXED_COUNT = 0x12, PLAIN_COUNT = 0x100 };

// Runs of opcodes that are operations. spelling_find() knows their types and their meanings.
static const struct {
    unsigned first;
    const char *names;
} runs[] = {
    {0x28, "i32.load i64.load f32.load f64.load i32.load8_s i32.load8_u i32.load16_s i32.load16_u "
           "i64.load8_s i64.load8_u i64.load16_s i64.load16_u i64.load32_s i64.load32_u"},
    {0x36, "i32.store i64.store f32.store f64.store i32.store8 i32.store16 i64.store8 i64.store16 "
           "i64.store32 memory.size memory.grow"},
    {0x45, "i32.eqz i32.eq i32.ne i32.lt_s i32.lt_u i32.gt_s i32.gt_u i32.le_s i32.le_u i32.ge_s "
           "i32.ge_u"},
    {0x50, "i64.eqz i64.eq i64.ne i64.lt_s i64.lt_u i64.gt_s i64.gt_u i64.le_s i64.le_u i64.ge_s "
           "i64.ge_u"},
    {0x5b, "f32.eq f32.ne f32.lt f32.gt f32.le f32.ge f64.eq f64.ne f64.lt f64.gt f64.le f64.ge"},
    {0x67, "i32.clz i32.ctz i32.popcnt i32.add i32.sub i32.mul i32.div_s i32.div_u i32.rem_s "
           "i32.rem_u i32.and i32.or i32.xor i32.shl i32.shr_s i32.shr_u i32.rotl i32.rotr"},
    {0x79, "i64.clz i64.ctz i64.popcnt i64.add i64.sub i64.mul i64.div_s i64.div_u i64.rem_s "
           "i64.rem_u i64.and i64.or i64.xor i64.shl i64.shr_s i64.shr_u i64.rotl i64.rotr"},
    {0x8b, "f32.abs f32.neg f32.ceil f32.floor f32.trunc f32.nearest f32.sqrt f32.add f32.sub "
           "f32.mul f32.div f32.min f32.max f32.copysign"},
    {0x99, "f64.abs f64.neg f64.ceil f64.floor f64.trunc f64.nearest f64.sqrt f64.add f64.sub "
           "f64.mul f64.div f64.min f64.max f64.copysign"},
    {0xa7, "i32.wrap_i64 i32.trunc_f32_s i32.trunc_f32_u i32.trunc_f64_s i32.trunc_f64_u"},
    {0xac, "i64.extend_i32_s i64.extend_i32_u i64.trunc_f32_s i64.trunc_f32_u i64.trunc_f64_s "
           "i64.trunc_f64_u"},
    {0xb2, "f32.convert_i32_s f32.convert_i32_u f32.convert_i64_s f32.convert_i64_u "
           "f32.demote_f64"},
    {0xb7, "f64.convert_i32_s f64.convert_i32_u f64.convert_i64_s f64.convert_i64_u "
           "f64.promote_f32"},
    {0xbc, "i32.reinterpret_f32 i64.reinterpret_f64 f32.reinterpret_i32 f64.reinterpret_i64"},
    {0xc0, "i32.extend8_s i32.extend16_s i64.extend8_s i64.extend16_s i64.extend32_s"},
    {0xfc00, "i32.trunc_sat_f32_s i32.trunc_sat_f32_u i32.trunc_sat_f64_s i32.trunc_sat_f64_u"},
    {0xfc04, "i64.trunc_sat_f32_s i64.trunc_sat_f32_u i64.trunc_sat_f64_s i64.trunc_sat_f64_u"},
    {0xfc0a, "memory.copy memory.fill"},
};

static const struct {
    unsigned first, last;
    WasmFeature feature;
} unsupported[] = {
    {0x06, 0x0a, FEATURE_EXCEPTIONS}, {0x12, 0x13, FEATURE_TAIL_CALLS},
    {0x14, 0x15, FEATURE_COLLECTION}, {0x18, 0x19, FEATURE_EXCEPTIONS},
    {0x1f, 0x1f, FEATURE_EXCEPTIONS}, {0x25, 0x26, FEATURE_REFERENCES},
    {0xd0, 0xd2, FEATURE_REFERENCES}, {0xd3, 0xd6, FEATURE_COLLECTION},
    {0xfb, 0xfb, FEATURE_COLLECTION}, {0xfd, 0xfd, FEATURE_SIMD},
    {0xfe, 0xfe, FEATURE_THREADS},    {0xfc0f, 0xfc11, FEATURE_REFERENCES},
};

static Spelling spellings[PLAIN_COUNT + PREFIXED_COUNT];

static Spelling *spelling_of(unsigned opcode) {
    return &spellings[opcode < PLAIN_COUNT ? opcode : PLAIN_COUNT + (opcode & 0xff)];
}

static void *find_spellings(G_GNUC_UNUSED void *nothing) {
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_auto(GStrv) names = g_strsplit(runs[i].names, " ", -1);
        for (unsigned j = 0; names[j]; j++)
            if (!spelling_find(names[j], strlen(names[j]), spelling_of(runs[i].first + j)))
                g_error("there is no operation %s", names[j]);
    }
    return NULL;
}

static unsigned read_opcode(Reader *reader) {
    uint8_t first = read_byte(reader);
    if (first != PREFIX)
        return first;
    uint32_t second = read_u32(reader);
    if (second >= PREFIXED_COUNT)
        return reader_refuse(reader, "illegal opcode 0x%02x %u", first, second);
    return PREFIX << 8 | second;
}

static void read_memory_index(const WasmModule *module, Reader *reader) {
    if (read_byte(reader) != 0)
        reader_refuse(reader, "zero byte expected");
    reader_check_index(reader, 0, module->memory_count, "memory");
}

// This is a number of up to five bytes, and clang writes all five.
static void read_table_index(const WasmModule *module, Reader *reader) {
    uint32_t index = read_u32(reader);
    if (reader_check_index(reader, index, module->table_count, "table") && index > 0)
        reader_lack(reader, FEATURE_TABLES);
}

static void read_operation(const WasmModule *module, Reader *reader, Instruction *instruction) {
    Op op = instruction->spelling->op;
    if (op == OP_COUNT || op_is(op, OP_ARITHMETIC))
        return;
    if (op_is(op, OP_LOADS | OP_STORES)) {
        uint32_t alignment = read_u32(reader);
        instruction->index = read_u32(reader);
        reader_check_index(reader, 0, module->memory_count, "memory");
        if (alignment >= g_bit_storage(op_width(op)))
            reader_refuse(reader, "alignment must not be larger than natural");
        return;
    }
    read_memory_index(module, reader);
    if (op == OP_MEMORY_COPY)
        read_memory_index(module, reader);
}

static void read_constant(Reader *reader, Instruction *instruction) {
    ValueType type = instruction->type = TYPE_I32 + instruction->opcode - OPCODE_CONSTANT;
    instruction->opcode = OPCODE_CONSTANT;
    instruction->constant = type_is_float(type)
                                ? read_fixed(reader, type_bits(type) / 8)
                                : (Value)read_signed(reader, type_bits(type)) & type_mask(type);
}

static void read_data_use(const WasmModule *module, Reader *reader, Instruction *instruction) {
    instruction->index = read_u32(reader);
    if (instruction->opcode == OPCODE_MEMORY_INIT)
        read_memory_index(module, reader);
    if (!module->declares_data_count)
        reader_refuse(reader, "unknown data segment %u: data count section required",
                      instruction->index);
    reader_check_index(reader, instruction->index, module->data_count, "data segment");
}

static void refuse_opcode(Reader *reader, unsigned opcode) {
    for (size_t i = 0; i < G_N_ELEMENTS(unsupported); i++)
        if (opcode >= unsupported[i].first && opcode <= unsupported[i].last)
            reader_lack(reader, unsupported[i].feature);
    reader_refuse(reader, "illegal opcode 0x%02x", opcode);
}

static void read_immediates(const WasmModule *module, Reader *reader, Instruction *instruction) {
    switch ((unsigned)instruction->opcode) {
    case OPCODE_UNREACHABLE:
    case OPCODE_NOP:
    case OPCODE_ELSE:
    case OPCODE_END:
    case OPCODE_RETURN:
    case OPCODE_DROP:
    case OPCODE_SELECT: break;
    case OPCODE_BLOCK ... OPCODE_IF:
        instruction->block = wasm_read_block_type(module, reader);
        break;
    case OPCODE_BR ... OPCODE_BR_TABLE:
    case OPCODE_CALL:
    case OPCODE_LOCAL_GET ... OPCODE_GLOBAL_SET: instruction->index = read_u32(reader); break;
    case OPCODE_CALL_INDIRECT:
        instruction->block = wasm_read_type_index(module, reader);
        read_table_index(module, reader);
        break;
    case OPCODE_TYPED_SELECT:
        if (read_u32(reader) != 1)
            reader_refuse(reader, "invalid result arity: select gives one value");
        instruction->opcode = OPCODE_SELECT;
        instruction->type = wasm_read_value_type(module, reader);
        break;
    case OPCODE_CONSTANT ... OPCODE_CONSTANT + 3: read_constant(reader, instruction); break;
    case OPCODE_MEMORY_INIT:
    case OPCODE_DATA_DROP: read_data_use(module, reader, instruction); break;
    case OPCODE_TABLE_INIT:
    case OPCODE_ELEM_DROP:
        instruction->index = read_u32(reader);
        if (instruction->opcode == OPCODE_TABLE_INIT)
            read_table_index(module, reader);
        reader_check_index(reader, instruction->index, module->element_count, "elem segment");
        break;
    case OPCODE_TABLE_COPY:
        read_table_index(module, reader);
        read_table_index(module, reader);
        break;
    default: refuse_opcode(reader, instruction->opcode);
    }
}

Instruction wasm_read_instruction(const WasmModule *module, Reader *reader) {
    static GOnce once = G_ONCE_INIT;
    g_once(&once, find_spellings, NULL);
    reader_begin(reader);
    Instruction instruction = {.opcode = read_opcode(reader)};
    const Spelling *spelling = spelling_of(instruction.opcode);
    if (spelling->name) {
        instruction = (Instruction){OPCODE_SPELT, .spelling = spelling};
        read_operation(module, reader, &instruction);
    } else {
        read_immediates(module, reader, &instruction);
    }
    return reader_is_good(reader) ? instruction : (Instruction){.opcode = OPCODE_NOP};
}
