// A description's settings and the lines of its rows, with `from`, `remove` and `replace` carried
// out. Rows are read afterwards, since their meaning depends on the final settings.
#pragma once

#include "compiler/front/source.h"
#include "compiler/isa/isa.h"

typedef struct {
    const Source *source;
    uint32_t start, end;
    const char *name;
} RowLine;

typedef struct {
    Isa *isa; // receives the settings
    Sources *sources;
    GArray *lines; // of RowLine
    bool is_derived;
    bool has_family;
} Outline;

bool outline_read(Outline *outline, const Source *source, GError **error);

// The settings as a description would state them.
void outline_print_settings(const Isa *isa, GString *text);
