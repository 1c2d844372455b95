// Lua's memory: bounded, and with a number for each object that is the same in every process.
#pragma once

#include <lua.h>
#include <stdint.h>

#define HEAP_LIMIT_GIB 1

// A lua_Alloc, for the process's one interpreter.
void *heap_allocate(void *context, void *block, size_t old_size, size_t size);

// How many tables, closures and coroutines were made up to the one at `index`; 0 for other values.
uint64_t heap_birth(lua_State *state, int index);
