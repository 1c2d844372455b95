// Cuts a program down for as long as it keeps some property, such as failing.
#pragma once

#include <stdbool.h>

// `holds` is also asked about texts that do not compile or do not end. The result is the caller's
// to free.
char *shrink(const char *text, bool (*holds)(const char *text, void *context), void *context);
