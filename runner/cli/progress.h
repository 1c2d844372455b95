// How far a long task has come, on stderr: a bar on a terminal, else a line for each new activity.
#pragma once

#include <glib.h>

typedef struct Progress Progress;

// `total` is the work, in any unit that is in proportion to time.
Progress *progress_new(const char *verb, double total);
void progress_free(Progress *progress);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Progress, progress_free)

// Shows what is starting now, and the time left.
void progress_show(Progress *progress, const char *activity);
void progress_advance(Progress *progress, double work);

// Removes the bar until it is next shown, to make way for a message.
void progress_hide(Progress *progress);
