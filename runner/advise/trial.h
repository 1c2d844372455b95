// Tries an edit of an ISA on some programs, and counts what it changes.
#pragma once

#include "runner/measure/subject.h"

typedef struct {
    char *label; // "maze/small"
    Subject *subject;
    double weight; // in a mean; those of a set add up to 1

    // On the ISA as it is. trials_open() fills these in.
    int64_t steps, bytes;
    IrProgram *ir; // which serves any edit that leaves `lacks` as it is
    unsigned lacks;
    char *shape; // a hash of its sequence of rows
} TrialProgram;

TrialProgram *trial_program_new(const char *label, Subject *subject,
                                double weight); // takes `subject`
void trial_program_free(TrialProgram *program);

typedef struct {
    const Engine *engine; // the one that is edited
    char *machine;        // its name without the options
    Engine *counter;      // the VM that runs each edit's bytecode
    GPtrArray *programs;  // of TrialProgram
    int64_t steps, bytes; // of them all, on the ISA as it is
} Trials;

// The engine has an ISA. It and the programs outlive the trials, which must be cleared whatever the
// result.
bool trials_open(Trials *trials, const Engine *engine, GPtrArray *programs, GError **error);
void trials_clear(Trials *trials);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trials, trials_clear)

typedef enum { EDIT_WORKS, EDIT_BREAKS_CORE, EDIT_REFUSES_PROGRAM } EditFate;

// The figures are 0 unless it works, and are the edited ISA's less the present one's.
typedef struct {
    EditFate fate;
    const TrialProgram *refused; // the first, for EDIT_REFUSES_PROGRAM
    int64_t steps, bytes;        // over all the programs
    double mean;                 // the geometric mean of the ratios of their steps, less 1
} EditOutcome;

// Each edit is some lines to add to the description. The mined rows stay as they are, but for the
// last ones if an edit needs their opcodes. Gives an outcome for each, for the caller to free.
EditOutcome *trials_run(const Trials *trials, const GPtrArray *edits, GError **error);
