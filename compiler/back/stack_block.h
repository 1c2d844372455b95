// Making one block's stack code, in three steps. stack_graph.c finds where each operand comes from,
// in which orders a row takes its operands, and what must run before what. stack_search.c chooses
// among the orders that this allows, and stack_emit.c spells out the code.
#pragma once

#include "compiler/back/liveness.h"
#include "compiler/back/target.h"

#define NO_NODE UINT32_MAX

enum { FORM_INPUTS = 3, FORMS = 6 };

typedef struct {
    Operand operand;
    uint32_t node; // that computes it; NO_NODE for a constant, or a value from another block
} StackInput;

// One order in which a node's inputs can be pushed. More than FORM_INPUTS have only their own.
typedef struct {
    uint8_t order[FORM_INPUTS];
    bool exchanges; // no row takes this order, so the top two change places first
} StackForm;

// In the two masks, bit k stands for the node k + 1 after this one.
typedef struct {
    const Instruction *instruction; // NULL if it only receives or passes on a carried variable
    StackInput *inputs;
    uint32_t input_count;
    uint32_t result; // the variable that it sets, or PLACE_NONE
    uint32_t reads;  // of its result, in this block
    uint64_t readers;
    uint64_t followers; // its readers, and all else that must not run before it
    bool pushes;        // it leaves a value, wanted or not
    bool must_store;    // its result is read in another block, or beyond the masks
    bool passes_on;     // its first input is not popped, but left for the next block
    bool updates_local; // it is `x = x op k`, which one row does without the stack
    uint8_t form_count;
    StackForm forms[FORMS];
} StackNode;

// The variable that is on the operand stack as a block starts, and as it ends; or PLACE_NONE.
typedef struct {
    uint32_t in, out;
} Carried;

// A carried variable is the result of the first node, or the first input of the last.
typedef struct {
    StackNode *nodes;
    StackInput *inputs;
    uint32_t count;
    bool receives; // the first node is such a variable
} StackGraph;

// What the graphs of one routine are built with.
typedef struct {
    const Target *target;
    Liveness *liveness;
    struct VariableState *variables;
    struct KnownForms *known_forms;
    uint32_t stamp;
} StackContext;

// It lives as long as `liveness`.
StackContext *stack_context_new(Liveness *liveness);

// The graph refers to the block's code.
StackGraph stack_graph_of(StackContext *context, const Block *block, Carried carried);
void stack_graph_clear(StackGraph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StackGraph, stack_graph_clear)

// The index of the input that is pushed in turn `turn`.
static inline unsigned stack_form_input(const StackNode *node, unsigned form, unsigned turn) {
    unsigned own = turn - node->passes_on;
    return own < FORM_INPUTS ? turn - own + node->forms[form].order[own] : turn;
}

// Chooses the order of a block's nodes, the order of each one's operands, and which results wait on
// the operand stack for their reader rather than in a local.
typedef struct {
    uint32_t node;
    uint32_t form;
    uint32_t reader; // the node that takes its result off the stack, or NO_NODE
    uint32_t turn;   // in which that node would otherwise have pushed it
} StackChoice;

// Makes a choice for each node, in the order that they are to run.
void stack_search(const Target *target, const StackGraph *graph, StackChoice *choices);

// Appends naive code to `out`, unless that is NULL. Places on the operand stack are PLACE_PINNED,
// and they and the depths count from the stack's bottom. Gives the steps that the code will take.
unsigned stack_emit(const Target *target, const StackGraph *graph, const StackChoice *choices,
                    Block *out);
