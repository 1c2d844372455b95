// Picks out the fields of a JSON object that a test wants to compare.
#pragma once

#include "runner/fields.h"

// Copies the fields that `keys` names, separated by spaces; an absent one becomes null. Gives `to`.
static inline json_t *fields_copy(json_t *to, const json_t *from, const char *keys) {
    g_auto(GStrv) names = g_strsplit(keys, " ", -1);
    for (char **name = names; *name; name++)
        json_object_set_new(to, *name, field_take(from, *name));
    return to;
}
