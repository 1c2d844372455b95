// Runs a job in a fresh process.
#pragma once

#include "runner/measure/job.h"

// A crash or a time-out is a reply like any other failure of the cell; an error is one that
// should end the run. With `events` the worker runs under perf. SIGPIPE must be ignored.
Reply *launch_job(const Job *job, const char *events, GError **error);
