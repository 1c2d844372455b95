// Asks a workload's Lua script one question, in a process of its own.
//
// Each question runs the script afresh, so no answer depends on an earlier one, and a script that
// never ends can be stopped wherever it is.
#pragma once

#include "runner/workload/workload.h"

#include <lua.h>

typedef struct {
    const char *topic;     // one of the `answers` in host.lua
    const char *case_name; // or NULL
    GBytes *input;         // or NULL
} Question;

// Gives the answer: a string's bytes, or a table as JSON.
GBytes *script_ask(const Workload *workload, const Question *question, GError **error);

// The rest runs in that process.

#define INTERPRETER_TIMED_OUT "the script timed out after %g s"

typedef struct {
    const char *bytes;
    size_t size;
    int failed, error_code; // if it failed, the bytes are the error's message
} Answer;

// A script that runs out of time where Lua cannot be stopped, as within one pattern match, ends
// the process with SIGPROF.
bool interpreter_answer(const Workload *workload, const Question *question, Answer *answer,
                        GError **error);

#define HEAP_LIMIT_GIB 1

// A lua_Alloc, for the process's one interpreter.
void *heap_allocate(void *context, void *block, size_t old_size, size_t size);

// How many tables, closures and coroutines were made up to the one at `index`; 0 for other values.
uint64_t heap_birth(lua_State *state, int index);

// Lua cuts long file names short in its messages, so a chunk is named by this mark and its index
// in the script's sources.
#define NATIVES_CHUNK_MARK "#"

// Pushes the table that host.lua describes as `Natives`.
void natives_push(lua_State *state, const Workload *workload);
