// Numbers as people read and type them. The program never leaves the C locale, so that these, and
// every printf, give the same text everywhere. Each result is the caller's to free.
#pragma once

#include "runner/statistics/statistics.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

char *format_count(uint64_t count);        // "1,234,567"
char *format_duration(double nanoseconds); // "12.3 ms", or "-" for NaN

// "0.680 [0.660, 0.700] (5 of 6)", without the bounds or the coverage if it has none; "-" for NaN.
char *format_ratio(Interval ratio, const char *coverage);

// Each parser leaves the result as it is if `text` is NULL. A mistake is an ERROR_USAGE that names
// `option`.
bool parse_count(const char *option, const char *text, unsigned least, unsigned most,
                 unsigned *count, GError **error);
bool parse_decimal(const char *option, const char *text, double least, double most, double *number,
                   GError **error);

// Reads "65536", "64K", "16M" or "1GiB".
bool parse_size(const char *option, const char *text, uint64_t *size, GError **error);
// The same for --memory, which has a limit.
bool parse_memory_size(const char *text, uint64_t *size, GError **error);
