// The one way that a command writes to a file that the user names. It claims the file before it
// does its work, and writes it afterwards. docs/commands.md states the rules.
#pragma once

#include "support/files.h"

typedef struct {
    const char *noun;   // "a report"
    const char *format; // as the table of endings in output.c names it: "HTML"
    // Whether a file that starts with these bytes is an earlier output, which may be replaced.
    bool (*recognise)(GBytes *start);
    const char *starts[4]; // or else the ways in which such an output begins, ending in NULL
} OutputKind;

typedef struct Output Output;

// `path` may be "-", a device or a pipe. From now on, nothing can read the file as an input.
Output *output_claim(const char *path, const OutputKind *kind, GError **error);
void output_free(Output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)

bool output_is_stdout(const Output *output);

// Replaces a regular file in one step, so that a failure leaves the old one whole.
bool output_write(const Output *output, const char *text, GError **error);

// Claims a database and the journals that SQLite keeps beside it. Whether a file that is there
// holds a database of ours is for the store to say.
bool output_claim_database(const char *path, GError **error);

// Fails if opening this database would make SQLite delete another file, taking it for a journal.
bool output_check_journals(const char *path, GError **error);
