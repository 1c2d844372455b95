#include "compiler/ir/batches.h"

#include "support/parallel.h"

// About as many values as the processor's cache holds.
enum { BATCH_SIZE = 2000 };

typedef struct {
    const GArray *batches;
    IrBatchTask *task;
    void *context;
} Work;

// So that no thread starts on a huge function when the others are nearly done.
static int largest_first(const void *a, const void *b) {
    uint64_t left = ((const IrBatch *)a)->size, right = ((const IrBatch *)b)->size;
    return (left < right) - (left > right);
}

GArray *ir_batches_new(const IrProgram *program, Arena *owner) {
    GArray *batches = g_array_new(false, false, sizeof(IrBatch));
    for (uint32_t id = 0; id < program->function_count;) {
        IrBatch batch = {.first = id, .arena = arena_new_within(owner)};
        while (id < program->function_count && batch.size < BATCH_SIZE)
            batch.size += program->functions[id++]->value_count;
        batch.end = id;
        g_array_append_val(batches, batch);
    }
    g_array_sort(batches, largest_first);
    return batches;
}

static bool run_batch(unsigned index, void *context, G_GNUC_UNUSED GError **error) {
    const Work *work = context;
    work->task(&g_array_index(work->batches, IrBatch, index), work->context);
    return true;
}

void ir_batches_run(const GArray *batches, unsigned threads, IrBatchTask *task, void *context) {
    parallel_run_on(threads, run_batch, batches->len, &(Work){batches, task, context}, NULL);
}

void ir_edit_in_batches(IrProgram *program, IrBatchTask *task, void *context) {
    g_autoptr(GArray) batches = ir_batches_new(program, program->arena);
    for (guint i = 0; i < batches->len; i++) {
        const IrBatch *batch = &g_array_index(batches, IrBatch, i);
        IR_EACH_FUNCTION_IN (function, batch, program)
            function->arena = batch->arena;
    }
    ir_batches_run(batches, program->threads, task, context);
}

uint64_t ir_program_size(const IrProgram *program) {
    uint64_t size = 0;
    IR_EACH_FUNCTION (function, program)
        size += function->value_count;
    return size;
}
