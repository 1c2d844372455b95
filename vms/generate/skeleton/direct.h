// Direct dispatch: each handler is a function that ends by calling the next cell's. The latest
// results are its arguments, and so stay in host registers from one handler to the next.
#pragma once

#include "vms/generate/skeleton/cells.h"

// clang would rather compute a 32-bit result in 64 bits and then mask it, which costs moves and
// keeps operands out of instructions. An annotation hides the result from it, and makes no code.
#if __has_builtin(__builtin_annotation)
#undef VALUE_FROM_I32
#define VALUE_FROM_I32(result) ((Value)__builtin_annotation((uint32_t)(result), ""))
#endif

#include "vms/runtime/access.h"

// A register of the floats' queue has a whole value in its low 64 bits. As a vector it can be read
// and written as either type of float without a detour through an integer register.
typedef double Doubles __attribute__((vector_size(16)));
typedef float Singles __attribute__((vector_size(16)));

#define READ_F64(queued) VALUE_FROM_F64((queued)[0])
#define READ_F32(queued) VALUE_FROM_F32(((Singles)(queued))[0])
#define QUEUE_F64(value) __builtin_shufflevector((Doubles){VALUE_AS_F64(value)}, (Doubles){}, 0, -1)
#define QUEUE_F32(value)                                                                           \
    (Doubles)(Singles) {                                                                           \
        VALUE_AS_F32(value)                                                                        \
    }

#define QUEUES(INTEGER, FLOAT) INTEGER(i0) INTEGER(i1) FLOAT(f0) FLOAT(f1) FLOAT(f2)
#define INTEGER_PARAMETER(name) , Value name
#define FLOAT_PARAMETER(name) , Doubles name
#define ARGUMENT(name) , name

#define PARAMETERS                                                                                 \
    const uint8_t *pc, Value *fp, uint8_t *memory, Guest *guest, VmReturn *rp,                     \
        const uint8_t *loop QUEUES(INTEGER_PARAMETER, FLOAT_PARAMETER)
#define ARGUMENTS pc, fp, memory, guest, rp, loop QUEUES(ARGUMENT, ARGUMENT)

typedef __attribute__((preserve_none)) void Handler(PARAMETERS);
typedef Handler *__attribute__((aligned(4))) CellHandler;
typedef const uint8_t *__attribute__((aligned(4))) CellAddress;
typedef Value __attribute__((aligned(4))) CellValue;

#define HANDLER(name) static __attribute__((preserve_none)) void name(PARAMETERS)

// Operands, by their offset in the cell.
#define K(offset) (*(const uint32_t *)(pc + (offset)))
#define W(offset) (*(const CellValue *)(pc + (offset)))
#define S(offset) fp[K(offset)]
#define TARGET(offset) (*(const CellAddress *)(pc + (offset)))

#define GO(address)                                                                                \
    {                                                                                              \
        pc = (address);                                                                            \
        __attribute__((musttail)) return (*(const CellHandler *)pc)(ARGUMENTS);                    \
    }

#define NEXT(size) GO(pc + (size))

// Each load of `pc` waits for the one before, and all operands wait for `pc`. That would tie each
// round of a loop to the last. But a loop nearly always goes where it went last time, so `pc` comes
// from a register, and the load only confirms it. The empty statements hide from the compiler that
// the two are equal, and keep the test a branch.
#define REPEAT(offset)                                                                             \
    {                                                                                              \
        const uint8_t *guess = loop;                                                               \
        __asm__("" : "+r"(loop));                                                                  \
        if (GUEST_RARELY(guess != TARGET(offset))) {                                               \
            __asm__ volatile("");                                                                  \
            GO(loop = TARGET(offset))                                                              \
        }                                                                                          \
        GO(loop)                                                                                   \
    }

#define JUMP(offset) GO(TARGET(offset))

// As in handler.h, the empty statement keeps the branch a branch.
#define JUMP_IF(condition, offset)                                                                 \
    if (__builtin_expect(condition, 0)) {                                                          \
        __asm__ volatile("");                                                                      \
        JUMP(offset)                                                                               \
    }

#define REPEAT_IF(condition, offset)                                                               \
    if (__builtin_expect(condition, 1))                                                            \
    REPEAT(offset)

// The addresses of the cases follow the cell. If `pc` were loaded by the index, no later cell could
// read an operand until the index was known. So the first cases each have a handler of their own,
// which loads from a fixed place, and the processor runs ahead on its guess at that handler.
extern __attribute__((visibility("hidden"))) Handler *const case_handlers[CELL_CASES];

#define SWITCH(index, count, size)                                                                 \
    const uint32_t chosen = VALUE_AS_I32(index) < (count) ? VALUE_AS_I32(index) : (count);         \
    pc += (size);                                                                                  \
    if (GUEST_RARELY(chosen >= CELL_CASES))                                                        \
        GO(TARGET(chosen * sizeof(CellAddress)))                                                   \
    __attribute__((musttail)) return case_handlers[chosen](ARGUMENTS);

#define CASE_HANDLER(number)                                                                       \
    HANDLER(case##number) {                                                                        \
        GO(TARGET((number) * sizeof(CellAddress)))                                                 \
    }

#define ENTER(entry, frame, size)                                                                  \
    VM_PUSH_FRAME(pc + (size), fp + K(frame))                                                      \
    GO(entry)

#define CALL(target, frame, size) ENTER(TARGET(target), frame, size)

#define CALL_TABLE(index, signature, callees, frame, size)                                         \
    const Value callable = ORDERED(TABLE_FIND, index, signature, 0);                               \
    ENTER(((const CellAddress *)TARGET(callees))[callable], frame, size)

#define RETURN                                                                                     \
    fp = rp->fp;                                                                                   \
    GO(rp++->pc)

#define INTEGER_ZERO(name) Value name = 0;
#define FLOAT_ZERO(name) Doubles name = {0};

// In one chunk. A probe is a cell before each cell, so the handlers that it counts are the same.
#define VM_ENTRY(chunk_size, ...)                                                                  \
    static VmProbe *active_probe;                                                                  \
    HANDLER(halt) {}                                                                               \
    HANDLER(probe) {                                                                               \
        vm_probe_note(active_probe, pc);                                                           \
        NEXT(sizeof(CellHandler))                                                                  \
    }                                                                                              \
    VM_EXPORT const CellTable vm_handlers = {chunk_size, {__VA_ARGS__}, halt, probe};              \
    VM_EXPORT void vm_run(Guest *guest, const uint8_t *pc, VmProbe *vm_probe) {                    \
        Value *fp = (Value *)guest->stack;                                                         \
        QUEUES(INTEGER_ZERO, FLOAT_ZERO)                                                           \
        const uint8_t *loop = pc;                                                                  \
        uint8_t *memory = guest->memory;                                                           \
        VmReturn *rp = (VmReturn *)guest->stack_end;                                               \
        active_probe = vm_probe;                                                                   \
        (*(const CellHandler *)pc)(ARGUMENTS);                                                     \
    }
