// Parses text as the file "t.vmc".
#pragma once

#include "compiler/front/ast.h"

#include <criterion/criterion.h>

static inline void program_free(Program *program) {
    module_free(&program->module);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

// Fails the test if the text has a mistake.
Program *parse_good(const char *text);

// The whole message. Fails the test if the text has no mistake. The result is the caller's to free.
char *parse_bad(const char *text, size_t size);

// An '@' in `marked` stands just before the place that the error must point to.
void expect_error(const char *marked, const char *cause);

// `before`, then `count` times `open`, `middle`, `count` times `close`, and `after`.
char *nest(const char *before, const char *open, const char *middle, const char *close,
           const char *after, unsigned count);
