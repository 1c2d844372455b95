// The C with which a handler gets at its operands. Fields are f0, f1, ...: a description's own
// names never become C.
#pragma once

#include "compiler/isa/isa.h"

// Declares each field's variable. `form` gives where the fields lie, and is the row itself or its
// shortest form after some prefix. The pc is then already past that prefix.
void operands_print_fields(GString *out, const Isa *isa, const Row *row, const Row *form,
                           bool is_bare);

// An expression for what the field stands for. It is an lvalue if the row writes the field. If that
// is a place, slots must be bare.
void operands_print_value(GString *out, const Isa *isa, const Row *row, unsigned index);

// For other slots, its two parts. The first is `TEST ? MACRO(CONSTANT) : ` if the field may hold a
// constant in place of a register, and otherwise nothing. `macro` may be empty.
void operands_print_constant_case(GString *out, const Isa *isa, const Row *row, unsigned index,
                                  const char *macro);
void operands_print_place(GString *out, const Row *row, unsigned index);
