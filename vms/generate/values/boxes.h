// What the value models that count references have in common. The model defines LOANS first.
#pragma once

#include "vms/generate/values/heap.h"

typedef Reference Slot;
#define VM_SLOT Slot

VALUE_INLINE Slot box_reference(Box *box) {
    return (Slot){(uintptr_t)box | (VM_PROBE ? (uintptr_t)box->age << REFERENCE_AGE_SHIFT : 0)};
}

VALUE_INLINE Box *box_of(Heap *heap, Slot slot) {
    Box *box = VM_PROBE ? REFERENCE_BOX(slot.word) : (Box *)(slot.word & ~(uintptr_t)LOANS);
    if (VM_PROBE && box->age != slot.word >> REFERENCE_AGE_SHIFT)
        TALLY(heap->ledger, stale_uses);
    return box;
}

VALUE_INLINE Value box_number(Heap *heap, Slot slot) {
    const Box *box = box_of(heap, slot);
    return TAG_TEST(*box, heap->ledger);
}

VALUE_INLINE Slot box_take(Heap *heap, Box *box) {
    TALLY(heap->ledger, references_taken);
    box->references++;
    return box_reference(box);
}

// The slot has a reference, and so is no loan.
VALUE_INLINE void box_drop(Heap *heap, Slot slot) {
    Box *box = VM_PROBE ? box_of(heap, slot) : (Box *)slot.word;
    TALLY(heap->ledger, references_dropped);
    if (--box->references == 0) {
        box->age += VM_PROBE;
        box->next_free = heap->free;
        heap->free = box;
    }
}

// The heap has a box for each slot that the guest's stack can hold, so it never runs out.
VALUE_INLINE Slot box_new(Heap *heap, Tag tag, Value bits) {
    Box *box = heap->free;
    if (__builtin_expect(!box, 0))
        box = heap->unused++;
    else
        heap->free = box->next_free;
    TALLY(heap->ledger, allocations);
    *box = (Box){1, tag, VM_PROBE ? box->age : 0, {bits}};
    return box_reference(box);
}

VALUE_INLINE Slot box_wrap(Heap *heap, Value value) {
    return value < SMALL_NUMBERS ? box_take(heap, &heap->boxes[value])
                                 : box_new(heap, TAG_NUMBER, value);
}

VALUE_INLINE Slot slot_exchange(Slot *slot, Slot replacement) {
    Slot former = *slot;
    *slot = replacement;
    return former;
}

#define EMPTY ((Slot){(uintptr_t)&heap->empty | LOANS})
#define NUMBER(slot) box_number(heap, slot)
#define WRAP(value) box_wrap(heap, value)

#define TAKE(slot) (slot)
#define COPY(slot) box_take(heap, box_of(heap, slot))
#define MOVE(slot) slot_exchange(&(slot), EMPTY)

// A coroutine has one box, which changes in place.
#define WRAP_POINT(point) box_new(heap, TAG_POINT, point)
#define POINT(slot) box_of(heap, slot)->bits

#define HANDLER_NUMBER() HEAP_ENTRY(HandlerNumber, numbers, pc, VM_UNIT)
#define NOTE(pc) HEAP_ENTRY(uint32_t, heap->notes, pc, VM_UNIT)
#define CONSTANTS() (heap->boxes + NOTE(pc))

// Frames are small, so the empty statement keeps the compiler from unrolling or vectorising a loop.
VALUE_INLINE Slot *slot_after(Slot *slot) {
    __asm__("" : "+r"(slot));
    return slot + 1;
}

#define EACH_SLOT(slot, from, to)                                                                  \
    for (Slot *slot = (from), *const slot##_end = (to); slot < slot##_end; slot = slot_after(slot))
#define RELEASE(slot) (CLEAR(slot), (void)((slot) = EMPTY))

// Each family empties a frame's slots once for each call, and drops what they hold as it returns.
// Nothing above a stack's top is known, so there the call empties them. A register machine's frames
// overlap, so there the return does, and a call finds them empty unless it is the deepest so far.
#if VM_STACK
#define FRAMES_END sp
#define OPEN_FRAME(entry)                                                                          \
    EACH_SLOT (slot, sp, fp + HEADER_SLOTS(entry)) {                                               \
        *slot = EMPTY;                                                                             \
    }
#define CLOSE_FRAME(entry)                                                                         \
    EACH_SLOT (slot, fp, sp) {                                                                     \
        CLEAR(*slot);                                                                              \
    }
#else
#define FRAMES_END heap->cleared
#define OPEN_FRAME(entry)                                                                          \
    for (Slot *const end = fp + HEADER_SLOTS(entry); GUEST_RARELY(heap->cleared <= end);)          \
        *heap->cleared++ = EMPTY;                                                                  \
    END_LOANS(fp + HEADER_PARAMETERS(entry), NOTE((entry) - VM_UNIT))
// The result goes to slot 0, even if the frame has no slots.
#define CLOSE_FRAME(entry)                                                                         \
    RELEASE(fp[0]);                                                                                \
    EACH_SLOT (slot, fp + 1, fp + HEADER_SLOTS(entry))                                             \
        RELEASE(*slot);                                                                            \
    END_LOANS(fp, 0)
#endif

#define NOTE_ROOTS(end)                                                                            \
    (VM_PROBE ? (void)(heap->ledger->roots_end = (end) - VM_TOS, heap->ledger->held = acc.word)    \
              : (void)0)

#define MODEL_NEEDS_REGISTERS 1
#define MODEL_NEEDS_ENTRY (!VM_STACK)
#define MODEL_STATE                                                                                \
    Heap *const heap = guest->heap;                                                                \
    const uintptr_t numbers = heap->handlers;
#define MODEL_PARAMETERS , Heap *heap, uintptr_t numbers
#define MODEL_ARGUMENTS , heap, numbers
