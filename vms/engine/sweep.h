// One numeric option of an engine, taken through several values: "registers=4,8,16".
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *option; // "registers", interned; NULL if nothing is swept
    GArray *values;     // of int, rising
} Sweep;

// A mistake is an ERROR_USAGE. NULL is no sweep. Clear it whatever the result.
bool sweep_read(const char *text, Sweep *sweep, GError **error);
void sweep_clear(Sweep *sweep);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sweep, sweep_clear)

static inline int sweep_value(const Sweep *sweep, unsigned point) {
    return g_array_index(sweep->values, int, point);
}

// The first engine at each value, then the second at each, and so on. The caller frees the names.
GStrv sweep_expand(const Sweep *sweep, const char *const *engines, GError **error);

// What all the points of a curve are called, from the label of its first. The caller frees it.
char *sweep_curve_label(const Sweep *sweep, const char *first_label);
