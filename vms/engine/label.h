// What the engines of one command are called in tables, charts and history.
#pragma once

#include <glib.h>

// A label for each NAME[:OPTION]...: its `as=NAME`, or else the name that its ISA gives itself,
// with its options. Where two descriptions have one name, each file is told by its own:
// "r16@mine.isa". No two labels are equal, and repeats of an engine are numbered.
GStrv engine_labels(const char *const *names, GError **error);

// The same names, but the second "r32" is "r32#2".
GStrv engine_names_numbered(const char *const *names);
