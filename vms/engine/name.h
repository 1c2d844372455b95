// Reads NAME[:OPTION]...
#pragma once

#include "vms/engine/engine.h"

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

// Sets the engine's kind and options, and finds its compiler. Gives the ISA's name or path, which
// is empty for an engine that has none, for the caller to free.
char *engine_read_name(Engine *engine, GError **error);

// Loads an ISA by name or path. An unknown name is an ERROR_USAGE, with a suggestion.
Isa *engine_load_isa(const char *name, GError **error);
