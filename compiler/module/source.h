// Source files, positions in them, and errors that point at a position.
#pragma once

#include "support/error.h"

#include <stdint.h>

// A position is one number for a byte of any file in a set: the file's base plus the offset.
// 0 is no position.
typedef struct {
    char *name;
    // With no byte-order mark, LF line ends and a NUL after it. Comments may hold any bytes, so
    // pass it through g_utf8_make_valid() before showing it.
    char *text;
    uint32_t size;
    uint32_t base;
    uint32_t index;      // in its set
    GArray *line_starts; // of uint32_t offsets; line 1 is the first
    // A compiled module. Its `text` is its bytes, which are not for showing, and it has no lines of
    // its own: a position in it is located in a file that it was compiled from, or nowhere.
    bool is_binary;
    bool is_missing; // such a file that could not be read; blank lines stand in for its text
} Source;

typedef struct {
    const Source *source;
    uint32_t line; // from 1
} Location;

typedef struct Sources Sources;

Sources *sources_new(void);
void sources_free(Sources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)

// From now on the set loads only files that lie in or below one of `folders`, a NULL-ended list,
// and exact copies of the files in the folder `library`, which can give nothing away, unless that
// is NULL. `rule` tells a user so.
void sources_confine(Sources *sources, const char *const *folders, const char *library,
                     const char *rule);
void sources_confine_like(Sources *sources, const Sources *model);
bool sources_are_confined(const Sources *sources);

// Fails if the set may not load that file.
bool sources_check_reach(const Sources *sources, const char *path, GError **error);

// Both add a file to the set, which owns it. Their errors are ERROR_INPUT, and name the file.
const Source *sources_load(Sources *sources, const char *path, GError **error);
const Source *sources_add(Sources *sources, const char *name, const char *text, size_t size,
                          GError **error);

// From `offset` in a binary on, the code comes from this line of a file. Line 0 is none.
typedef struct {
    uint32_t offset, file, line;
} LineMark;

// Adds the marks, in order of offset, and the paths that they number.
typedef void LineFinder(const void *context, GArray *marks, GPtrArray *paths);

// Starts an empty set with a binary. The files that it was compiled from join the set only when it
// is first counted or a position is located, so a program that merely runs never pays for them,
// and sources_confine() can still come first.
const Source *sources_add_binary(Sources *sources, const char *name, GBytes *bytes,
                                 LineFinder *find_lines, const void *context);

uint32_t sources_count(const Sources *sources);
const Source *sources_get(const Sources *sources, uint32_t index);

// The location's source is NULL for position 0, and for one in a binary that has no line.
Location sources_locate(const Sources *sources, uint32_t position);

// From 1, in characters. It takes time in proportion to the line, so it is for messages. The
// position is not in a binary.
uint32_t sources_column(const Sources *sources, uint32_t position);

// A line's bytes, without its end.
const char *source_line(const Source *source, uint32_t line, uint32_t *length);

// "file:line:column: label: cause", then the line, then a caret; or in a binary,
// "file: offset 0x1f: label: cause". The caller frees it.
char *sources_describe(const Sources *sources, uint32_t position, const char *label,
                       const char *cause);

// Sets an ERROR_LOCATED, described so with the label "error". For
// position 0 it sets the bare cause as an ERROR_INPUT. Gives false, so that a caller can return it.
bool sources_fail(const Sources *sources, uint32_t position, GError **error, const char *format,
                  ...) G_GNUC_PRINTF(4, 5);
