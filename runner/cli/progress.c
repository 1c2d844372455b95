#include "runner/cli/progress.h"

#include "runner/cli/terminal.h"

#include <math.h>

enum { BAR_WIDTH = 20 };

struct Progress {
    const char *verb;
    double total, done;
    GTimer *timer;
    char *activity;
    bool is_drawn;
};

Progress *progress_new(const char *verb, double total) {
    Progress *progress = g_new(Progress, 1);
    *progress = (Progress){.verb = verb, .total = total, .timer = g_timer_new()};
    return progress;
}

void progress_free(Progress *progress) {
    progress_hide(progress);
    g_timer_destroy(progress->timer);
    g_free(progress->activity);
    g_free(progress);
}

static char *time_left(const Progress *progress) {
    if (progress->done <= 0)
        return g_strdup("");
    double seconds =
        g_timer_elapsed(progress->timer, NULL) * (progress->total / progress->done - 1);
    long whole = lround(ceil(fmax(seconds, 0)));
    return g_strdup_printf(", %ld:%02ld left", whole / 60, whole % 60);
}

void progress_show(Progress *progress, const char *activity) {
    double share = progress->total > 0 ? fmin(1, progress->done / progress->total) : 0;
    g_autofree char *left = time_left(progress);
    if (terminal_is_interactive(stderr)) {
        g_autofree char *bar = g_strnfill((gsize)(share * BAR_WIDTH), '#');
        // Wrapping is off for the line, so that a narrow terminal cuts it instead of scrolling.
        fprintf(stderr, "\r\033[K\033[?7l[%-*s] %3.0f%%%s  %s %s\033[?7h", BAR_WIDTH, bar,
                100 * share, left, progress->verb, activity);
        progress->is_drawn = true;
    } else if (g_strcmp0(activity, progress->activity) != 0) {
        fprintf(stderr, "%s %s (%.0f%%%s)\n", progress->verb, activity, 100 * share, left);
    }
    g_free(progress->activity);
    progress->activity = g_strdup(activity);
}

void progress_advance(Progress *progress, double work) {
    progress->done += work;
}

void progress_hide(Progress *progress) {
    if (progress->is_drawn)
        fputs("\r\033[K", stderr);
    progress->is_drawn = false;
}
