// Says what was probably meant, where a description uses a form that the format does not have.
#pragma once

#include "compiler/front/parser.h"

// For a Lexer's `stray_hint` and a Parser's `hint`.
const char *isa_hint_for_stray(const char *at);
const char *isa_hint_for_token(const Parser *parser);

// Fails if the line at `start`, which need not be made of tokens, begins with what can only be a
// badly spelt name: a row's, an ISA's or a parent's.
bool isa_check_line_start(const Sources *sources, const Source *source, const char *start,
                          GError **error);
