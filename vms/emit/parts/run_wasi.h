// Runs a program in C or WebAssembly, with WASI on the board's streams and clocks.
#pragma once

#include "vms/emit/parts/run.h"
#include "vms/runtime/host_calls.h"

#include <float.h>

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__
#error "WebAssembly's floats are exact, so compile without -ffast-math and -ffinite-math-only"
#elif FLT_EVAL_METHOD == 2 || FLT_EVAL_METHOD < 0
#error "this target rounds doubles twice; on 32-bit x86, compile with -msse2 -mfpmath=sse"
#endif
_Static_assert(DBL_MANT_DIG == 53, "a double has 64 bits");

#ifndef VM_IMPORT_COUNT
#define VM_IMPORT_COUNT 0
#endif

static Host board_host;

static uint64_t board_resolution(VALUE_UNUSED unsigned clock) {
    return SECOND_NS / 1000000;
}

static void board_watch_clock(uint64_t nanoseconds) {
    uint64_t start = machine.board->now(VM_STEADY_CLOCK);
    while (machine.board->now(VM_STEADY_CLOCK) - start < nanoseconds)
        continue;
}

static bool board_write_error(Guest *guest, const uint8_t *bytes, size_t size) {
    machine_flush(guest);
    return machine_write(VM_ERRORS, bytes, size);
}

// The program's C library has done the buffering, so what it writes is passed on at once.
static Value board_call_host(Guest *guest, uint32_t call) {
    Value result = host_answer(&board_host, guest, call);
    machine_flush(guest);
    return result;
}

static inline VmOutcome run_program(VmEntry *vm, const Program *program, const VmBoard *board) {
    static const WasiFunction *functions[VM_IMPORT_COUNT + 1];
    if (find_lack(board))
        return (VmOutcome){VM_FAILED, STATUS_FAILED, find_lack(board)};
    machine_start(program, board)->host = board_call_host;
    host_link(&board_host, &program->environment, functions);
    wasi_reset(&board_host.wasi, program->name, board->arguments,
               (WasiSystem){board->now, board_resolution, board->sleep ?: board_watch_clock,
                            board->random, board_write_error});

    VmOutcome outcome = run_guest(vm);
    if (outcome.ending == VM_EXITED)
        outcome.status = (uint8_t)board_host.wasi.exit_status;
    if (outcome.ending == VM_TRAPPED && machine.trap == TRAP_IMPORT && board_host.missing)
        outcome.message = program->missing[board_host.missing - program->environment.imports];
    return outcome;
}
