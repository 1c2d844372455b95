// What the parts that build IR share: the program so far, and the place in one of its functions.
#pragma once

#include "compiler/ir/edit.h"
#include "compiler/wasm/instruction.h"

typedef struct {
    const WasmModule *module;
    IrProgram *program;
    // By index; NULL until something refers to it. Then it joins the program, and waits its turn.
    IrFunction **functions;
    GArray *waiting;      // of uint32_t: those indices, in order
    uint32_t *signatures; // as the module has them, and those that only calls have
    IrFunction *move;     // NULL until it is needed

    IrFunction *function;
    IrBlock *block; // NULL in dead code
    uint32_t position;
} Builder;

// builder.c
IrFunction *build_add_function(Builder *builder, const char *name, uint32_t parameter_count,
                               bool has_result);
IrFunction *build_refer(Builder *builder, const WasmFunction *function);
const IrSignature *build_signature(Builder *builder, const WasmType *type);
void build_enter(Builder *builder, IrFunction *function);

static inline IrValue *build_constant(Builder *builder, Value number) {
    return ir_constant(builder->function, number);
}

IrValue *build_value(Builder *builder, IrKind kind, uint32_t count, IrValue *const *operands);
IrValue *build_operation(Builder *builder, Op op, IrValue *const *operands);
#define BUILD(builder, NAME, ...)                                                                  \
    build_operation(builder, OP_##NAME, (IrValue *[OP_OPERANDS]){__VA_ARGS__})

IrValue *build_get(Builder *builder, uint32_t slot, ValueType type);
IrValue *build_global(Builder *builder, const WasmGlobal *global);
void build_set(Builder *builder, uint32_t slot, IrValue *value);
IrValue *build_call(Builder *builder, IrFunction *callee, IrValue *const *arguments);

// Result `index` of a call that has just been made.
IrValue *build_result(Builder *builder, IrValue *call, TypeList results, uint32_t index);

// These end the block.
void build_return(Builder *builder, uint32_t count, IrValue *const *results);
void build_trap(Builder *builder, Trap trap);

// bulk.c. `range` is a destination, a source and a count.
void build_copy_data(Builder *builder, IrValue *const range[3]);
void build_bulk(Builder *builder, const Instruction *instruction, IrValue *const range[3]);
void build_drop(Builder *builder, const WasmSegment *segment);

// body.c
bool build_body(Builder *builder, const WasmFunction *source, GError **error);
