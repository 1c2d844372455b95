// A compiled program: its bytes, and what the verifier found in them.
#pragma once

#include "compiler/isa/encoding.h"

enum { LANDMARK_UNITS = 8 };

// Stands in the code directly before a function's entry.
typedef struct __attribute__((packed)) {
    uint16_t slots; // parameters and locals
    uint8_t parameters;
    uint8_t results;
} FunctionHeader;

// What stands before a function's entry: its pool, from the last entry to the first, and its
// header.
static inline uint64_t preamble_units(const Isa *isa, uint32_t pool_entries) {
    uint64_t bytes = sizeof(FunctionHeader) + (uint64_t)pool_entries * isa->pool_entry_bytes;
    return (bytes + isa_unit_bytes(isa) - 1) / isa_unit_bytes(isa);
}

// In bytes from the start of the code. `owner` is the entry of the function that has the pool.
static inline size_t pool_entry_offset(const Isa *isa, uint32_t owner, FieldKind kind,
                                       uint32_t index) {
    return (size_t)owner * isa_unit_bytes(isa) - sizeof(FunctionHeader) -
           ((size_t)index + isa_pool_entries(isa, kind)) * isa->pool_entry_bytes;
}

typedef struct {
    char *name;
    uint32_t entry;        // addresses count units
    uint32_t first, count; // its instructions
    uint32_t pool_entries; // a program's pool is that of main
    FunctionHeader header;
} BytecodeFunction;

typedef struct {
    const Row *row;
    uint32_t address;
    uint32_t function;
    uint32_t position; // in the program's source; 0 if it has none
    uint32_t depth;    // the slots in use before it: stack included, popped field not
    int32_t popped;    // the value of its popped field, if it has one
    uint8_t saves;     // steps, each time that it runs, if its row is a fused one
    bool is_target;
} BytecodeInstruction;

// What the bytes do not say about an instruction.
typedef struct __attribute__((packed)) {
    uint32_t position;
    uint8_t saves;
} BytecodeNote;

// A function that the table can hold.
typedef struct {
    uint32_t function, signature;
} BytecodeCallable;

typedef struct {
    uint8_t parameters, results;
} BytecodeSignature;

// An instruction also does the work of the source at this position.
typedef struct {
    uint32_t instruction, position;
} SharedWork;

typedef struct {
    const Isa *isa;
    uint8_t *bytes;
    uint32_t size; // in bytes: instructions, their tables, pools and function headers
    uint32_t main;
    uint32_t function_count, instruction_count;
    BytecodeFunction *functions;
    BytecodeInstruction *instructions;
    uint32_t callable_count, signature_count; // as in the IR, so callable 0 is none
    BytecodeCallable *callables;
    BytecodeSignature *signatures;
    const void **entries; // of the callables, in `bytes`, as a Guest wants them
    uint32_t *landmarks;  // for each stretch of LANDMARK_UNITS, the first instruction from there on
    GArray *shared;       // of SharedWork, by instruction
} Bytecode;

// Needs the bytes, followed by CODE_PADDING zeros, each function's entry and pool's size, the
// callables and `main`. Proves that a VM can run them without checking jumps, slots or the operand
// stack, and fills in the rest.
bool bytecode_verify(Bytecode *bytecode, GError **error);

// Needs verified code, and a note for each of its instructions.
void bytecode_annotate(Bytecode *bytecode, const BytecodeNote *notes);

// The first byte of main.
const uint8_t *bytecode_start(const Bytecode *bytecode);

// The index of the instruction at an address, or UINT32_MAX.
uint32_t bytecode_find(const Bytecode *bytecode, uint32_t address);

// The function whose pool the instruction's indices count in.
static inline const BytecodeFunction *bytecode_pool_owner(const Bytecode *bytecode,
                                                          const BytecodeInstruction *instruction) {
    bool is_shared = bytecode->isa->pool_scope == POOL_PROGRAM;
    return &bytecode->functions[is_shared ? bytecode->main : instruction->function];
}

// What a field of an instruction stands for: an immediate, a slot, or a target's address.
Value bytecode_operand(const Bytecode *bytecode, const BytecodeInstruction *instruction,
                       unsigned index);

// From the table that follows a switch. The index goes up to the count, which is the default.
uint32_t bytecode_case_count(const Bytecode *bytecode, const BytecodeInstruction *instruction);
uint32_t bytecode_case_target(const Bytecode *bytecode, const BytecodeInstruction *instruction,
                              uint32_t index); // an address

// The addresses in its own function that an instruction names: a switch's cases, or one target.
uint32_t bytecode_target_count(const Bytecode *bytecode, const BytecodeInstruction *instruction);
uint32_t bytecode_target(const Bytecode *bytecode, const BytecodeInstruction *instruction,
                         uint32_t index);

// The signature that a call through the table expects.
uint32_t bytecode_signature(const Bytecode *bytecode, const BytecodeInstruction *instruction);

// What counts as the program's size: its bytes, and an address for each callable.
static inline uint32_t bytecode_total_size(const Bytecode *bytecode) {
    return bytecode->size + (uint32_t)sizeof(uint32_t) * (MAX(bytecode->callable_count, 1) - 1);
}

void bytecode_free(Bytecode *bytecode);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bytecode, bytecode_free)

// One instruction as text. Each result is the caller's to free.
char *bytecode_encoding(const Bytecode *bytecode, uint32_t index); // "1a 03 20 00"
char *bytecode_assembly(const Bytecode *bytecode, uint32_t index); // "ADDI r3, r0, 32"
char *bytecode_meaning(const Bytecode *bytecode, uint32_t index);  // "r3 = r0 + 32"
