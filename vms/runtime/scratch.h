// A folder for work in progress. It goes, and every program that was started in it ends, when it is
// freed or when this process ends in any way, SIGKILL included.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Scratch Scratch;

// The names of such folders, for g_pattern_match_simple().
#define SCRATCH_PATTERN "vmduel-????????????????.partial"

// Makes one inside `parent`.
Scratch *scratch_new(const char *parent, GError **error);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

// Where a file of that name would be, for the caller to free.
char *scratch_path(const Scratch *scratch, const char *name);

// Writes a new file, and gives its path. `size` may be -1 for a string.
char *scratch_write(const Scratch *scratch, const char *name, const char *bytes, gssize size,
                    GError **error);

// Runs a command in the C locale, with the folder for its temporary files, and gives its output.
// If it fails, the error holds its messages. Threads may share the scratch.
char *scratch_run(const Scratch *scratch, const char *const *command, GError **error);

// The same in another working folder. What it prints is given whether it fails or not, and is no
// part of the error. `output` may be NULL.
bool scratch_run_in(const Scratch *scratch, const char *folder, const char *const *command,
                    char **output, char **messages, GError **error);
