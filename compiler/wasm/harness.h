// Loads a module so that a test can call any of its exports, many times, once it is compiled.
//
// Its main does what the global `request` asks, and leaves memory and the globals for the next run.
// A function that needs an unsupported feature does not get the whole module refused: if it is
// called, it puts the feature in the global `lack`, and traps.
#pragma once

#include "compiler/module/module.h"
#include "compiler/ops/host.h"
#include "compiler/wasm/feature.h"

typedef enum { EXTERN_FUNCTION, EXTERN_TABLE, EXTERN_MEMORY, EXTERN_GLOBAL } WasmExternKind;

typedef struct {
    uint32_t least, most;
} WasmLimits;

// What a module may import. It gets a copy of its own, and a function does nothing.
typedef struct {
    const char *module, *name;
    WasmExternKind kind;
    WasmLimits limits; // of a table or a memory
    Value value;       // of a global
} WasmProvision;

typedef struct {
    const WasmProvision *provisions;
    unsigned provision_count;
    bool is_strict;  // it refuses a module for any unsupported feature, as wasm_parse() does
    bool calls_host; // a provided function makes its host call, which the test must answer
} WasmHarness;

// The globals by which main is told what to do. Arguments go in, and results come back, from
// HARNESS_VALUES on.
enum { HARNESS_REQUEST = HOST_ARGUMENTS, HARNESS_LACK, HARNESS_VALUES };

// The first request. It fills memory and the table, and runs the start function.
enum { REQUEST_INSTANTIATE };

// The harness must outlive the module. `lack` is set if that is why the module is refused.
Module *wasm_parse_in_harness(const char *name, GBytes *bytes, const WasmHarness *harness,
                              WasmFeature *lack, GError **error);

// The request that calls an exported function or reads an exported global, or -1.
int64_t wasm_find_request(const Module *base, const char *name, size_t length);
