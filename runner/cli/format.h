// Numbers as people read and type them. The program never leaves the C locale, so that these, and
// every printf, give the same text everywhere. Each result is the caller's to free.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

char *format_count(uint64_t count);        // "1,234,567"
char *format_duration(double nanoseconds); // "12.3 ms"

// Reads "65536", "64K", "16M" or "1GiB". A mistake is an ERROR_USAGE that names `option`.
bool parse_size(const char *option, const char *text, uint64_t *size, GError **error);
