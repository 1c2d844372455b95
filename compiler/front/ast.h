// A program with its names resolved and its rules checked: what the IR builder and the tree engine
// read.
//
// Whatever can be long (a run of operators, of `?:`, of `else if` or of statements) is a list here.
// All else nests no deeper than a small multiple of LIMIT_NESTING, even with every generator
// expanded where it is used, so a consumer may recurse.
#pragma once

#include "compiler/front/front.h"
#include "compiler/ops/op.h"
#include "support/arena.h"

typedef struct Expr Expr;
typedef struct Function Function;
typedef struct Statement Statement;

// Operands are evaluated in order. No expression assigns to a local.
typedef enum {
    EXPR_CONSTANT, // `number`
    EXPR_LOCAL,    // local `number`
    EXPR_CHAIN,    // operands[0], then each further operand is combined with the value so far
    EXPR_ACCESS,   // `op` (any but binary arithmetic) of the operands; 0 if it has no result
    EXPR_CALL,     // `callee` of the operands
    EXPR_AND,      // 1 if no operand is 0, stopping at the first that is
    EXPR_OR,       // 0 if every operand is 0, stopping at the first that is not
    EXPR_CHOICE,   // condition, value, condition, value, ..., and the value if none holds
} ExprKind;

// How a chain takes in an operand: `value op operand`, or `operand op value` if it is swapped.
typedef struct {
    Op op; // arithmetic
    bool swapped;
    uint32_t position;
} Link;

struct Expr {
    ExprKind kind;
    uint32_t position;
    uint32_t operand_count;
    // Only warnings heed these two.
    uint32_t is_negative : 1; // as it was written: -x, or a constant that works out below 0
    uint32_t storage : 31;    // for the address of a static or its element: its index, plus 1
    Expr *operands;
    union {
        Value number;
        Op op;
        const Link *links; // links[i - 1] takes in operands[i]
        const Function *callee;
    };
};

typedef enum {
    STATEMENT_ASSIGN,   // `local` = `value`; a `let` is one too
    STATEMENT_EVALUATE, // `value`, for its effects: a call or a store
    STATEMENT_IF,       // the body of the first of `arms` that holds
    STATEMENT_WHILE,    // while `value` (NULL: always): `body`, then `step`
    STATEMENT_DO,       // `body`, and again while `value`
    STATEMENT_FOR_IN,   // `value` calls a generator; each yield sets `local` and runs `body`
    STATEMENT_BREAK,
    STATEMENT_CONTINUE, // goes on with the step, the condition or the generator
    STATEMENT_RETURN,   // `value`, or NULL for none
    STATEMENT_YIELD,    // `value`
} StatementKind;

typedef struct Arm {
    Expr *condition; // NULL for the closing `else`
    Statement *body;
    struct Arm *next;
} Arm;

// A block is its first statement, or NULL if it is empty.
struct Statement {
    StatementKind kind;
    uint32_t position;
    uint32_t local;
    Expr *value;
    Arm *arms;
    Statement *body, *step;
    Statement *next;
};

struct Function {
    const char *name;
    uint32_t id;                     // its index in the program's functions
    uint32_t position, end_position; // of its name, and of its closing brace
    bool is_generator;
    bool is_reachable; // from main
    uint32_t parameter_count;
    // The parameters come first. Each declaration has a number of its own, and every local is
    // assigned before it is read.
    uint32_t local_count;
    Statement *body;
};

// Its uses are already loads and stores at constant addresses.
typedef struct {
    uint32_t position;
    uint32_t address;
    uint32_t width, length; // an element's bytes, and the elements
    const uint8_t *initial; // the bytes that it starts with; the rest are 0
    uint32_t initial_size;
    uint32_t index;       // in the program's statics
    bool has_negative;    // among its initial values
    bool is_unterminated; // a string with no zero fills it
} Static;

typedef struct {
    uint32_t position;
    const char *cause;
} Warning;

typedef struct Program {
    Module module;
    Arena *arena;
    uint32_t function_count, static_count;
    Function **functions; // in order of declaration
    Static **statics;
    const Function *main;
    uint64_t statics_size; // where the last static ends
    GArray *warnings;      // of Warning: those that were met in parsing. warnings_find() gives all
} Program;

// The functions that main can reach. It fails only past LIMIT_PHI_OPERANDS.
IrProgram *ssa_build(const Module *module, GError **error);
