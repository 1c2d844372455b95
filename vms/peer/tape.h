// What a program asked of its host in one execution, and what it got. A measured execution is
// repeatable, so a peer that plays the tape back has our WASI without a second copy of it.
#pragma once

#include "vms/runtime/sandbox.h"

// A call is a TapeCall, and then its `changes`: each a TapeChange, and then its bytes.
typedef struct {
    uint32_t import, result;
    uint32_t is_output; // its second and third arguments are a list of buffers of the output
    uint32_t changes;
} TapeCall;

typedef struct {
    uint32_t address, size;
} TapeChange;

typedef struct {
    GByteArray *calls;
    uint64_t memory_size, output_size; // at the end of the execution
} Tape;

// Both append to the tape. A change belongs to the call that starts at the offset `call`.
size_t tape_add_call(Tape *tape, TapeCall call);
void tape_add_change(Tape *tape, size_t call, uint32_t address, const void *bytes, uint32_t size);

// Fills `tape`, which starts with no calls, from an execution in a sandbox that has been reset.
// `execute` does that, and gives false with an error if it does not end well.
bool tape_record(Tape *tape, Sandbox *sandbox, bool (*execute)(void *context, GError **error),
                 void *context, GError **error);

static inline void tape_clear(Tape *tape) {
    g_byte_array_unref(tape->calls);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tape, tape_clear)

enum { TAPE_LIMIT = 1 << 29 };
