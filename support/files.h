// Reads a user's files, and keeps a process from writing to a file that it needs for anything else.
// A file is the same by whatever link or spelling it is named, and need not exist yet.
#pragma once

#include "support/error.h"

typedef enum { FILE_READ, FILE_WRITTEN } FileUse;

// Sets `path` aside for `purpose`, such as "the database", until the process ends. A file that is
// written can have no other purpose: a clash is an ERROR_USAGE.
bool files_reserve(const char *path, FileUse use, const char *purpose, GError **error);

// Fails if `path` is reserved for writing. It holds in forked children too.
bool files_check_readable(const char *path, GError **error);

// The first `limit` bytes of a file, after files_check_readable.
GBytes *files_read(const char *path, size_t limit, GError **error);

// The absolute path, without links, of the file that opening `path` would reach or create. The
// name of an open descriptor, such as /dev/stdout, resolves to /proc/PID/fd/N.
char *files_resolve(const char *path);

// The descriptor of this process that a resolved path names, or -1.
int files_descriptor(const char *resolved);

// Whether `path` leads into `folder` or one below it.
bool files_is_inside(const char *path, const char *folder);
