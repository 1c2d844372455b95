// Writes C that needs nothing of vmduel's: a VM by itself, or a whole program on one.
#pragma once

#include "vms/engine/engine.h"

// How the C of a whole program begins.
#define EMIT_FIRST_WORDS "// Written by vmduel emit"

// Fails with an ERROR_USAGE that gives the reason, if the engine cannot leave vmduel.
bool emit_check_engine(const Engine *engine, GError **error);

// The VM, the bytecode, the memory image, the runtime and a main. The engine has passed that check,
// and `memory_size` is what that main asks for. The caller frees the result.
char *emit_program(const Engine *engine, const Module *module, uint64_t memory_size,
                   GError **error);

// Only the VM of an engine that has an ISA.
char *emit_vm(const Engine *engine, GError **error);
