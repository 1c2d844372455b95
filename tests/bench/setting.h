// Small workloads in the test's folder, and a way to stop a bench run part of the way through.
#pragma once

#include "runner/fields.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>

#define BRIEFLY " --trials 2 --executions 1"

// Writes sum.vmc, which adds up its input's bytes, and the scripts a.lua, b.lua and c.lua for it.
void setting_write_workloads(void);

// Starts `vmduel bench ARGUMENTS`, and runs `action` once it has begun to time the workload b.
// There, $! is the process. Gives the run's exit status.
CliResult setting_interrupt(const char *arguments, const char *action);

void setting_expect_all_ok(const json_t *document, size_t count);
