// Takes apart NAME[:OPTION]...
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *machine; // "r32", "./mine.isa" or "native"
    char *options; // as given, but for the label: ":goto:nofuse", or empty
    char *label;   // from as=NAME, or NULL
} EngineName;

// Checks only the label. Clear `parts` whatever the result.
bool engine_name_split(const char *name, EngineName *parts, GError **error);
void engine_name_clear(EngineName *parts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EngineName, engine_name_clear)

bool engine_is_path(const char *machine);
bool engine_name_has_options(const char *name);
