// Writes small programs into the test's folder.
#pragma once

#include "tests/support/cli.h"

#include <criterion/criterion.h>
#include <string.h>

#define BRIEFLY " --trials 2 --executions 1"

// A C file that includes the usual headers and WASI's, with these statements as its main.
void guest_write_c(const char *name, const char *statements);

// NAME.wasm, from the fields of a module in the text format.
void guest_write_wasm(const char *name, const char *fields);
