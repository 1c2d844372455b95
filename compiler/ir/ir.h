// The SSA form that the optimiser rewrites and that every code generator reads.
#pragma once

#include "compiler/ops/op.h"
#include "support/arena.h"

#include <glib.h>

typedef struct IrBlock IrBlock;
typedef struct IrFunction IrFunction;
typedef struct IrValue IrValue;

typedef enum {
    IR_CONSTANT,  // `number`; it stands in no block, and each code generator places it
    IR_PARAMETER, // parameter `number`; these open the entry block
    IR_PHI,       // one operand for each predecessor, in order; these open their block
    IR_OPERATION, // `op` of the operands; an access adds `offset` to its address, and never wraps
    IR_CALL,      // `callee` of the operands
    // Calls the table's element whose index is the last operand, with the others. It traps as
    // table.find does.
    IR_CALL_TABLE, // `signature`
    IR_START,      // coroutine `number` begins: the generator's body follows, in line

    // Terminators: exactly one ends each block.
    IR_JUMP,
    IR_BRANCH,  // to successor 0 if the operand is not zero, else to successor 1
    IR_SWITCH,  // to the successor that `cases` gives for the operand
    IR_RETURN,  // has an operand exactly if the function has a result
    IR_SUSPEND, // coroutine `number` remembers `point`, and goes to its one successor
    IR_RESUME,  // to the successor whose index coroutine `number` remembered last
} IrKind;

// All that a caller must know of a function that it finds in the table.
typedef struct {
    uint32_t id; // its index in the program's signatures
    uint32_t parameter_count;
    bool has_result;
} IrSignature;

typedef struct {
    uint32_t first, last;
} IrSpan;

// A switch goes to successors[MIN(operand, count)]. Each of its block's successors is named at
// least once. Clones share their cases, so nothing edits them.
typedef struct {
    const IrSpan *spans; // by successor: the least and the greatest operand that lead there
    uint32_t count;
    uint32_t successors[];
} IrCases;

static inline uint32_t ir_case_of(const IrCases *cases, Value operand) {
    return cases->successors[MIN(operand, cases->count)];
}

// What a value can be, where it stands: `low` to `high`, with no bit set outside `bits`.
// A front end gives its type's range to each value whose type the table does not tell: parameters,
// and the results of calls, global.get and host.
typedef struct {
    Value low, high, bits;
} IrRange;

// An instruction, and the value that it computes.
struct IrValue {
    IrKind kind : 8;
    Op op : 8;
    bool feeds_phi;    // as exact as the count of uses
    uint32_t id;       // below the function's value_count
    uint32_t position; // in the program's source; 0 if it has none
    IrRange range;
    union {
        IrFunction *callee;
        const IrSignature *signature;
        const IrCases *cases;
        uint32_t offset;
        struct {
            Value number;
            uint32_t point;
        };
    };
    uint32_t operand_count;
    uint32_t use_count; // exact between passes, except for a constant
    IrValue **operands;
    IrBlock *block;
    IrValue *previous, *next;
    IrValue *replacement; // within a pass: what its users are to use instead
};

// A natural loop.
typedef struct IrLoop {
    IrBlock *header;
    struct IrLoop *parent;
    uint32_t id;          // below the function's loop_count
    uint32_t depth;       // 1 for an outermost loop
    uint32_t first;       // its header's id when the loops were found
    uint32_t block_count; // those of inner loops too
} IrLoop;

struct IrBlock {
    uint32_t id; // its index in the function's blocks
    IrValue *first, *last;
    uint32_t predecessor_count, successor_count;
    IrBlock **predecessors, **successors;
    // Each edge's index at its other end: successors[i]->predecessors[successor_slots[i]] is this
    // block, and likewise for predecessors.
    uint32_t *predecessor_slots, *successor_slots;
    uint32_t predecessor_room, successor_room;
    IrLoop *loop;          // the innermost that holds it, or NULL
    IrBlock *dominator;    // the immediate one; NULL for the entry
    uint32_t enter, leave; // its subtree's span in a preorder walk of the dominator tree
    float frequency;       // estimated executions for each call of the function
};

struct IrFunction {
    const char *name;
    uint32_t id; // its index in the program's functions
    uint32_t parameter_count;
    const IrSignature *signature; // NULL unless the table can hold it; then its calls are unknown
    bool has_result;              // false only if no call uses it
    bool is_hot;                  // it is called from a loop or by recursion, however indirectly
    bool is_written_out;          // it has no switch or select that the target lacks
    uint32_t value_count, loop_count, coroutine_count;
    uint32_t block_count;
    IrBlock **blocks; // in layout order; the first is the entry, which nothing jumps to
    IrLoop **loops;   // by id; each stands before the loop that holds it
    uint32_t call_count;
    IrValue **calls; // its calls of both kinds, each block's in order; exact between passes

    // The editor's own state.
    Arena *arena;
    uint32_t block_room, call_room;
    IrValue **constants; // a hash table, so that equal constants are one value
    uint32_t constant_count, constant_room;
    bool is_ordered, is_analysed; // editing an edge clears both
    uint64_t idle_passes; // the optimiser's set of those that found nothing since the last change
};

// What a machine may have no row for. The optimiser then writes it out in branches and plain calls.
enum { LACKS_SWITCH = 1 << 0, LACKS_CALL_TABLE = 1 << 1, LACKS_SELECT = 1 << 2 };

// As the optimiser leaves it at any level, every block is reachable, ids and loops are up to
// date, and no block has the same successor twice.
typedef struct {
    Arena *arena;
    uint32_t function_count;
    IrFunction **functions;
    IrFunction *main;
    // The functions that the table can hold, by the number that it holds for each. The first is
    // NULL, for an empty element, unless there are none.
    IrFunction **callables;
    IrSignature *signatures;
    uint32_t callable_count, signature_count;
    // The optimiser's copy of the table's elements. It is empty if they may change.
    const Value *table;
    uint32_t table_size;
    uint64_t statics_size; // memory is at least this large
    bool has_offsets;      // else every access's offset is 0, and stays so
    bool keeps_state;      // memory and globals are looked at after main returns or traps
    bool is_optimised;     // then ranges may no longer show that an operand has only 32 bits
    unsigned lacks;        // what its target has no row for
    unsigned threads;      // that may work on it at once; 0 counts as 1
} IrProgram;

static inline IrValue *ir_next(const IrValue *value) {
    return value ? value->next : NULL;
}

// A front end follows each trap with a return, and passes keep the two together.
static inline bool ir_ends_in_trap(const IrBlock *block) {
    const IrValue *value = block->last->previous;
    return value && value->kind == IR_OPERATION && value->op == OP_TRAP;
}

// The loop's body may remove or move `value`, and insert before it.
#define IR_EACH_VALUE(value, block)                                                                \
    for (IrValue *value = (block)->first, *value##_next = ir_next(value); value;                   \
         value = value##_next, value##_next = ir_next(value))

#define IR_EACH_PHI(phi, block)                                                                    \
    for (IrValue *phi = (block)->first, *phi##_next = ir_next(phi); phi && phi->kind == IR_PHI;    \
         phi = phi##_next, phi##_next = ir_next(phi))

// It also visits the blocks that the loop's body adds.
#define IR_EACH_BLOCK(block, function)                                                             \
    for (IrBlock *block = (function)->blocks[0]; block; block = ir_block_after(function, block))

// `break` does not leave any of these loops.
#define IR_EACH_VALUE_OF(value, function)                                                          \
    IR_EACH_BLOCK (value##_block, function)                                                        \
        IR_EACH_VALUE (value, value##_block)

#define IR_EACH_FUNCTION(function, program)                                                        \
    IR_EACH_ITEM(IrFunction, function, (program)->functions, (program)->function_count)
#define IR_EACH_CALL(call, function) IR_EACH_CALL_OF_KIND(call, function, IR_CALL)
#define IR_EACH_TABLE_CALL(call, function) IR_EACH_CALL_OF_KIND(call, function, IR_CALL_TABLE)
#define IR_EACH_CALL_OF_KIND(call, function, its_kind)                                             \
    IR_EACH_ITEM(IrValue, call, (function)->calls, (function)->call_count)                         \
    for (; (call) && (call)->kind == (its_kind); (call) = NULL)
#define IR_EACH_BLOCK_IN(block, loop, function)                                                    \
    IR_EACH_ITEM(IrBlock, block, (function)->blocks + (loop)->header->id, (loop)->block_count)
#define IR_EACH_ITEM(Type, item, items, count)                                                     \
    for (uint32_t item##_index = 0; item##_index < (count); item##_index++)                        \
        for (__typeof__(Type) *item = (items)[item##_index]; item; item = NULL)

// A pass over a large function mostly waits for memory, so this asks early for some of the
// `count` blocks that it will come to.
static inline void ir_prefetch(IrBlock *const *at, uint32_t count) {
    enum { NEAR = 4, FAR = 8 };
    if (count > FAR) {
        __builtin_prefetch(at[FAR]);
        __builtin_prefetch(&at[FAR]->loop);
        __builtin_prefetch(at[NEAR]->first);
        __builtin_prefetch(at[NEAR]->last);
    }
}

static inline IrBlock *ir_block_after(const IrFunction *function, const IrBlock *block) {
    uint32_t next = block->id + 1;
    if (next >= function->block_count)
        return NULL;
    ir_prefetch(function->blocks + next, function->block_count - next);
    return function->blocks[next];
}

// Checks the invariants that this file states, and brings the analyses up to date. The error names
// the function, the block and the broken rule.
bool ir_verify(IrProgram *program, GError **error);

void ir_print_function(GString *text, const IrFunction *function);

void ir_program_free(IrProgram *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IrProgram, ir_program_free)
