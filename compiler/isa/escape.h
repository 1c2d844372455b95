// Escape rows, in which a field names the operation, and rows that a sub-opcode tells apart.
#pragma once

#include "compiler/front/parser.h"
#include "compiler/isa/isa.h"

// Stands for the operation while the row is read. Being ordered, it is neither folded nor moved.
static inline Op escape_placeholder(unsigned arity, bool has_result) {
    static const Op placeholders[2][OP_OPERANDS + 1] = {
        {OP_COUNT, OP_WRITE, OP_GLOBAL_SET, OP_MEMORY_COPY},
        {OP_READ, OP_HOST, OP_TABLE_FIND, OP_COUNT}};
    return arity <= OP_OPERANDS ? placeholders[has_result][arity] : OP_COUNT;
}

// Gives a row that has a selector, and has its forms, its members. It shares the opcode of the row
// before it, if their selectors have the same name and bits, and hold them all. Errors go to the
// parser.
void escape_expand(Parser *parser, const Isa *isa, Row *row);
