// The ir engine, which evaluates the IR as it stands. With no pass and no code generator between a
// front end and the result, it is the reference for any language.
#pragma once

#include "vms/kind/kind.h"

// Runs an IrProgram, in the form that a sandbox runs.
void evaluator_run(void *program, Guest *guest);

bool evaluator_prepare(Executable *executable, const CompileOptions *options, GError **error);
