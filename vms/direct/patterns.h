// The set of handlers for direct dispatch, which is fixed before any program is seen.
//
// A slot that lives in a host register is written to memory as well. So a handler must know the
// registers that it writes, but can read any other slot from memory. That is what keeps the set
// small: most patterns need only a handful of handlers to serve any program.
#pragma once

#include "vms/direct/generic.h"

// Every ISA has this many handlers of shapes, beside the generic ones that its operations need.
enum { PATTERN_LENGTH = 7, SHAPE_HANDLERS = 17721 };

// In eighths of a dispatch: running a cell, and reading from memory what is in a register too.
enum { COST_CELL = 8, COST_DETOUR = 2 };

// The forms that one handler runs, in order.
typedef struct {
    uint8_t length;
    Form forms[PATTERN_LENGTH];
} Pattern;

// Sends to memory the reads of each register that the pattern does not write. Gives their number.
unsigned pattern_loosen(Pattern *pattern);

// A shape is a pattern with variables for slots: WHERE_VARIABLE and up, in order of appearance. It
// stands for a handler for each way of putting the variables in host registers or in memory, so
// what is learnt from one program serves another whatever slots that one uses.
enum { SHAPE_VARIABLES = 6 };

// How many handlers a shape stands for.
uint32_t shape_cost(unsigned variables);

typedef struct Handlers Handlers;

// It has the generic handlers, which run any single micro of these operations once that is
// loosened. Then it has those of the first shapes, until they number SHAPE_HANDLERS.
Handlers *handlers_new(const Repertoire *repertoire, const Pattern *shapes, size_t shape_count);
void handlers_free(Handlers *handlers);

uint32_t handlers_count(const Handlers *handlers);
const Pattern *handlers_pattern(const Handlers *handlers, uint32_t handler);

// Patterns that differ only in their registers share a node. Nodes are found form by form from
// node 0, and a step that leads nowhere gives 0.
uint32_t handlers_step(const Handlers *handlers, uint32_t node, Form form);

// The handler for a pattern whose node this is.
#define HANDLER_NONE UINT32_MAX
uint32_t handlers_find(const Handlers *handlers, uint32_t node, const Pattern *pattern);
uint32_t handlers_find_single(const Handlers *handlers, Form form);

// Their C in CELL_CHUNKS files: one of them, for the caller to free. They compile apart, or as one
// if joined.
char *handlers_source(const Handlers *handlers, unsigned chunk, bool guard);
