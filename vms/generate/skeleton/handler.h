// What generated handlers are written in. The generated file defines VM_UNIT (in bytes),
// VM_OPCODE_BITS, VM_POOL_ENTRY (in bytes, or 0), VM_FUNCTION_POOLS, VM_STACK, VM_ACCUMULATOR,
// VM_TOS and VM_PROBE first, and includes a value model. A dispatch style defines DISPATCH().
#pragma once

#define MEMORY_SIZE memory_size

#include "vms/generate/skeleton/abi.h"
#include "vms/runtime/access.h"

// The arguments are constants, so this is one load of the narrowest width, and at most a shift
// and a mask.
VALUE_INLINE Value vm_bits(const uint8_t *pc, unsigned offset, unsigned count, int is_signed) {
    const uint8_t *at = pc + offset / 8;
    unsigned top = offset % 8 + count;
    uint64_t word = top <= 8    ? *at
                    : top <= 16 ? UNALIGNED(uint16_t, const, at)
                    : top <= 32 ? UNALIGNED(uint32_t, const, at)
                                : UNALIGNED(uint64_t, const, at);
    uint32_t raised = (uint32_t)(word >> offset % 8) << (32 - count);
    return is_signed ? (uint32_t)((int32_t)raised >> (32 - count))
                     : word >> offset % 8 & (((Value)1 << count) - 1);
}

#define BITS(offset, count) vm_bits(pc, offset, count, 0)
#define SIGNED_BITS(offset, count) vm_bits(pc, offset, count, 1)
#define OPCODE() BITS(VM_UNIT * 8 - VM_OPCODE_BITS, VM_OPCODE_BITS)

// A stack machine has no accumulator, so under VM_TOS that register has the top slot in use, even
// if it is a local. The slot's own place, sp[-1], is then out of date.
#define TOS acc
#define SPILL() (VM_TOS ? (void)(sp[-1] = TAKE(TOS)) : (void)0)
#define FILL() (VM_TOS ? (void)(TOS = TAKE(sp[-1])) : (void)0)

#define POP()                                                                                      \
    __extension__({                                                                                \
        const Slot popped = VM_TOS ? TAKE(TOS) : TAKE(sp[-1]);                                     \
        const Value number = NUMBER(popped);                                                       \
        DROP(popped);                                                                              \
        sp--;                                                                                      \
        FILL();                                                                                    \
        NOTE_ROOTS(FRAMES_END);                                                                    \
        number;                                                                                    \
    })

VALUE_INLINE uint32_t vm_extend(uint32_t value, unsigned count, int is_signed) {
    unsigned spare = count < 32 ? 32 - count : 0;
    return is_signed ? (uint32_t)((int32_t)(value << spare) >> spare) : value;
}

// It moves the pc on by each byte after the first, so all else lies where it does in the row's
// shortest form.
VALUE_INLINE uint32_t vm_leb128(const uint8_t **pc, unsigned offset, int is_signed) {
    uint32_t byte = (*pc)[offset / 8], value = byte;
    if (__builtin_expect(byte < 0x80, 1))
        return vm_extend(value, 7, is_signed);
    unsigned count = 7;
    for (value &= 0x7f; byte >= 0x80; count += 7) {
        byte = (++*pc)[offset / 8];
        value |= (byte & 0x7f) << count;
    }
    return vm_extend(value, count, is_signed);
}

#define LEB128(offset) vm_leb128(&pc, offset, 0)
#define SIGNED_LEB128(offset) vm_leb128(&pc, offset, 1)

// Passes a run of prefixes, each of which has `count` of the next operand's high bits.
#define TAKE_HIGH_BITS(opcode, count)                                                              \
    __attribute__((unused)) uint32_t high = 0, high_count = 0;                                     \
    do {                                                                                           \
        high = high << (count) | BITS(0, count);                                                   \
        high_count += (count);                                                                     \
        pc += VM_UNIT;                                                                             \
    } while (OPCODE() == (opcode));
#define EXTENDED_BITS(offset, count) (high << (count) | BITS(offset, count))
#define SIGNED_EXTENDED_BITS(offset, count)                                                        \
    vm_extend(EXTENDED_BITS(offset, count), high_count + (count), 1)

#if VM_PROBE
#define PROBE() (NOTE_ROOTS(FRAMES_END), vm_probe_note(probe, pc))
#else
#define PROBE() ((void)0)
#endif

// `units` is the instruction's length, and a distance counts from its end.
#define AFTER(units, distance) (pc + ((intptr_t)(distance) + (units)) * VM_UNIT)

#define GO(address)                                                                                \
    {                                                                                              \
        pc = (address);                                                                            \
        DISPATCH();                                                                                \
    }

#define NEXT(units) GO(AFTER(units, 0))
#define JUMP(units, distance) GO(AFTER(units, distance))

// The empty statement keeps the compiler from making this a conditional move, which would hand the
// guest's branch to the indirect predictor and make the next fetch wait for the comparison.
#define BRANCH(units, condition, distance)                                                         \
    if (condition) {                                                                               \
        __asm__ volatile("");                                                                      \
        JUMP(units, distance)                                                                      \
    }                                                                                              \
    NEXT(units)

// The table follows the instruction: a count, that many distances, and one for any other index.
#define SWITCH(units, index)                                                                       \
    const uint8_t *cases = AFTER(units, 0);                                                        \
    const uint32_t count = UNALIGNED(uint32_t, const, cases), wanted = VALUE_AS_I32(index);        \
    JUMP(units,                                                                                    \
         UNALIGNED(int32_t, const, cases + 4 + 4 * (uintptr_t)(wanted < count ? wanted : count)))

// A function's header lies just before its entry: its slots, then its parameters.
#define HEADER_SLOTS(entry) UNALIGNED(uint16_t, const, (entry) - 4)
#define HEADER_PARAMETERS(entry) ((entry)[-2])

// A pool lies before its owner's header, with its first entry last. One more record among the
// returns remembers the owner: for each call, or else once for main, under all the others.
#define VM_KEEPS_ENTRY (VM_FUNCTION_POOLS || MODEL_NEEDS_ENTRY)
#define VM_PROGRAM_POOL (VM_POOL_ENTRY && !VM_FUNCTION_POOLS)
#define POOL_OWNER (VM_FUNCTION_POOLS ? rp : (VmReturn *)guest->stack_end - 1)->pc
#define POOL(type, entries, index)                                                                 \
    UNALIGNED(type, const, POOL_OWNER - 4 - ((uintptr_t)(index) + (entries)) * VM_POOL_ENTRY)

#define START_FUNCTION(entry)                                                                      \
    if (VM_KEEPS_ENTRY)                                                                            \
        (--rp)->pc = (entry);                                                                      \
    OPEN_FRAME(entry);                                                                             \
    if (VM_STACK)                                                                                  \
        sp = fp + HEADER_SLOTS(entry);                                                             \
    FILL();

#define ENTER(units, entry, frame)                                                                 \
    SPILL();                                                                                       \
    NOTE_ROOTS(FRAMES_END);                                                                        \
    VM_PUSH_FRAME(AFTER(units, 0), frame)                                                          \
    START_FUNCTION(entry)                                                                          \
    GO(entry)

#define CALL(units, distance, base) ENTER(units, AFTER(units, distance), fp + (base))
#define STACK_ENTER(units, entry) ENTER(units, entry, sp - HEADER_PARAMETERS(entry))
#define STACK_CALL(units, distance) STACK_ENTER(units, AFTER(units, distance))

#define POOL_CALL(units, distance, base)                                                           \
    const uint8_t *callee = POOL_OWNER + (intptr_t)(distance) * VM_UNIT;                           \
    ENTER(units, callee, fp + (base))
#define STACK_POOL_CALL(units, distance)                                                           \
    const uint8_t *callee = POOL_OWNER + (intptr_t)(distance) * VM_UNIT;                           \
    STACK_ENTER(units, callee)

#define TABLE_CALL(units, callable, base)                                                          \
    const uint8_t *callee = guest->entries[callable];                                              \
    ENTER(units, callee, fp + (base))
#define STACK_TABLE_CALL(units, callable)                                                          \
    const uint8_t *callee = guest->entries[callable];                                              \
    STACK_ENTER(units, callee)

// The record below main's frame has no address.
#define GO_BACK(results)                                                                           \
    if (VM_STACK)                                                                                  \
        sp = fp + (results);                                                                       \
    if (!(results))                                                                                \
        FILL();                                                                                    \
    NOTE_ROOTS(fp + (results));                                                                    \
    rp += VM_KEEPS_ENTRY;                                                                          \
    fp = rp->fp;                                                                                   \
    if (GUEST_RARELY(!rp->pc))                                                                     \
        return;                                                                                    \
    GO(rp++->pc)

#define LEAVE()                                                                                    \
    CLOSE_FRAME(rp->pc);                                                                           \
    GO_BACK(0)

#define RETURN(slot)                                                                               \
    const Slot result = OWN(slot);                                                                 \
    CLOSE_FRAME(rp->pc);                                                                           \
    *(VM_TOS ? &TOS : fp) = result;                                                                \
    GO_BACK(1)

#define MARK(units, distance, slot)                                                                \
    CLEAR(fp[slot]);                                                                               \
    fp[slot] = WRAP_POINT(VM_POINT(AFTER(units, distance)));                                       \
    NEXT(units)

#define SWAP(units, slot)                                                                          \
    uint32_t resume = POINT(fp[slot]);                                                             \
    POINT(fp[slot]) = VM_POINT(AFTER(units, 0));                                                   \
    VM_RESUME(resume)

// The machine's state as main starts. What an ISA does not use, the compiler drops. Under VM_TOS
// one slot lies below main's, so that there always is a top.
#define VM_STATE                                                                                   \
    MODEL_STATE                                                                                    \
    const uint8_t *pc = entry;                                                                     \
    Slot *fp = (Slot *)guest->stack + VM_TOS, *sp = fp, acc = EMPTY;                               \
    VmReturn *rp = (VmReturn *)guest->stack_end - 1;                                               \
    uint8_t *const memory = guest->memory;                                                         \
    uint64_t memory_size = guest->memory_size;                                                     \
    SPILL();                                                                                       \
    if (VM_PROGRAM_POOL)                                                                           \
        (rp--)->pc = entry;                                                                        \
    *rp = (VmReturn){0, fp};                                                                       \
    START_FUNCTION(entry)
