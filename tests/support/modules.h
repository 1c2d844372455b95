// Makes modules from text, and runs them on the reference engine. A suite that uses these needs
// cli_clean_up.
#pragma once

#include "compiler/wasm/wasm.h"
#include "tests/support/cli.h"
#include "tests/support/must.h"

// `fields` are those of a module in the text format. They need not be valid.
GBytes *module_bytes(const char *fields);
Module *module_of(const char *fields);

// A module whose `_start` has this many locals of i32 and then this code, but for its last `end`.
// It has a page of memory.
GBytes *module_around(uint32_t local_count, const GByteArray *code);
void put_number(GByteArray *bytes, uint64_t number); // as LEB128
#define PUT(bytes, text) g_byte_array_append(bytes, (const uint8_t *)(text), sizeof(text) - 1)

#define BYTES(text) g_bytes_new_static(text, sizeof(text) - 1)
#define HEADER "\0asm\1\0\0\0"

// Fails the test unless the module, which it frees, is refused with a message that has `cause`.
void expect_refusal(GBytes *bytes, const char *cause);

// Its verified IR, as it is built.
IrProgram *module_ir(const Module *module);

typedef struct {
    Trap trap;
    Value first; // the first eight bytes of memory
} Ending;

Ending module_run(const Module *module);
