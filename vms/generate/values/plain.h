// The value model in which a slot is 64 bits and no more. Every model defines these:
//
//     NUMBER(slot)  the bits to compute with      WRAP(value)  a new slot for a result
//     TAKE(slot)    that of a place that ends     COPY(slot)   that of a place that stays
//     DROP(slot)    ends a value                  CLEAR(slot)  the same, if the slot has one
//     OWN(slot)     makes it fit to return        EMPTY        a slot that holds nothing
#pragma once

#include "compiler/ops/value.h"
#include "vms/generate/values/uncounted.h"

typedef Value Slot;

#define MODEL_NEEDS_REGISTERS 0

#define EMPTY 0
#define NUMBER(slot) (slot)
#define WRAP(value) (value)
#define TAKE(slot) (slot)

// A coroutine's resume point.
#define WRAP_POINT(point) (point)
#define POINT(slot) (slot)
