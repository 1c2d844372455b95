// The worker's side of a job: the only code that runs a guest for bench.
#pragma once

#include "runner/measure/job.h"

// An execution that outlasts the time-out ends the process with SIGPROF.
void passes_perform(const Job *job, Reply *reply);
