// The curves of a run with --sweep, as a table with a line for each point.
#pragma once

#include "runner/tables/tables.h"

typedef enum { SWEEP_FIGURES, SWEEP_FIGURES_AND_BARS } SweepForm;

Table *table_of_sweep(const StoredRun *run, SweepForm form);
