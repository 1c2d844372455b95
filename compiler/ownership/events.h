// A function's code as one list of all that happens to the values in its slots.
#pragma once

#include "compiler/bytecode/bytecode.h"
#include "compiler/ownership/plan.h"
#include "support/limits.h"

// The accumulator and a plan's temporaries are numbered on from a frame's slots.
enum {
    EVENT_ACCUMULATOR = LIMIT_FRAME_SLOTS + 1,
    EVENT_TEMPORARIES,
    EVENT_SLOTS = EVENT_TEMPORARIES + PLAN_TEMPORARIES,
};

typedef enum {
    // These need the slot's value.
    EVENT_READ,
    EVENT_SHARE, // with `other`, as the action says
    EVENT_TAKE,  // by `other`
    EVENT_DROP,
    EVENT_RETURN,
    // These end it.
    EVENT_CLEAR,
    EVENT_PUT, // it gets the value of `other`
    // A callee may drop the values of the slots from this one up to `other`, or leave them.
    EVENT_CALL,
} EventKind;

typedef struct {
    const PlanAction *action;
    uint32_t instruction; // counted from the function's first
    uint32_t slot, other;
    uint8_t kind;
    bool is_live_out; // code after this block may need what is then in the slot; see last_uses.h
} Event;

// Replaces what `events` holds. `plans` are those of the ISA's rows.
void events_list(GArray *events, const Bytecode *bytecode, const BytecodeFunction *function,
                 const Plan *plans);
