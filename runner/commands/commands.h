// The commands, each in a file of its own. runner/main.c lists them in the order of the help.
#pragma once

#include "runner/cli/command.h"

extern const Command run_command;
extern const Command explain_command;
extern const Command bench_command;
extern const Command report_command;
extern const Command export_command;
extern const Command runs_command;
extern const Command note_command;
extern const Command compare_command;
extern const Command merge_command;
extern const Command breakeven_command;
extern const Command peers_command;
extern const Command isa_command;
extern const Command doctor_command;
extern const Command worker_command;
