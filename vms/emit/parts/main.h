// A main that does as `vmduel run` does, with nothing but ISO C's library.
#pragma once

#include "vms/emit/parts/interface.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// An emitted file has defined these for its program.
#ifndef VM_MEMORY_GROWS
#define VM_MEMORY_GROWS 0
#define VM_MEMORY_SIZE 0
#define VM_STACK_SIZE 0
#endif

static int stdio_error;
static FILE *stdio_noise;

// ISO C cannot ask how much input is ready, so this stops at the end of a line.
static long stdio_read(uint8_t *bytes, size_t most) {
    size_t count = 0;
    for (int byte = 0; count < most && byte != '\n' && (byte = getchar()) != EOF;)
        bytes[count++] = (uint8_t)byte;
    if (count > 0 || !ferror(stdin))
        return (long)count;
    stdio_error = errno;
    return -1;
}

static bool stdio_write(int stream, const uint8_t *bytes, size_t size) {
    FILE *file = stream == VM_OUTPUT ? stdout : stderr;
    if (fwrite(bytes, 1, size, file) == size && fflush(file) == 0)
        return true;
    stdio_error = errno;
    return false;
}

static uint64_t stdio_wall_time(void) {
#ifdef TIME_UTC
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    return (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
#else
    return (uint64_t)time(NULL) * 1000000000;
#endif
}

// Nor has it a steady clock, so that is the wall clock, kept from going back.
static uint64_t stdio_now(unsigned which) {
    static uint64_t latest;
    if (which == VM_PROCESS_CLOCK || which == VM_THREAD_CLOCK)
        return (uint64_t)((double)clock() * (1e9 / CLOCKS_PER_SEC));
    uint64_t now = stdio_wall_time();
    latest = now > latest ? now : latest;
    return which == VM_STEADY_CLOCK ? latest : now;
}

static bool stdio_random(uint8_t *bytes, size_t size) {
    if (!stdio_noise)
        stdio_noise = fopen("/dev/urandom", "rb");
    return stdio_noise && fread(bytes, 1, size, stdio_noise) == size;
}

// Gives `wanted` bytes of zeros, or else half as many again and again, down to `least`.
static void *stdio_allocate(uint64_t wanted, uint64_t least, size_t *size) {
    for (;; wanted = wanted / 2 > least ? wanted / 2 : least) {
        void *block = wanted <= PTRDIFF_MAX ? calloc(wanted ?: 1, 1) : NULL;
        *size = (size_t)wanted;
        if (block || wanted <= least)
            return block;
    }
}

int main(int count, char **arguments) {
    VmBoard board = {.is_zeroed = true,
                     .read = stdio_read,
                     .write = stdio_write,
                     .arguments = count > 0 ? (const char *const *)arguments + 1 : NULL,
                     .now = stdio_now,
                     .random = stdio_random};
    // A program in VMC can tell how much memory it has, so less will not do.
    board.memory = stdio_allocate(
        VM_MEMORY_SIZE, VM_MEMORY_GROWS ? vm_least_memory : VM_MEMORY_SIZE, &board.memory_size);
    board.stack = stdio_allocate(VM_STACK_SIZE, vm_least_stack, &board.stack_size);

    VmOutcome outcome = {VM_FAILED, 1, "out of memory; define a smaller VM_MEMORY_SIZE"};
    if (board.memory && board.stack)
        outcome = vm_execute(&board);
    if (outcome.ending == VM_TRAPPED)
        fprintf(stderr, "vmduel: trap: %s\n", outcome.message);
    else if (outcome.ending == VM_FAILED)
        fprintf(stderr, "vmduel: error: %s%s%s\n", outcome.message, stdio_error ? ": " : "",
                stdio_error ? strerror(stdio_error) : "");
    free(board.memory);
    free(board.stack);
    return outcome.status;
}
