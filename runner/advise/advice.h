// Which rows an ISA should gain for some programs, and what each that it has is worth to them.
#pragma once

#include "runner/advise/testbed.h"

typedef struct {
    Edit edit;
    const Row *row;
} Removal;

// Where a new row's opcodes come from.
typedef enum {
    ROOM_FREE,
    ROOM_MINED,   // mined rows give way
    ROOM_REMOVED, // the edit also removes rows of the description
    ROOM_NONE,    // too few of those can go, so the row has no figures
} Room;

typedef struct {
    Edit edit;
    unsigned opcodes;
    Room room;
} Addition;

typedef struct {
    Testbed testbed;
    unsigned free_opcodes, mined_opcodes;
    GPtrArray *additions; // of Addition, the best first. Each saves steps, unless it has no room
    GPtrArray *removals;  // of Removal, for each row of the description, the cheapest first
} Advice;

// The arguments are as for testbed_open(). Clear the advice whatever the result.
bool advice_make(Advice *advice, const Engine *engine, const GPtrArray *programs, GError **error);
void advice_clear(Advice *advice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Advice, advice_clear)

// To standard output.
void advice_print(const Advice *advice);
