// The state of a sketched run: one in which the input and the arrays are unknown, and a loop runs
// a few times and is then skipped ahead. estimate.c does the running.
#pragma once

#include "compiler/front/ast.h"

#include <glib.h>

// A guest's value, or UNKNOWN.
typedef int64_t Guess;
enum { UNKNOWN = -1 };

typedef struct {
    double cost, bytes_read;
    unsigned changes;
} Mark;

typedef struct {
    const Program *program;
    double cost, bytes_read, input_size;
    GHashTable *scalars; // the Guess at each constant address
    GArray *changes;     // every assignment so far, with the value that it replaced
    Arena *arena;
} Sketch;

Sketch sketch_new(const Program *program, uint64_t input_size);
void sketch_clear(Sketch *sketch);

// The variable that stands for the word at this address.
Guess *sketch_scalar(Sketch *sketch, uint32_t address);
void sketch_assign(Sketch *sketch, Guess *variable, Guess value);
Guess sketch_read(Sketch *sketch);

Mark sketch_mark(const Sketch *sketch);

// Counts the cost and the input since the mark `factor` times.
void sketch_scale(Sketch *sketch, Mark since, double factor);

// Goes on as if what happened since the mark happened `times` more, and each variable kept
// changing by as much.
void sketch_repeat(Sketch *sketch, Mark since, double times);

// Makes every variable that was assigned since the mark unknown.
void sketch_forget(Sketch *sketch, Mark since);
