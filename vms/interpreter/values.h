// What the options `tos` and `values=` ask of an engine that runs bytecode.
#pragma once

#include "vms/interpreter/boxes.h"
#include "vms/interpreter/interpreter.h"
#include "vms/trace/trace.h"

// Refuses those that do not suit the engine's ISA or its dispatch.
bool values_check_options(const Engine *engine, GError **error);

// Derives Interpreter.variants, once the ISA has its mined rows.
bool values_open(const Engine *engine, GError **error);

// The instrumented VM that counts what this engine does.
VmOptions values_probe_options(const Engine *engine);

// Gives the executable's boxes, if its engine has any, and marks that phase.
bool values_load(Executable *executable, Boxes **boxes, GError **error);

// As trace_run(), and fills in the ledger. Fails if the VM has mishandled a box.
bool values_trace(const Executable *executable, Trace *trace, Sandbox *sandbox, Trap *trap,
                  Ledger *ledger, GError **error);
