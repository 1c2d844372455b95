#include "support/suggest.h"

#include <glib.h>
#include <string.h>

enum { LONGEST_NAME = 64 };

static gboolean same_letter(char a, char b) {
    return g_ascii_tolower(a) == g_ascii_tolower(b);
}

// Counts insertions, deletions, replacements and swaps of neighbours.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = MIN(best, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

char *suggest_hint(const char *typed, const char *const *names) {
    size_t length = strlen(typed);
    size_t tolerance = 1 + length / 5;
    size_t least = tolerance + 1;
    const char *nearest = NULL;
    for (; *names && length <= LONGEST_NAME; names++) {
        if (strlen(*names) > LONGEST_NAME)
            continue;
        size_t distance = edit_distance(typed, length, *names, strlen(*names));
        if (length >= 3 && g_str_has_prefix(*names, typed))
            distance = MIN(distance, tolerance);
        if (distance < least) {
            least = distance;
            nearest = *names;
        }
    }
    return nearest ? g_strdup_printf("; did you mean '%s'?", nearest) : g_strdup("");
}
