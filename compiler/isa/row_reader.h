// Reads one row of a description: its name, its fields and its effect.
#pragma once

#include "compiler/front/parser.h"
#include "compiler/isa/layout.h"

// Reads to the end of the parser's range, and lays the row out as the ISA's next. Errors go to the
// parser.
Row *row_read(Parser *parser, const Isa *isa);

// The two halves of that.
void row_read_fields(Parser *parser, const Isa *isa, Row *row, Parts *parts);
void row_read_effect(Parser *parser, const Isa *isa, Row *row);

// Gives NULL, and an error at `position`, if the row has too many.
Field *row_add_field(Parser *parser, Row *row, uint32_t position, Field field);
