// Writes WebAssembly's binary format.
#pragma once

#include <glib.h>
#include <stdint.h>

void encode_byte(GByteArray *bytes, uint8_t byte);
void encode_number(GByteArray *bytes, uint64_t number);
void encode_sized(GByteArray *bytes, const void *data, size_t size); // their count, then the bytes
void encode_name(GByteArray *bytes, const char *name);

// An instruction with at most one operand that varies.
typedef struct {
    const char *opcode; // with any fixed operands
    size_t opcode_size;
    enum { OPERAND_NONE, OPERAND_UNSIGNED, OPERAND_SIGNED } form;
    uint32_t operand;
} Step;

void encode_steps(GByteArray *bytes, const Step *steps, size_t count);
#define ENCODE(bytes, ...)                                                                         \
    encode_steps(bytes, (const Step[]){__VA_ARGS__}, sizeof((Step[]){__VA_ARGS__}) / sizeof(Step))

#define STEP(opcode, form, operand) {opcode, sizeof(opcode) - 1, OPERAND_##form, operand}

// Blocks have no results, and accesses promise no alignment.
#define WASM_UNREACHABLE STEP("\x00", NONE, 0)
#define WASM_LOOP STEP("\x03\x40", NONE, 0)
#define WASM_IF STEP("\x04\x40", NONE, 0)
#define WASM_END STEP("\x0b", NONE, 0)
#define WASM_BR(label) STEP("\x0c", UNSIGNED, label)
#define WASM_RETURN STEP("\x0f", NONE, 0)
#define WASM_CALL(function) STEP("\x10", UNSIGNED, function)
#define WASM_DROP STEP("\x1a", NONE, 0)
#define WASM_GET(local) STEP("\x20", UNSIGNED, local)
#define WASM_SET(local) STEP("\x21", UNSIGNED, local)
#define WASM_TEE(local) STEP("\x22", UNSIGNED, local)
#define WASM_GLOBAL_GET(global) STEP("\x23", UNSIGNED, global)
#define WASM_GLOBAL_SET(global) STEP("\x24", UNSIGNED, global)
#define WASM_LOAD(offset) STEP("\x28\x00", UNSIGNED, offset)
#define WASM_STORE(offset) STEP("\x36\x00", UNSIGNED, offset)
#define WASM_CONST(number) STEP("\x41", SIGNED, number)
#define WASM_I64_ZERO STEP("\x42\x00", NONE, 0)
#define WASM_EQZ STEP("\x45", NONE, 0)
#define WASM_NE STEP("\x47", NONE, 0)
#define WASM_GT_U STEP("\x4b", NONE, 0)
#define WASM_ADD STEP("\x6a", NONE, 0)
#define WASM_SUB STEP("\x6b", NONE, 0)
#define WASM_MEMORY_COPY STEP("\xfc\x0a\x00\x00", NONE, 0)
#define WASM_MEMORY_FILL STEP("\xfc\x0b\x00", NONE, 0)

#define WASM_I32 "\x7f"
#define WASM_I64 "\x7e"
