// A run's document as tables on the terminal.
#pragma once

#include "runner/cli/terminal.h"
#include "runner/fields.h"

// The tables go to stdout, and the doubts to stderr.
void results_view_print(const json_t *document);

Style results_view_verdict_style(const json_t *ratio);
