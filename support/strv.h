// Building lists of strings.
#pragma once

#include <glib.h>

// GLib has this only from 2.70, as g_strv_builder_addv.
static inline void strv_builder_add_all(GStrvBuilder *builder, const char *const *strings) {
    for (; *strings; strings++)
        g_strv_builder_add(builder, *strings);
}

#define STRV_BUILDER_ADD(builder, ...)                                                             \
    strv_builder_add_all(builder, (const char *const[]){__VA_ARGS__, NULL})
