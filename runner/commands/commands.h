// The commands, in the order of the help. Each is defined in a file of its own.
#pragma once

#include "runner/cli/command.h"

// clang-format off: it would indent each line further
#define COMMANDS(X)                                                                                \
    X(run) X(explain) X(bench) X(report) X(export) X(runs) X(note) X(compare) X(merge)             \
    X(breakeven) X(peers) X(isa) X(emit) X(doctor) X(worker)
// clang-format on

#define DECLARE_COMMAND(name) extern const Command name##_command;
COMMANDS(DECLARE_COMMAND)
