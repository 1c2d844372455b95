// Reads NAME[:OPTION]...
#pragma once

#include "vms/kind/kind.h"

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

// Sets the options of an engine that has its name and kind, from text such as ":goto:nofuse".
bool engine_read_options(Engine *engine, const char *text, GError **error);

// The options that take a number, without their =. The caller frees them.
GStrv engine_numeric_options(void);

// Such an option's number; -1 if the text is none.
int engine_read_number(const char *text);

// Any name that no kind has is taken for an ISA's.
const EngineKind *engine_kind_find(const char *machine);

// Loads an ISA by name or path. An unknown name is an ERROR_USAGE, with a suggestion.
Isa *engine_load_isa(const char *name, GError **error);
