// How to run the program from a main of your own.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { VM_OUTPUT = 1, VM_ERRORS };
enum { VM_WALL_CLOCK, VM_STEADY_CLOCK, VM_PROCESS_CLOCK, VM_THREAD_CLOCK };

// All that the program gets from outside. Only the memory and the stack are required.
typedef struct {
    // A program in VMC has all of this from the start. C and WebAssembly grow into it.
    void *memory;
    size_t memory_size;
    bool is_zeroed; // already, so that the VM need not touch what the program does not

    // For the program's frames, at eight bytes a slot. The C stack does not grow with them.
    void *stack;
    size_t stack_size;

    // Gives how many bytes it has read: at least 1, or 0 at the end of the input, or -1 on failure.
    // Without it the input is empty.
    long (*read)(uint8_t *bytes, size_t most);
    // To VM_OUTPUT or VM_ERRORS. Gives whether it could. Without it both are dropped.
    bool (*write)(int stream, const uint8_t *bytes, size_t size);

    // The rest is for C and WebAssembly. These follow the program's name, and end in NULL.
    const char *const *arguments;
    // In nanoseconds; the wall clock counts from 1970. Without it, time is made up.
    uint64_t (*now)(unsigned clock);
    // Without it, the VM watches the steady clock until the time has passed.
    void (*sleep)(uint64_t nanoseconds);
    // Gives whether it could. Without it, the bytes are the same in every run.
    bool (*random)(uint8_t *bytes, size_t size);
} VmBoard;

typedef enum {
    VM_EXITED,  // the program ended by itself
    VM_TRAPPED, // it did what its language forbids
    VM_FAILED,  // the board had too little room, or could not read or write
} VmEnding;

typedef struct {
    VmEnding ending;
    int status;          // that `vmduel run` would exit with
    const char *message; // the cause, such as "division by zero"; NULL if the program exited
} VmOutcome;

// Runs the program from its start to its end. It may be called again, but not twice at once.
VmOutcome vm_execute(const VmBoard *board);

// The least `memory_size` and `stack_size` with which the program can start.
extern const size_t vm_least_memory, vm_least_stack;
