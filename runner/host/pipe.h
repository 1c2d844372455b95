// Whole messages between a process and its child.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Reads to the end, or writes everything, and closes the descriptor. A NUL follows what was read.
GBytes *pipe_receive(int descriptor);
bool pipe_send(int descriptor, GBytes *bytes);
