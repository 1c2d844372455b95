// The forms of a row. Each way for its fields to widen, and each choice between a place and a
// constant, gives an ordinary row of one length. So the compiler, the verifier and the miner need
// to know nothing of prefixes, LEB128, the zero register or operands of two kinds.
#pragma once

#include "compiler/front/parser.h"
#include "compiler/isa/layout.h"

// Gives a row that has been read and laid out its members, if it has several forms. Errors go to
// the parser.
void forms_expand(Parser *parser, const Isa *isa, const Parts *parts, Row *row);

// Whether the field reads as 0 when it holds the number of the zero register.
bool row_may_read_zero(const Isa *isa, const Row *row, unsigned field);
