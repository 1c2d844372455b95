// The value model of CPython 3.12 and PHP: a slot that is not empty has a reference to a box.
#pragma once

#define LOANS 0
#include "vms/generate/values/boxes.h"

#define CONSTANT(box) box_take(heap, box)
#define OWN(slot) (slot)
#define DROP(slot) box_drop(heap, slot)
#define CLEAR(slot) ((slot).word != EMPTY.word ? DROP(slot) : (void)0)
#define END_LOANS(from, end) ((void)0)
