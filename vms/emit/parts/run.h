// Runs a guest to its end, and says how it ended.
#pragma once

#include "vms/emit/parts/machine.h"
#include "vms/generate/skeleton/abi.h"
#include "vms/runtime/trap_name.h"

enum { STATUS_FAILED = 1, STATUS_USAGE, STATUS_TRAPPED };

// NULL if the board has room enough.
static inline const char *find_lack(const VmBoard *board) {
    if (!board->stack || board->stack_size < vm_least_stack)
        return "the stack is too small for the program's largest frame";
    if (!board->memory || board->memory_size < vm_least_memory)
        return "the memory is too small for the program's data";
    return NULL;
}

VALUE_UNUSED static VmOutcome run_guest(VmEntry *vm) {
    if (!setjmp(machine.way_out))
        vm(&machine.guest, machine.program->start, NULL);
    Trap trap = machine_send_output(&machine.guest) ? machine.trap : TRAP_OUTPUT_FAILED;
    if (trap == TRAP_NONE || trap == TRAP_EXIT)
        return (VmOutcome){VM_EXITED, 0, NULL};
    if (trap == TRAP_OUTPUT_FAILED || trap == TRAP_INPUT_FAILED)
        return (VmOutcome){VM_FAILED, STATUS_FAILED, trap_name(trap)};
    return (VmOutcome){VM_TRAPPED, STATUS_TRAPPED, trap_name(trap)};
}
