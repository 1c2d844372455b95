// Writes a user's text into C so that it stays text, whatever bytes it has.
#pragma once

#include <glib.h>

// As the rest of a // comment, with the end of the line.
void c_text_comment(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

// As a string literal; NULL gives NULL.
void c_text_string(GString *out, const char *text);
