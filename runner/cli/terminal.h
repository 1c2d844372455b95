// Colour and messages. Colour appears only on a terminal, and never if NO_COLOR is set.
#pragma once

#include "compiler/module/module.h"

#include <stdio.h>

typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_GOOD, STYLE_WARNING, STYLE_BAD } Style;

// These bracket a process's use of stdout. The second reports the first write that failed, unless
// it was only that the reader had left.
void terminal_open_output(void);
bool terminal_flush_output(GError **error);

bool terminal_is_interactive(FILE *stream);
void terminal_print(FILE *stream, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

// One line on stderr: "vmduel: LABEL: message".
void terminal_say(Style style, const char *label, const char *format, ...) G_GNUC_PRINTF(3, 4);
#define terminal_note(...) terminal_say(STYLE_BOLD, "note", __VA_ARGS__)
#define terminal_warning(...) terminal_say(STYLE_WARNING, "warning", __VA_ARGS__)
#define terminal_error(...) terminal_say(STYLE_BAD, "error", __VA_ARGS__)
void terminal_report(const GError *error);

// A program's warnings, but for those that have been shown already.
void terminal_warn_of(const Module *module);

// How far the process's long task has come, on stderr: a bar on a terminal, else a line for each
// new activity. `total` is the work, in any unit that is in proportion to time.
void progress_start(const char *verb, double total);
void progress_show(const char *activity); // what is starting now, with the time left
void progress_advance(double work);
void progress_hide(void); // until it is next shown; the messages above do this for themselves
