// Advice for those who write C, or another language, out of habit.
#pragma once

#include "compiler/front/parser.h"

// Both give NULL if they have none.
const char *hint_for_name(const Token *name); // one that is not declared
const char *hint_for_token(const Parser *parser);
