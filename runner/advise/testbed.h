// Tries edits of an ISA on some programs, and counts what each changes.
#pragma once

#include "runner/advise/programs.h"

typedef struct {
    const Engine *engine; // the one that is edited
    Engine *counter;      // the VM that runs each edit's bytecode
    GPtrArray *programs;  // of AdvisedProgram: those that the ISA can run as it is
    GPtrArray *originals; // what it makes of each
    int64_t steps, bytes; // of them all
} Testbed;

// The engine has an ISA. It and the programs outlive the testbed, which must be cleared whatever
// the result. A program that is beyond the ISA is left out with a warning, if others remain.
bool testbed_open(Testbed *testbed, const Engine *engine, const GPtrArray *programs,
                  GError **error);
void testbed_clear(Testbed *testbed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Testbed, testbed_clear)

// The engine's description with these lines added, and without mined rows.
Isa *testbed_read_unmined(const Testbed *testbed, const char *lines, GError **error);

typedef enum {
    EDIT_WORKS,
    EDIT_LOSES_PROGRAM,
    EDIT_BREAKS_CORE,
    EDIT_BREAKS_ROWS, // the description no longer reads
} EditFate;

// The figures are 0 unless it works, and are the edited ISA's less the present one's.
typedef struct {
    EditFate fate;
    const AdvisedProgram *lost; // the first, for EDIT_LOSES_PROGRAM
    int64_t steps, bytes;       // over all the programs
    double mean;                // the geometric mean of the ratios of their steps, less 1
} EditOutcome;

typedef struct {
    const char *lines; // to add to the description
    EditOutcome outcome;
} Edit;

// Fills in the outcomes of a list of structures that each begin with an Edit. The mined rows stay
// as they are, but for the last ones if an edit needs their opcodes. `activity` is for the progress
// bar.
bool testbed_try(const Testbed *testbed, const GPtrArray *edits, const char *activity,
                 GError **error);
