// The one error domain. A message is complete as it stands: the command line only prints it.
#pragma once

#include <glib.h>
#include <stdbool.h>

#define VMDUEL_ERROR (g_quark_from_static_string("vmduel"))

typedef enum {
    ERROR_INPUT,   // bad input or a failed check
    ERROR_LOCATED, // the same, with a message that already reads "file:line:column: error: ..."
    ERROR_USAGE,
    ERROR_ABSENT,     // a package is not installed, so a caller may go on without what needs it
    ERROR_BEYOND_ISA, // the program needs more than the ISA has, so a caller may go on with others
} ErrorCode;

// Sets an ERROR_INPUT and gives false, so that a caller can return it.
#define FAIL(error, ...) (g_set_error(error, VMDUEL_ERROR, ERROR_INPUT, __VA_ARGS__), false)
#define FAIL_USAGE(error, ...) (g_set_error(error, VMDUEL_ERROR, ERROR_USAGE, __VA_ARGS__), false)
