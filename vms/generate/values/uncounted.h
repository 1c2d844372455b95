// What the value models that count no references have in common: most that a handler asks for is
// nothing to them.
#pragma once

#define COPY(slot) TAKE(slot)
#define OWN(slot) (slot)
#define DROP(slot) ((void)0)
#define CLEAR(slot) ((void)0)
#define OPEN_FRAME(entry) ((void)0)
#define CLOSE_FRAME(entry) ((void)0)
#define NOTE_ROOTS(end) ((void)0)
#define HANDLER_NUMBER() OPCODE()
#define MODEL_NEEDS_ENTRY 0
#define MODEL_STATE
#define MODEL_PARAMETERS
#define MODEL_ARGUMENTS
