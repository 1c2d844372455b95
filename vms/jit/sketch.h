// The estimate is the cost of a sketched run, in which constants, globals and scalar statics have
// values, and the input's bytes and the arrays are unknown. Blocks are visited in order, each with
// the chance that control reaches it. Guest values are doubles here, so that NaN can stand for an
// unknown one. Any that needs more than 32 bits is unknown.
#pragma once

#include "compiler/ir/analyse.h"
#include "compiler/ir/edit.h"
#include "compiler/module/module.h"

#include <math.h>

enum {
    BUDGET = 10000,    // values to visit; after that each loop and function is sketched only once
    GUESSED_TRIPS = 4, // of an inner loop that depends on data
    SCALARS = 64,
};

typedef struct {
    double cost, bytes_read;
} Work;

typedef struct {
    Work last; // of its last call
    unsigned active;
    bool recurses_on_data;
} Callee;

// The calls through the table that have one signature, and an unknown index.
typedef struct {
    Work mean; // of the functions that they may reach
    bool is_begun;
} TableCall;

typedef struct {
    const Module *module;
    const IrProgram *program;
    double input_size;
    Work work;
    Callee *callees;
    TableCall *table_calls;
    uint64_t places[SCALARS];
    uint32_t scalar_count;
    double scalars[SCALARS];
    unsigned visits, open_calls, open_loops;
} Sketch;

typedef struct {
    Sketch *sketch;
    const IrFunction *function;
    double *values, *chances; // by the ids of values and of blocks
    double result;
    unsigned returns;
} Frame;

// Counts the work since then `factor` times. No depth of loops may reach infinity.
static inline void sketch_scale(Work *work, Work since, double factor) {
    work->cost = fmin(since.cost + (work->cost - since.cost) * factor, 1e30);
    work->bytes_read =
        fmin(since.bytes_read + (work->bytes_read - since.bytes_read) * factor, 1e30);
}

// Outside other loops, work that depends on data is taken to go over all of it.
static inline double sketch_guess_trips(const Sketch *sketch) {
    return fmax(sketch->open_loops > 0 ? 0 : sketch->input_size, GUESSED_TRIPS);
}

// What a block branches on or, if it ends otherwise, a value that is never known.
static inline const IrValue *sketch_test_of(const IrBlock *block) {
    return block->last->kind == IR_BRANCH ? block->last->operands[0] : block->last;
}

static inline bool sketch_stays(const IrLoop *loop, const IrBlock *block) {
    return !loop || ir_loop_holds(loop, block);
}

// Where a value is kept: in the frame or, for an access to a global or to a word at a constant
// address, there.
double *sketch_home(const Frame *frame, const IrValue *value);

// What it would be now, if `depth` levels of it were computed again where they lie in this loop.
double sketch_recompute(const Frame *frame, const IrValue *value, const IrLoop *loop, int depth);

// Takes an edge, and sets the phis at its end.
void sketch_follow(const Frame *frame, const IrBlock *from, uint32_t edge, double chance);

// One trip of a loop or, for NULL, the whole function. A loop's blocks lie together.
void sketch_blocks(Frame *frame, const IrLoop *loop);

// All the trips of a loop, and then its way out.
void sketch_loop(Frame *frame, const IrLoop *loop, double chance);
