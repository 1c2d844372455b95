// Runs a program in VMC, which needs no host but its streams.
#pragma once

#include "vms/emit/parts/run.h"

static inline VmOutcome run_program(VmEntry *vm, const Program *program, const VmBoard *board) {
    if (board->arguments && board->arguments[0])
        return (VmOutcome){VM_FAILED, STATUS_USAGE, "a program in VMC takes no arguments"};
    if (find_lack(board))
        return (VmOutcome){VM_FAILED, STATUS_FAILED, find_lack(board)};
    machine_start(program, board);
    return run_guest(vm);
}
