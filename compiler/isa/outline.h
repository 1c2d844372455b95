// A description's settings and the lines of its rows, with `from`, `remove` and `replace` carried
// out. Rows are read afterwards, since their meaning depends on the final settings.
#pragma once

#include "compiler/front/lexer.h"
#include "compiler/isa/isa.h"

typedef struct {
    const Source *source;
    uint32_t start, end;
    const char *name;
    bool is_optional;
} RowLine;

// An optional row that is inherited is dropped if its name or its opcodes are wanted, or if it does
// not suit the settings.
static inline bool row_line_gives_way(const RowLine *line) {
    return line->is_optional && line->source->index > 0;
}

typedef enum {
    SETTING_FAMILY,
    SETTING_UNIT,
    SETTING_OPCODE,
    SETTING_REGISTERS,
    SETTING_ACCUMULATOR,
    SETTING_ZERO,
    SETTING_POOL,
    SETTING_ISA,
    SETTING_ABOUT,
    SETTING_FROM,
    SETTING_MINED,
    SETTING_COUNT // also stands for a word that is no setting
} SettingKind;

// Where a setting was made that bears on the others, or on what a row means.
typedef struct {
    SettingKind kind;
    const Source *source;
    uint32_t position, length;
    Isa before;
} SettingLine;

typedef struct {
    Isa *isa; // receives the settings
    Sources *sources;
    GArray *lines;    // of RowLine
    GArray *settings; // of SettingLine, in the order of reading
    bool is_derived;
    bool has_family;
    const Source *optional; // the file whose `optional` line was read last
} Outline;

// For a range that starts with a line. It reads mnemonics, until it is told not to.
Lexer outline_lexer(const Outline *outline, const Source *source, uint32_t start, uint32_t end);

bool outline_read(Outline *outline, const Source *source, GError **error);

// The settings as a description would state them.
void outline_print_settings(const Isa *isa, GString *text);
