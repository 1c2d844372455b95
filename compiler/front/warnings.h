// Finds what compiles, but would mean something else in C. docs/language.md lists the kinds.
#pragma once

#include "compiler/front/ast.h"

// Each reads "file:line:column: warning: cause", then the line, then a caret. They are in the order
// of the source, and the caller frees them.
GStrv warnings_find(const Module *module);

// For the front end, which must ask before it folds constants or drops their text.
void warnings_check_operation(GArray *warnings, const Link *link, const Expr *left,
                              const Expr *right);
void warnings_check_stored(GArray *warnings, const Static *storage, const Expr *value);
void warnings_check_string(GArray *warnings, uint32_t position, const char *text, size_t length);
