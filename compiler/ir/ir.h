// The SSA form that the optimiser rewrites and that every code generator reads.
#pragma once

#include "compiler/support/arena.h"
#include "compiler/support/op.h"

#include <glib.h>

typedef struct IrBlock IrBlock;
typedef struct IrFunction IrFunction;
typedef struct IrValue IrValue;

typedef enum {
    IR_CONSTANT,  // `number`; it stands in no block, and each code generator places it
    IR_PARAMETER, // parameter `number`; these open the entry block
    IR_PHI,       // one operand for each predecessor, in order; these open their block
    IR_OPERATION, // `op` of the operands
    IR_CALL,      // `callee` of the operands
    IR_START,     // coroutine `number` begins: the generator's body follows, in line

    // Terminators: exactly one ends each block.
    IR_JUMP,
    IR_BRANCH,  // to successor 0 if the operand is not zero, else to successor 1
    IR_RETURN,  // has an operand exactly if the function has a result
    IR_SUSPEND, // coroutine `number` remembers `point`, and goes to its one successor
    IR_RESUME,  // to the successor whose index coroutine `number` remembered last
} IrKind;

// An instruction, and the value that it computes.
struct IrValue {
    IrKind kind;
    Op op;
    uint32_t id; // below the function's value_count
    uint32_t number;
    uint32_t point;
    uint32_t position; // in the program's source; 0 if it has none
    IrFunction *callee;
    uint32_t operand_count;
    IrValue **operands;
    IrBlock *block;
    IrValue *previous, *next;
};

// A natural loop.
typedef struct IrLoop {
    IrBlock *header;
    struct IrLoop *parent;
    uint32_t id;    // below the function's loop_count
    uint32_t depth; // 1 for an outermost loop
} IrLoop;

struct IrBlock {
    uint32_t id; // its index in the function's blocks
    IrValue *first, *last;
    uint32_t predecessor_count, successor_count;
    IrBlock **predecessors, **successors;
    IrLoop *loop; // the innermost that holds it, or NULL
};

struct IrFunction {
    const char *name;
    uint32_t id; // its index in the program's functions
    uint32_t parameter_count;
    bool has_result; // false only if no call uses it
    uint32_t value_count, loop_count, coroutine_count;
    uint32_t block_count;
    IrBlock **blocks; // in layout order; the first is the entry, which nothing jumps to
};

// As the optimiser leaves it at any level, every block is reachable, ids and loops are up to
// date, and no block has the same successor twice.
typedef struct {
    Arena *arena;
    uint32_t function_count;
    IrFunction **functions;
    IrFunction *main;
} IrProgram;

void ir_program_free(IrProgram *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IrProgram, ir_program_free)
