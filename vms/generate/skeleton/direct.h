// Direct dispatch: each handler is a function that ends by calling the next cell's. The hottest
// values are its arguments, and so stay in host registers from one handler to the next.
#pragma once

#include "vms/generate/skeleton/cells.h"

// clang would rather compute a 32-bit result in 64 bits and then mask it, which costs moves and
// keeps operands out of instructions. An annotation hides the result from it, and makes no code.
#if __has_builtin(__builtin_annotation)
#undef VALUE_FROM_I32
#define VALUE_FROM_I32(result) ((Value)__builtin_annotation((uint32_t)(result), ""))
#endif

#include "vms/runtime/access.h"

#define REGISTERS(X) X(0) X(1) X(2) X(3)

#define REGISTER_PARAMETER(i) , Value r##i
#define REGISTER_ARGUMENT(i) , r##i
#define REGISTER_RESTORE(i) r##i = *(volatile Value *)&fp[i];

#define PARAMETERS                                                                                 \
    const uint8_t *pc, Value *fp, uint8_t *memory, Guest *guest,                                   \
        Value last REGISTERS(REGISTER_PARAMETER), Value spare, VmReturn *rp
#define ARGUMENTS pc, fp, memory, guest, last REGISTERS(REGISTER_ARGUMENT), spare, rp

typedef __attribute__((preserve_none)) void Handler(PARAMETERS);
typedef Handler *__attribute__((aligned(4))) CellHandler;
typedef const uint8_t *__attribute__((aligned(4))) CellAddress;
typedef Value __attribute__((aligned(4))) CellValue;

#define HANDLER(name) static __attribute__((preserve_none)) void name(PARAMETERS)

// Operands, by their offset in the cell.
#define K(offset) (*(const uint32_t *)(pc + (offset)))
#define W(offset) (*(const CellValue *)(pc + (offset)))
#define M(offset) fp[(int32_t)K(offset)]
#define R(i) fp[i] = r##i
#define TARGET(offset) (*(const CellAddress *)(pc + (offset)))

#define GO(address)                                                                                \
    {                                                                                              \
        pc = (address);                                                                            \
        __attribute__((musttail)) return (*(const CellHandler *)pc)(ARGUMENTS);                    \
    }

#define NEXT(size) GO(pc + (size))

// As in handler.h, the empty statement keeps the branch a branch.
#define BRANCH(is_likely, condition, offset)                                                       \
    if (__builtin_expect(condition, is_likely)) {                                                  \
        __asm__ volatile("");                                                                      \
        GO(TARGET(offset))                                                                         \
    }

// The addresses of the cases follow the cell.
#define SWITCH(index, count, size)                                                                 \
    const uint32_t chosen = VALUE_AS_I32(index) < (count) ? VALUE_AS_I32(index) : (count);         \
    GO(TARGET((size) + chosen * sizeof(CellAddress)))

// `fp` points at the slots that live in host registers. Memory is always up to date, so a call and
// a return only have to load them.
#define ENTER(entry, distance, size)                                                               \
    VM_PUSH_FRAME(pc + (size), fp + (int32_t)(distance))                                           \
    REGISTERS(REGISTER_RESTORE)                                                                    \
    GO(entry)

#define CALL(target, frame, size) ENTER(TARGET(target), K(frame), size)

// Only the callee knows where its window lies, so `frame` leads to its first slot.
#define CALL_TABLE(index, signature, callees, frame, size)                                         \
    const CellCallee *callee =                                                                     \
        (const CellCallee *)TARGET(callees) + ORDERED(TABLE_FIND, index, signature, 0);            \
    ENTER(callee->entry, K(frame) + callee->window, size)

#define RETURN                                                                                     \
    fp = rp->fp;                                                                                   \
    REGISTERS(REGISTER_RESTORE)                                                                    \
    GO(rp++->pc)

#define REGISTER_ZERO(i) Value r##i = 0;

// In one chunk. A probe is a cell before each cell, so the handlers that it counts are the same.
#define VM_ENTRY(...)                                                                              \
    static VmProbe *active_probe;                                                                  \
    HANDLER(halt) {}                                                                               \
    HANDLER(probe) {                                                                               \
        vm_probe_note(active_probe, pc);                                                           \
        NEXT(sizeof(CellHandler))                                                                  \
    }                                                                                              \
    VM_EXPORT const CellTable vm_handlers = {{__VA_ARGS__}, halt, probe};                          \
    VM_EXPORT void vm_run(Guest *guest, const uint8_t *pc, VmProbe *vm_probe) {                    \
        Value *fp = (Value *)guest->stack, last = 0, spare = 0;                                    \
        REGISTERS(REGISTER_ZERO)                                                                   \
        uint8_t *memory = guest->memory;                                                           \
        VmReturn *rp = (VmReturn *)guest->stack_end;                                               \
        active_probe = vm_probe;                                                                   \
        (*(const CellHandler *)pc)(ARGUMENTS);                                                     \
    }
