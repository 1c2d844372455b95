// Dispatch by tail call: each handler is a function, and the machine's state is its arguments.
#pragma once

#include "vms/generate/skeleton/handler.h"

#define VM_CONVENTION __attribute__((preserve_none))
#define VM_PARAMETERS                                                                              \
    const uint8_t *pc, Value *fp, Value *sp, Value acc, VmReturn *rp, Guest *guest,                \
        uint8_t *memory, uint64_t memory_size, const struct Handler *table
#define VM_ARGUMENTS pc, fp, sp, acc, rp, guest, memory, memory_size, table

typedef struct Handler {
    VM_CONVENTION void (*run)(VM_PARAMETERS);
} Handler;

#define DISPATCH() __attribute__((musttail)) return table[OPCODE()].run(VM_ARGUMENTS)
#define HANDLER(name, first, last) static VM_CONVENTION void name(VM_PARAMETERS)
#define HANDLER_DECLARATION(name, first, last) HANDLER(name, first, last);
#define HANDLER_ADDRESS(name, first, last) [first... last] = {name},

#define VM_BEGIN                                                                                   \
    ROWS(HANDLER_DECLARATION)                                                                      \
    VM_EXPORT void vm_run(Guest *guest, const uint8_t *entry, VmProbe *probe) {                    \
        static const Handler table[] = {ROWS(HANDLER_ADDRESS)};                                    \
        VM_STATE                                                                                   \
        table[OPCODE()].run(VM_ARGUMENTS);                                                         \
    }

#define VM_END
