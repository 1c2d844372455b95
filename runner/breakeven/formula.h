// An expression over the columns of a row, in VMC's syntax and with its meaning.
#pragma once

#include "compiler/ops/op.h"

#include <glib.h>

// The columns are named a, b, c and d.
enum { FORMULA_COLUMNS = 4, FORMULA_COLUMN_BITS = 16, FORMULA_MOST_NODES = 1023 };

typedef enum {
    TERM_COLUMN,
    TERM_CONSTANT,
    TERM_ARITHMETIC,
    TERM_AND,
    TERM_OR,
    TERM_CHOICE, // condition, value, other value
} TermKind;

typedef struct {
    TermKind kind;
    Op op;
    uint32_t number; // the constant, or the column's index
} Term;

typedef struct {
    char *text;
    unsigned nodes; // as it is written
    GArray *terms;  // in postfix order
} Formula;

// A mistake is an ERROR_LOCATED.
Formula *formula_parse(const char *text, GError **error);
void formula_free(Formula *formula);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Formula, formula_free)

// The text of a balanced tree of an odd number of nodes, with only operators that SQL has too.
char *formula_random(unsigned nodes, uint32_t seed);

// The formula as an SQL expression with the same value. What SQL has no operator for becomes a call
// such as vmc_xor(x, y), named after the operation.
#define SQL_FUNCTION_PREFIX "vmc_"
char *sql_expression(const Formula *formula);
