// The state that random statements and random expressions share.
//
// A program ends because no statement may assign to a loop's counter, and a function calls only
// earlier ones, or itself with a smaller first argument. A running estimate keeps it short, too.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { MOST_VARIABLES = 128, MOST_ROUTINES = 6, MOST_REMEMBERED = 8, COST_BUDGET = 3000 };

typedef struct {
    unsigned id; // it is named v0, v1, ...
    bool is_counter;
} Variable;

// A function or a generator, named f0, f1, ...
typedef struct {
    unsigned parameters;
    bool is_generator, is_recursive;
    unsigned cost, yields; // at most, for one call
} Routine;

// An expression in the text, which may be written again while its variables are in scope.
typedef struct {
    size_t start, length;
    unsigned variable_count;
} Remembered;

typedef struct {
    uint64_t random;
    GString *text;
    unsigned memory_size;
    unsigned risk; // one division or access in this many may trap; 0 for none
    Routine routines[MOST_ROUTINES];
    unsigned routine_count; // those that are finished; the next is being written
    unsigned main_index;
    Variable variables[MOST_VARIABLES];
    unsigned variable_count, next_id;
    Remembered remembered[MOST_REMEMBERED];
    size_t last_call_end; // a call is never repeated, which would dodge the budget
    unsigned indent, loop_depth;
    unsigned weight; // how often the current statement can run in one call
    unsigned recursions_left;
} Writer;

#define EMIT(...) g_string_append_printf(writer->text, __VA_ARGS__)
#define PICK(array) ((array)[random_below(writer, G_N_ELEMENTS(array))])

// C leaves the order of arguments open, so no call may have two arguments that draw.
unsigned random_below(Writer *writer, unsigned limit);
bool random_chance(Writer *writer, unsigned one_in);
uint32_t random_constant(Writer *writer);

// Writes `pattern`, with $e for an expression of at most `depth`, $c for a condition, $v for a
// variable, $k for a constant, $d for a divisor, $a for an address, $p for a static or an
// element, $o for the name of a binary operation, and $u for that of a unary one.
void random_fill(Writer *writer, const char *pattern, unsigned depth);

// An earlier routine that the budget allows here, or -1.
int random_callee(Writer *writer, bool is_generator);
void random_call(Writer *writer, unsigned callee, unsigned depth);
