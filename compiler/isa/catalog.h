// The descriptions that ship with the program.
#pragma once

#include <glib.h>

// The main machines and then the variants, each in order of name. The caller frees the vector.
GStrv catalog_names(void);

// The path for a shipped name, or NULL.
char *catalog_path(const char *name);
