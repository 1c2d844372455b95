// The value models: what a slot holds. Each is a header in values/, which handlers are written in.
#pragma once

#include "compiler/ownership/sharing.h"

#include <stdbool.h>

typedef enum { VALUES_PLAIN, VALUES_TAGGED, VALUES_COUNTED, VALUES_BORROWED, VALUES_COUNT } Values;

typedef struct {
    const char *name, *option;
    OwnershipRules rules; // a model that has any keeps its values in boxes
} ValueModel;

extern const ValueModel value_models[VALUES_COUNT];

typedef struct {
    Values values;
    bool tos; // the top of the operand stack is in a host register
} SlotOptions;

// Whether every slot is just its bits, in memory.
static inline bool slots_are_bare(SlotOptions slots) {
    return slots.values == VALUES_PLAIN && !slots.tos;
}

static inline OwnershipRules slots_rules(SlotOptions slots) {
    return value_models[slots.values].rules;
}
