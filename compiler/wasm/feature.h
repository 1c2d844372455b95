// The parts of WebAssembly that are refused by name.
#pragma once

#define WASM_FEATURES(X)                                                                           \
    X(SIMD, "SIMD")                                                                                \
    X(THREADS, "threads")                                                                          \
    X(EXCEPTIONS, "exceptions")                                                                    \
    X(COLLECTION, "garbage collection")                                                            \
    X(REFERENCES, "reference values")                                                              \
    X(LINKING, "linking modules")                                                                  \
    X(MEMORY64, "memory64")                                                                        \
    X(MEMORIES, "multiple memories")                                                               \
    X(TABLES, "multiple tables")                                                                   \
    X(TAIL_CALLS, "tail calls")                                                                    \
    X(CONSTANTS, "extended constant expressions")                                                  \
    X(COMPONENTS, "components")

#define FEATURE_ENUMERATOR(NAME, name) FEATURE_##NAME,
typedef enum { FEATURE_NONE, WASM_FEATURES(FEATURE_ENUMERATOR) FEATURE_COUNT } WasmFeature;

static inline const char *wasm_feature_name(WasmFeature feature) {
#define FEATURE_NAME(NAME, name) name,
    return (const char *[]){"nothing", WASM_FEATURES(FEATURE_NAME)}[feature];
}
