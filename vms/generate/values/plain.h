// The value model in which a slot is 64 bits and no more.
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
