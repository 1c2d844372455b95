// The set of handlers for direct dispatch, which is fixed before any program is seen.
#pragma once

#include "vms/direct/micro.h"

enum { PATTERN_LENGTH = 8, HANDLER_BUDGET = 20000 };

// The tokens that one handler runs, in order.
typedef struct {
    uint32_t length;
    Token tokens[PATTERN_LENGTH];
} Pattern;

// A shape is a pattern with variables for slots: WHERE_VARIABLE and up, in order of appearance. It
// stands for a handler for each way of putting the variables in host registers or in memory, so
// what is learnt from one program serves another whatever slots that one uses.
enum { WHERE_VARIABLE = WHERE_ANY + 1, SHAPE_VARIABLES = 6 };

typedef struct Handlers Handlers;

// The generic handlers, and those for one operation on its usual operands.
Handlers *handlers_new(void);
void handlers_free(Handlers *handlers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Handlers, handlers_free)

// Adds all the shape's handlers.
void handlers_add_shape(Handlers *handlers, const Pattern *shape);

uint32_t handlers_count(const Handlers *handlers);
Pattern handlers_pattern(const Handlers *handlers, uint32_t handler);

// Patterns are found token by token, from node 0. A step that leads nowhere gives 0.
#define HANDLER_NONE UINT32_MAX
uint32_t handlers_step(const Handlers *handlers, uint32_t node, Token token);
uint32_t handlers_at(const Handlers *handlers, uint32_t node);

// The token of the generic handler that can run this one.
Token token_generic(Token token);
