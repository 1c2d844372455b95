// Dispatch by tail call: each handler is a function, and the machine's state is its arguments.
#pragma once

#include "vms/generate/skeleton/handler.h"

// vmduel's own VMs always have both attributes. An emitted one may have to do without.
#if __has_attribute(preserve_none) && (defined(__x86_64__) || defined(__aarch64__))
#define VM_CONVENTION __attribute__((preserve_none))
#else
#define VM_CONVENTION
#endif

#if defined(__arm__) && defined(__clang__) && __clang_major__ < 20
#error "this clang cannot make these tail calls on 32-bit Arm; use gcc, or goto dispatch"
#elif __has_attribute(musttail)
#define VM_TAIL_CALL __attribute__((musttail)) return
#elif defined(__OPTIMIZE__) && !defined(__clang__)
#pragma GCC optimize("O2", "optimize-sibling-calls", "fp-contract=off")
#define VM_TAIL_CALL return
#else
#error "tail dispatch needs the musttail attribute, or else gcc with -O2"
#endif

// An argument takes a host register even if no handler uses it. A value model that has none to
// spare leaves out what the machine lacks; code that never runs then names these variables.
#if VM_STACK || !MODEL_NEEDS_REGISTERS
#define WITH_SP(text) text,
#else
#define WITH_SP(text)
VALUE_UNUSED static Slot *sp;
#endif
#if VM_ACCUMULATOR || VM_TOS || !MODEL_NEEDS_REGISTERS
#define WITH_ACC(text) text,
#else
#define WITH_ACC(text)
VALUE_UNUSED static Slot acc;
#endif

#define VM_PARAMETERS                                                                              \
    const uint8_t *pc, Slot *fp, WITH_SP(Slot *sp) WITH_ACC(Slot acc) VmReturn *rp, Guest *guest,  \
        uint8_t *memory, uint64_t memory_size, const struct Handler *table MODEL_PARAMETERS
#define VM_ARGUMENTS                                                                               \
    pc, fp, WITH_SP(sp) WITH_ACC(acc) rp, guest, memory, memory_size, table MODEL_ARGUMENTS

typedef struct Handler {
    VM_CONVENTION void (*run)(VM_PARAMETERS);
} Handler;

#define DISPATCH() VM_TAIL_CALL table[HANDLER_NUMBER()].run(VM_ARGUMENTS)
#define HANDLER(name, first, last) static VM_CONVENTION void name(VM_PARAMETERS)
#define HANDLER_DECLARATION(name, first, last) HANDLER(name, first, last);
#define HANDLER_ADDRESS(name, first, last) [first... last] = {name},

#define VM_BEGIN                                                                                   \
    ROWS(HANDLER_DECLARATION)                                                                      \
    VM_EXPORT void vm_run(Guest *guest, const uint8_t *entry, VmProbe *probe) {                    \
        static const Handler table[] = {ROWS(HANDLER_ADDRESS)};                                    \
        VM_STATE                                                                                   \
        table[HANDLER_NUMBER()].run(VM_ARGUMENTS);                                                 \
    }

#define VM_END
