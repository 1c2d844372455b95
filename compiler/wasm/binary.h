// A decoded module, and the steps that make one. Code stays as bytes until IR is built from it.
#pragma once

#include "compiler/wasm/harness.h"
#include "compiler/wasm/reader.h"

// The type of a reference. Only a table's elements have it, unless a harness lets others pass.
#define TYPE_REFERENCE ((ValueType)(TYPE_F64 + 1))

typedef struct {
    uint32_t count;
    const uint8_t *items; // of ValueType
} TypeList;

// Types of the same structure are one object.
typedef struct {
    TypeList parameters, results;
    const char *letters; // as Import has them
    uint32_t id;         // below the module's distinct_type_count
} WasmType;

typedef struct {
    const WasmType *type;
    const char *name;
    Span code;         // its locals and its body; of an import, the entry that declares it
    uint32_t callable; // its number in the table, or 0 if no segment holds it
    WasmFeature lack;  // in a harness: why it cannot run
} WasmFunction;

typedef struct {
    ValueType type;
    bool is_mutable;
    Value value;
    uint32_t slot; // if it is mutable: where it lies among the guest's globals
} WasmGlobal;

typedef struct {
    const char *name;
    WasmExternKind kind;
    uint32_t index;
} WasmExport;

// Of bytes for memory, or of elements for the table.
typedef struct {
    // An active one is copied at the start, and is then as empty as one that was dropped.
    enum { SEGMENT_ACTIVE, SEGMENT_PASSIVE, SEGMENT_UNUSED } mode;
    uint32_t offset; // in the file
    uint32_t destination, size;
    union {
        const uint8_t *bytes;
        const uint32_t *callables;
    };
    // Where a running program finds its contents: in the passive data, or among the globals.
    uint32_t source;
    uint32_t size_slot; // of a passive one: the global that holds its size, or 0 once it is dropped
} WasmSegment;

typedef enum { DEBUG_INFO, DEBUG_ABBREV, DEBUG_LINE, DEBUG_STR, DEBUG_LINE_STR, DEBUG_COUNT } Debug;

typedef struct {
    Module module;
    Arena *arena;
    const uint8_t *bytes;
    const WasmHarness *harness; // or NULL

    const WasmType **types;
    WasmFunction *functions; // the imported ones first, and likewise for globals
    WasmGlobal *globals;
    WasmExport *exports;
    WasmSegment *elements, *data;
    uint32_t type_count, distinct_type_count, function_count, global_count, imported_global_count;
    uint32_t export_count, element_count, data_count, table_count, memory_count;
    GTree *exports_by_name;
    uint32_t export_offset; // of their section, for messages
    WasmLimits table, memory;
    bool declares_data_count;
    const WasmFunction *start, *entry; // the start function and `_start`, or NULL
    Span code_section, name_section, debug_sections[DEBUG_COUNT];

    // The layout.
    uint32_t *signatures;      // by a type's id: 1 + its signature's id, if a callable has it
    uint32_t signature_count;  // of those
    uint32_t values_slot;      // result i of a call, if it is not the first, is this global + i
    uint32_t imaged_count;     // main copies the active data from this segment on
    const WasmSegment *misfit; // the first active one that overruns the table, or NULL

    // Of the functions that the front end adds.
    const char *main_name, *move_name;
} WasmModule;

static inline bool wasm_is_lenient(const WasmModule *module) {
    return module->harness && !module->harness->is_strict;
}

static inline bool wasm_is_import(const WasmModule *module, const WasmFunction *function) {
    return function - module->functions < module->module.environment.import_count;
}

static inline uint32_t wasm_position(const WasmModule *module, uint32_t offset) {
    return sources_get(module->module.sources, 0)->base + offset;
}

// types.c
const char *wasm_type_name(ValueType type);
ValueType wasm_read_value_type(const WasmModule *module, Reader *reader);
void wasm_read_element_type(const WasmModule *module, Reader *reader);
const WasmType *wasm_read_type_index(const WasmModule *module, Reader *reader);
const WasmType *wasm_read_block_type(const WasmModule *module, Reader *reader);
// Sets `locals` to the types of a function's parameters and of the locals that its body declares.
void wasm_read_locals(const WasmModule *module, Reader *reader, const WasmType *type,
                      GByteArray *locals);
void wasm_read_types(WasmModule *module, Reader *reader);

// sections.c: all of the file after its header. The code is validated as it is met.
bool wasm_read_sections(WasmModule *module, Reader *reader);

// segments.c
Value wasm_read_constant(WasmModule *module, Reader *reader, ValueType type);
void wasm_read_elements(WasmModule *module, Reader *reader);
void wasm_read_data(WasmModule *module, Reader *reader);

// validate.c
void wasm_read_code(WasmModule *module, Reader *reader);

// layout.c: fills in the image and the environment.
void wasm_lay_out(WasmModule *module);

// names.c. A name is shown with each control character and backslash as an escape, such as \x0A.
const char *wasm_show_name(Arena *arena, const void *bytes, size_t size);
void wasm_name_functions(WasmModule *module);

// lines.c
LineFinder wasm_find_lines;

// program.c
IrProgram *wasm_build_ir(const Module *base, GError **error);
