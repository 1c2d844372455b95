// Makes C that includes shipped headers into one file that needs none.
#pragma once

#include <glib.h>

// Puts each header where it is first included, and nowhere else. One without
// `#pragma once` is put wherever it is included. The caller frees the result.
char *amalgam_of(const char *source, GError **error);
