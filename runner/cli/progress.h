// How far the process's long task has come, on stderr: a bar on a terminal, else a line for each
// new activity.
#pragma once

// `total` is the work, in any unit that is in proportion to time.
void progress_start(const char *verb, double total);

// Shows what is starting now, and the time left.
void progress_show(const char *activity);
void progress_advance(double work);

// Removes the bar until it is next shown. The messages of terminal.h do this for themselves.
void progress_hide(void);
