// Which rows an ISA should gain for some programs, and what each that it has is worth to them.
#pragma once

#include "runner/advise/trial.h"

typedef struct {
    const Row *row;
    EditOutcome outcome;
} Removal;

typedef struct {
    char *row; // as a line of a description
    unsigned opcodes;
    char *displaced; // the rows that must go to free those, as `remove` lists them; or NULL
    EditOutcome outcome;
} Addition;

typedef struct {
    Trials trials;
    GPtrArray *additions; // of Addition, the best first. Each saves steps
    GPtrArray *removals;  // of Removal, for each row of the description, the cheapest first
} Advice;

// The arguments are as for trials_open(). Clear the advice whatever the result.
bool advice_make(Advice *advice, const Engine *engine, GPtrArray *programs, GError **error);
void advice_clear(Advice *advice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Advice, advice_clear)

// To standard output.
void advice_print(const Advice *advice);

// Gives a TrialProgram for each small case of these workloads, which are named as for `bench`.
// `input_path` is the file that feeds a bare program, or NULL.
GPtrArray *advice_load_programs(const char *const *names, const char *input_path, GError **error);
