// Decodes one instruction, for the validator and then again for the builder.
#pragma once

#include "compiler/ops/spelling.h"
#include "compiler/wasm/binary.h"

// As they are encoded. One with a prefix has it in its high byte.
typedef enum {
    OPCODE_UNREACHABLE = 0x00,
    OPCODE_NOP,
    OPCODE_BLOCK, // `block`, and likewise the next two
    OPCODE_LOOP,
    OPCODE_IF,
    OPCODE_ELSE,
    OPCODE_END = 0x0b,
    OPCODE_BR, // to the label `index`
    OPCODE_BR_IF,
    OPCODE_BR_TABLE, // has `index` labels and a default, which the caller goes on to read
    OPCODE_RETURN,
    OPCODE_CALL,
    OPCODE_CALL_INDIRECT, // of the type `block`
    OPCODE_DROP = 0x1a,
    OPCODE_SELECT, // `type`, if it states one
    OPCODE_TYPED_SELECT,
    OPCODE_LOCAL_GET = 0x20,
    OPCODE_LOCAL_SET,
    OPCODE_LOCAL_TEE,
    OPCODE_GLOBAL_GET,
    OPCODE_GLOBAL_SET,
    OPCODE_CONSTANT = 0x41, // stands for all four: `constant`, of `type`
    OPCODE_REF_NULL = 0xd0,
    OPCODE_REF_FUNC = 0xd2,
    OPCODE_MEMORY_INIT = 0xfc08, // from the segment `index`
    OPCODE_DATA_DROP,
    OPCODE_TABLE_INIT = 0xfc0c,
    OPCODE_ELEM_DROP,
    OPCODE_TABLE_COPY,
    OPCODE_SPELT = 0xffff, // any that has a `spelling`; `index` is an access's offset
} Opcode;

typedef struct {
    Opcode opcode;
    ValueType type;
    uint32_t index;
    Value constant;
    const WasmType *block;
    const Spelling *spelling;
} Instruction;

// It also checks that the module has the memory, the table, the type or the segment that is named.
// Whatever is refused comes back as a nop.
Instruction wasm_read_instruction(const WasmModule *module, Reader *reader);

// The types of the values that a branch to a block's label carries.
static inline TypeList wasm_label_types(Opcode opcode, const WasmType *type) {
    return opcode == OPCODE_LOOP ? type->parameters : type->results;
}
