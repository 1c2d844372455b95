// Runs a job in a fresh process.
#pragma once

#include "runner/measure/job.h"

// A crash or a time-out is a reply like any other failure of the cell; an error is one that
// should end the run. SIGPIPE must be ignored.
//
// With `events` the worker runs under perf, and the figures gain "counts", the totals of all its
// timed executions as perf_parse gives them. If perf itself fails, that is no fault of the cell:
// the reply is good, and has only "complaint", which says why.
Reply *launch_job(const Job *job, const char *events, GError **error);
