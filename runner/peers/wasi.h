// The prelude of a program that is built for WebAssembly: vms/native/prelude.h's counterpart, and
// a driver that times it. The build defines IMAGE_SIZE, INPUT_SIZE, OUTPUT_SIZE and EXECUTIONS.
//
// The guest's memory is the start of linear memory, so an address is used as it stands. Bounds,
// divisors and the stack are left to the checks that the peer makes anyway.
#pragma once

#include "vms/native/typed.h"

#define WASI(name) __attribute__((import_module("wasi_snapshot_preview1"), import_name(#name))) name

typedef struct {
    uint8_t *bytes;
    uint32_t size;
} Span;

uint32_t WASI(fd_read)(uint32_t descriptor, const Span *spans, uint32_t count, uint32_t *done);
uint32_t WASI(fd_write)(uint32_t descriptor, const Span *spans, uint32_t count, uint32_t *done);
uint32_t WASI(clock_time_get)(uint32_t clock, uint64_t precision, uint64_t *time);

// Standard input holds the statics' image, then the guest's input.
static uint8_t given[IMAGE_SIZE + INPUT_SIZE + 1];
static uint8_t output[OUTPUT_SIZE + 1];

typedef struct {
    const uint8_t *input;
    uint8_t *output;
} Streams;

#define PARAMETERS(...) (Streams *restrict streams __VA_OPT__(, ) __VA_ARGS__)
#define ARGUMENTS(...) (streams __VA_OPT__(, ) __VA_ARGS__)

// What vms/runtime/access.h has for the host, but with no checks. VMC has no offsets, and of
// the special operations only the streams'.
#define ORDERED(NAME, a, b, c) ordered_##NAME(a, b)
#define IN_STATICS ORDERED
#define ARITHMETIC(NAME, ...)                                                                      \
    VALUE_INLINE Value ordered_##NAME(Value a, Value b) {                                          \
        return NAME(a, b);                                                                         \
    }
#define LOAD(NAME, name, RESULT, Stored, ...)                                                      \
    VALUE_INLINE Value ordered_##NAME(Value a, Value b) {                                          \
        return VALUE_FROM_##RESULT(UNALIGNED(Stored, const, (uintptr_t)a));                        \
    }
#define STORE(NAME, name, SECOND, Stored, ...)                                                     \
    VALUE_INLINE void ordered_##NAME(Value a, Value b) {                                           \
        UNALIGNED(Stored, , (uintptr_t)a) = VALUE_AS_##SECOND(b);                                  \
    }
#include "compiler/ops/table.h"

#define UNOPTIMISED // however long it takes, the peer gets optimised code
#define check_stack()
#define ordered_READ(a, b)                                                                         \
    (streams->input == given + IMAGE_SIZE + INPUT_SIZE ? UINT32_MAX : *streams->input++)
#define ordered_WRITE(a, b) (*streams->output++ = (a))

VALUE_INLINE void transfer(uint32_t descriptor, void *bytes, uint32_t size) {
    for (uint32_t done; size > 0; bytes += done, size -= done) {
        Span span = {bytes, size};
        uint32_t failure =
            descriptor == 0 ? fd_read(0, &span, 1, &done) : fd_write(descriptor, &span, 1, &done);
        if (failure || done == 0)
            __builtin_trap();
    }
}

VALUE_INLINE uint64_t now(void) {
    enum { MONOTONIC = 1 };
    uint64_t time;
    clock_time_get(MONOTONIC, 1, &time);
    return time;
}

// Writes the time of each execution but the first, which warms up, and then the last one's output.
VALUE_INLINE void drive(void (*execute)(Streams *streams)) {
    static uint64_t times[1 + EXECUTIONS];
    static Streams streams;
    void *volatile memory = 0;
    transfer(0, given, IMAGE_SIZE + INPUT_SIZE);
    for (unsigned i = 0; i <= EXECUTIONS; i++) {
        __builtin_memset(memory, 0, MEMORY_SIZE);
        __builtin_memcpy(memory, given, IMAGE_SIZE);
        streams = (Streams){given + IMAGE_SIZE, output};
        uint64_t start = now();
        execute(&streams);
        times[i] = now() - start;
    }
    transfer(1, times + 1, EXECUTIONS * sizeof *times);
    transfer(1, output, streams.output - output);
}

// Called through a volatile pointer, the program is compiled apart from the driver.
#define ENTRY(main)                                                                                \
    static void execute(Streams *restrict streams) {                                               \
        main(streams);                                                                             \
    }                                                                                              \
    void _start(void) {                                                                            \
        void (*volatile entry)(Streams *) = execute;                                               \
        drive(entry);                                                                              \
    }
