// Direct dispatch: each handler is a function that ends by calling the next cell's. The hottest
// values are its arguments, and so stay in host registers from one handler to the next.
#pragma once

#include "vms/generate/skeleton/cells.h"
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

#define HANDLER(name) static __attribute__((preserve_none)) void name(PARAMETERS)

// Operands, by their offset in the cell.
#define K(offset) (*(const uint32_t *)(pc + (offset)))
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

// `fp` points at the slots that live in host registers. Memory is always up to date, so a call and
// a return only have to load them.
#define CALL(target, frame, size)                                                                  \
    VM_PUSH_FRAME(pc + (size), fp + (int32_t)K(frame))                                             \
    REGISTERS(REGISTER_RESTORE)                                                                    \
    GO(TARGET(target))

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
