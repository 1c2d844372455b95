// The last line of a cache entry: a checksum of its name and of all before it. It is a comment to
// a C compiler, and linkers and loaders do not read that far.
#pragma once

#include <glib.h>
#include <stdbool.h>

#define SEAL_PREFIX "\n/* vmduel "
enum { SEAL_SIZE = sizeof SEAL_PREFIX "0123456789abcdef */\n" - 1 };

void seal_append(GString *contents, const char *name);

// The file's contents without the seal, or NULL if it is missing or is not as it was sealed.
GBytes *seal_read(const char *folder, const char *name);

// Whether the file ends in a seal, right or wrong.
bool seal_is_present(const char *path);
