// A guest whose memory and streams are a board's.
#pragma once

#include "vms/emit/parts/interface.h"
#include "vms/emit/parts/program.h"
#include "vms/runtime/guest_start.h"

#include <setjmp.h>
#include <string.h>

// The bytes of input, and of output, that are held between calls of the board.
#ifndef VM_BUFFER_SIZE
#define VM_BUFFER_SIZE 1024
#endif

static struct {
    Guest guest;
    const Program *program;
    const VmBoard *board;
    uint8_t input[VM_BUFFER_SIZE], output[VM_BUFFER_SIZE];
    bool has_input_ended;
    Trap trap;
    jmp_buf way_out;
} machine;

__attribute__((noreturn)) static void machine_trap(VALUE_UNUSED Guest *guest, Trap trap) {
    machine.trap = trap;
    longjmp(machine.way_out, 1);
}

static bool machine_write(int stream, const uint8_t *bytes, size_t size) {
    return size == 0 || !machine.board->write || machine.board->write(stream, bytes, size);
}

static bool machine_send_output(Guest *guest) {
    size_t size = guest->output - machine.output;
    guest->output = machine.output;
    return machine_write(VM_OUTPUT, machine.output, size);
}

static void machine_flush(Guest *guest) {
    if (!machine_send_output(guest))
        machine_trap(guest, TRAP_OUTPUT_FAILED);
}

static Value machine_refill(Guest *guest) {
    if (machine.has_input_ended)
        return GUEST_END_OF_INPUT;
    machine_flush(guest); // whoever feeds us may be waiting for an answer
    long count = machine.board->read(machine.input, sizeof machine.input);
    if (count < 0)
        machine_trap(guest, TRAP_INPUT_FAILED);
    guest->input = machine.input;
    guest->input_end = machine.input + count;
    machine.has_input_ended = count == 0;
    return count == 0 ? GUEST_END_OF_INPUT : *guest->input++;
}

static void machine_open_memory(Guest *guest, uint64_t size) {
    if (!machine.board->is_zeroed)
        memset(guest->memory + guest->memory_size, 0, size - guest->memory_size);
    guest->memory_size = size;
}

static Value machine_grow(Guest *guest, uint32_t pages) {
    uint64_t former = guest->memory_size / MEMORY_PAGE_SIZE;
    if (former + pages >
        guest_most_pages(&machine.program->environment, machine.board->memory_size))
        return UINT32_MAX;
    machine_open_memory(guest, (former + pages) * MEMORY_PAGE_SIZE);
    return former;
}

static void machine_load_memory(Guest *guest) {
    const Program *program = machine.program;
    uint64_t room = machine.board->memory_size, reach = (uint64_t)1 << 32;
    if (program->environment.is_paged)
        machine_open_memory(guest, (uint64_t)program->environment.initial_pages * MEMORY_PAGE_SIZE);
    else
        machine_open_memory(guest, room < reach ? room : reach);
    for (uint32_t i = 0; i < program->segment_count; i++) {
        const Segment *segment = &program->segments[i];
        memcpy(guest->memory + segment->address, segment->bytes, segment->size);
    }
}

// The board has room for the program. The guest's `host` is left to the caller.
static inline Guest *machine_start(const Program *program, const VmBoard *board) {
    uint8_t *stack = board->stack, *stack_end = stack + board->stack_size;
    machine.program = program;
    machine.board = board;
    machine.has_input_ended = !board->read;
    machine.trap = TRAP_NONE;
    machine.guest = (Guest){
        .output = machine.output,
        .output_end = machine.output + sizeof machine.output,
        .memory = board->memory,
        .stack = stack + -(uintptr_t)stack % sizeof(Value),
        .stack_end = stack_end - (uintptr_t)stack_end % sizeof(Value),
        .entries = program->entries,
        .refill = machine_refill,
        .flush = machine_flush,
        .grow = machine_grow,
        .trap = machine_trap,
    };
    machine_load_memory(&machine.guest);
    guest_start_globals(&machine.guest, &program->environment, program->globals);
    return &machine.guest;
}
