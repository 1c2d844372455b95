// A run of stack code as a puzzle: from these values in these cells, reach those, and perform the
// same accesses in the same order on the way.
#pragma once

#include "compiler/back/liveness.h"
#include "compiler/back/target.h"

enum { TERMS = 255, CELLS = 62, ACTION_INPUTS = 3 };

// A symbolic value. Operands have lower numbers than their users.
typedef uint8_t Term;
enum { TERM_ANY }; // a value that nothing needs

// The kinds of term beyond the operations. The last three end a run.
enum { TERM_CONSTANT = OP_COUNT, TERM_INITIAL, TERM_IF, TERM_UNLESS, TERM_RETURN };

typedef struct {
    uint8_t kind;
    Term operands[2];
    uint32_t value; // the constant, the place that it starts in, or its turn among the accesses
} TermInfo;

static inline bool term_is_transfer(unsigned kind) {
    return kind == TERM_IF || kind == TERM_UNLESS || kind == TERM_RETURN;
}

static inline unsigned term_arity(unsigned kind) {
    return kind < OP_COUNT ? op_table[kind].arity : term_is_transfer(kind);
}

static inline bool term_is_ordered(unsigned kind) {
    return kind < OP_COUNT ? op_is(kind, OP_ORDERED) : term_is_transfer(kind);
}

// The cells are the slots that the run touches, and then the top of the frame and the stack.
typedef struct {
    uint8_t height;
    uint8_t turn; // of the next access
    Term cells[CELLS];
} State;

// A row that computes a term from the terms on top of the stack.
typedef struct {
    const Row *row;
    Term inputs[ACTION_INPUTS]; // the top one first
    Term result;
} Action;

typedef struct {
    const Target *target;
    TermInfo terms[TERMS];
    unsigned term_count;
    bool is_wanted[TERMS];
    bool is_absorbed[TERMS][2]; // some row computes this operand of the term on the way
    GArray *actions;

    uint32_t places[CELLS]; // of each cell
    unsigned first_stacked; // from this cell on, the places are consecutive and shuffles reach them
    unsigned empty_height;
    State start, goal;
    bool returns; // so the goal's cells do not matter
} Problem;

// Only the last instruction may transfer control, by a branch or a return. NULL if the run has too
// many terms or cells.
Problem *problem_new(const Target *target, uint32_t slots, const Instruction *code,
                     const Lifetime *lifetimes, unsigned first, unsigned end);
void problem_free(Problem *problem);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Problem, problem_free)

// CELLS if the place has no cell.
unsigned problem_cell(const Problem *problem, uint32_t place);

// Fills in `is_absorbed` and `actions`.
void problem_find_actions(Problem *problem);

// The row's effect, with its branch or return as one more node, which is given. EFFECT_NONE if it
// has neither.
uint8_t row_with_exit(const Row *row, Effect *effect);
