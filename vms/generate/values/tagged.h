// The value model of Lua and SQLite: a tag beside each value.
#pragma once

#include "vms/generate/values/tags.h"
#include "vms/generate/values/uncounted.h"

typedef struct {
    Value bits;
    uint64_t tag;
} Slot;
#define VM_SLOT Slot
#define MODEL_NEEDS_REGISTERS 1

#define EMPTY ((Slot){0, TAG_EMPTY})
#define NUMBER(slot) TAG_TEST(slot, guest->ledger)
#define WRAP(value) ((Slot){value, TAG_NUMBER})

// Word by word: one load of both would wait for the two stores that made them.
#define TAKE(slot) ((Slot){(slot).bits, (slot).tag})

#define WRAP_POINT(point) ((Slot){point, TAG_POINT})
#define POINT(slot) (slot).bits
