// The commands, each in a file of its own. runner/main.c lists them in the order of the help.
#pragma once

#include "runner/cli/command.h"

extern const Command run_command;
