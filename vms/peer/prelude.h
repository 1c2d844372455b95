// The prelude of a VMC program that is built for WebAssembly: vms/native/prelude.h's counterpart.
// The build defines INPUT_START and OUTPUT_START, which is also where the input ends.
//
// The guest's memory is the start of linear memory, so an address is used as it stands. Bounds,
// divisors and the stack are left to the checks that the peer makes anyway.
#pragma once

#include "vms/native/typed.h"

#define IMPORT(module, name) __attribute__((import_module(module), import_name(#name)))

typedef struct {
    uint8_t *bytes;
    uint32_t size;
} Span;

// Staging gives these their meaning; see vmc.c and stage.h.
IMPORT("wasi_snapshot_preview1", sched_yield) uint32_t stage_load(void);
IMPORT("wasi_snapshot_preview1", fd_write)
uint32_t stage_write(uint32_t descriptor, const Span *spans, uint32_t count, uint32_t *done);
IMPORT("vmduel", start) void stage_start(void);
IMPORT("vmduel", stop) void stage_stop(void);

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
    (streams->input == (uint8_t *)OUTPUT_START ? UINT32_MAX : *streams->input++)
#define ordered_WRITE(a, b) (*streams->output++ = (a))

VALUE_INLINE void drive(void (*execute)(Streams *streams)) {
    Streams streams = {(uint8_t *)INPUT_START, (uint8_t *)OUTPUT_START};
    stage_load();
    stage_start();
    execute(&streams);
    stage_stop();
    Span output = {(uint8_t *)OUTPUT_START, (uintptr_t)streams.output - OUTPUT_START};
    stage_write(1, &output, 1, &(uint32_t){0});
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
