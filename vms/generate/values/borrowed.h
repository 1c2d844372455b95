// The value model of CPython 3.14: a slot may point at a box without a reference of its own. Its
// lowest bit says so, and is set in an empty slot too, so that one test serves for both.
#pragma once

#define LOANS REFERENCE_IS_LOAN
#include "vms/generate/values/boxes.h"

#define IS_LOAN(slot) ((slot).word & REFERENCE_IS_LOAN)
#define BORROW(slot) ((Slot){(slot).word | REFERENCE_IS_LOAN})
#define LEND(slot) slot_exchange(&(slot), BORROW(slot))

// The program keeps its constants.
#define CONSTANT(box) ((Slot){(uintptr_t)(box) + REFERENCE_IS_LOAN})

// A result may be an argument that the caller had only borrowed.
#define OWN(slot) (IS_LOAN(slot) ? COPY(slot) : (slot))

#define DROP(slot) (IS_LOAN(slot) ? (void)0 : box_drop(heap, slot))
#define CLEAR(slot) DROP(slot)

// A loan that has run out may linger in a dead register, where no other function must come upon it.
#define END_LOANS(from, end)                                                                       \
    if (GUEST_RARELY(end))                                                                         \
        EACH_SLOT (slot, from, fp + (end))                                                         \
            RELEASE(*slot);                                                                        \
    (VM_ACCUMULATOR ? RELEASE(acc) : (void)0)
