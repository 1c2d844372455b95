// A program's functions in batches, which threads can work on side by side.
#pragma once

#include "compiler/ir/ir.h"

typedef struct {
    uint32_t first, end; // the ids of its functions
    uint64_t size;       // in values
    Arena *arena;        // its own
} IrBatch;

// It may change nothing that another batch reads.
typedef void IrBatchTask(const IrBatch *batch, void *context);

// The batches are the same for any number of threads. Their arenas are freed with `owner`.
GArray *ir_batches_new(const IrProgram *program, Arena *owner);

void ir_batches_run(const GArray *batches, unsigned threads, IrBatchTask *task, void *context);

// Runs a task that edits the functions themselves, on the program's threads.
void ir_edit_in_batches(IrProgram *program, IrBatchTask *task, void *context);

// In values.
uint64_t ir_program_size(const IrProgram *program);

#define IR_EACH_FUNCTION_IN(function, batch, program)                                              \
    IR_EACH_ITEM(IrFunction, function, (program)->functions + (batch)->first,                      \
                 (batch)->end - (batch)->first)
