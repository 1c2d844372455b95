// The progress bar, and its estimate of the time left.
#include "runner/cli/terminal.h"

#include <math.h>

enum { BAR_WIDTH = 20 };

static struct Task {
    const char *verb, *activity; // the second is interned
    double total, done;
    int64_t start; // in microseconds
} task;
static bool is_drawn;

void progress_start(const char *verb, double total) {
    task = (struct Task){.verb = verb, .total = total, .start = g_get_monotonic_time()};
}

static char *time_left(void) {
    if (task.done <= 0)
        return g_strdup("");
    double elapsed = (double)(g_get_monotonic_time() - task.start) / G_USEC_PER_SEC;
    long whole = lround(ceil(fmax(elapsed * (task.total / task.done - 1), 0)));
    return g_strdup_printf(", %ld:%02ld left", whole / 60, whole % 60);
}

void progress_show(const char *activity) {
    double share = task.total > 0 ? fmin(1, task.done / task.total) : 0;
    g_autofree char *left = time_left();
    if (terminal_is_interactive(stderr)) {
        g_autofree char *bar = g_strnfill((gsize)(share * BAR_WIDTH), '#');
        // Wrapping is off for the line, so that a narrow terminal cuts it instead of scrolling.
        fprintf(stderr, "\r\033[K\033[?7l[%-*s] %3.0f%%%s  %s %s\033[?7h", BAR_WIDTH, bar,
                100 * share, left, task.verb, activity);
        is_drawn = true;
    } else if (g_strcmp0(activity, task.activity) != 0) {
        fprintf(stderr, "%s %s (%.0f%%%s)\n", task.verb, activity, 100 * share, left);
    }
    task.activity = g_intern_string(activity);
}

void progress_advance(double work) {
    task.done += work;
}

void progress_hide(void) {
    if (is_drawn)
        fputs("\r\033[K", stderr);
    is_drawn = false;
}
