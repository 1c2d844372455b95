// The functions that staging adds to a module, and where their data lies.
#pragma once

#include "compiler/wasm/binary.h"
#include "vms/peer/stage.h"

// The staged module's imports. The program's functions follow, its own imports first, which have
// become stubs; and then the driver's.
enum { IMPORT_WRITE, IMPORT_CLOCK, IMPORT_COUNT };

// X(NAME, name, parameters, results, further locals), all of them i32.
#define DRIVER_FUNCTIONS(X)                                                                        \
    X(SEND, send, 2, 0, 1)                                                                         \
    X(REPORT, report, 0, 0, 0)                                                                     \
    X(GATHER, gather, 2, 0, 1)                                                                     \
    X(REPLAY, replay, 1, 1, 3)                                                                     \
    X(GROW, grow, 1, 1, 0)                                                                         \
    X(FINISH, finish, 0, 0, 0)                                                                     \
    X(SERVE, serve, 0, 0, 0)                                                                       \
    X(START, start, 0, 0, 0)

#define DRIVER_ENUMERATOR(NAME, ...) DRIVER_##NAME,
typedef enum { DRIVER_FUNCTIONS(DRIVER_ENUMERATOR) DRIVER_COUNT } DriverFunction;

// They follow the program's globals, and start as 0.
typedef enum { GLOBAL_PAGES, GLOBAL_CURSOR, GLOBAL_OUTPUT, GLOBAL_COUNT } DriverGlobal;

// The start of the driver's data.
typedef struct {
    Report report;
    uint32_t buffer, buffer_size, written; // for WASI's calls
} Desk;

// Memory has a fixed size, and holds the program's at its largest, a Desk, padding, the tape, a
// copy of the program's data, and the output. So too much output runs off the end, and traps.
typedef struct {
    const WasmModule *program;
    uint32_t desk, tape, tape_end, image_copy, output; // addresses
    Span image; // the part of the program's memory that its data fills
    uint32_t pages;
    const Span *initialisers; // of the program's globals, without their `end`
} Stage;

static inline uint32_t stage_function(const Stage *stage, DriverFunction function) {
    return IMPORT_COUNT + stage->program->function_count + function;
}

static inline uint32_t stage_global(const Stage *stage, DriverGlobal global) {
    return stage->program->global_count + global;
}

// Both write a function's locals and code.
void driver_write(const Stage *stage, DriverFunction function, GByteArray *code);
void driver_write_stub(const Stage *stage, uint32_t import, GByteArray *code);
