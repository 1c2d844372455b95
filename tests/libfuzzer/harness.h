// What the libFuzzer targets share. Each target aborts on a finding.
#pragma once

#include "vms/engine/engine.h"
#include "vms/interpreter/interpreter.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// One engine for each shipped ISA; the index wraps round. They are opened on first use.
const Engine *harness_engine(unsigned index);
unsigned harness_engine_count(void);

// The verified bytecode of a program, which must not be refused.
Bytecode *harness_compile(const Module *module, const Target *target, OptLevel level);

// Runs every instruction through the disassembler.
void harness_disassemble(const Bytecode *bytecode);

// The verifier's input: an engine's index, the number of functions and main's index as one byte
// each, each function's entry as two, and then the code.
enum { IMAGE_ENGINE, IMAGE_FUNCTIONS, IMAGE_MAIN, IMAGE_ENTRIES };
