#include "vms/engine/sweep.h"

#include "support/error.h"
#include "vms/engine/name.h"

enum { MOST_POINTS = 64 };

static int rising(const void *a, const void *b) {
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

static bool read_values(const char *list, Sweep *sweep, GError **error) {
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    for (char **word = words; *word; word++) {
        int value = engine_read_number(g_strstrip(*word));
        if (!**word)
            return FAIL_USAGE(error, "--sweep has an empty value in '%s'", list);
        if (value < 0)
            return FAIL_USAGE(error, "--sweep takes whole numbers from 0 to %d, not '%s'", INT_MAX,
                              *word);
        g_array_append_val(sweep->values, value);
    }
    g_array_sort(sweep->values, rising);
    for (unsigned i = 1; i < sweep->values->len; i++)
        if (sweep_value(sweep, i) == sweep_value(sweep, i - 1))
            return FAIL_USAGE(error, "--sweep has the value %d twice", sweep_value(sweep, i));
    return (sweep->values->len >= 2 && sweep->values->len <= MOST_POINTS) ||
           FAIL_USAGE(error, "--sweep takes from 2 to %d values, not %u", MOST_POINTS,
                      sweep->values->len);
}

bool sweep_read(const char *text, Sweep *sweep, GError **error) {
    *sweep = (Sweep){.values = g_array_new(false, false, sizeof(int))};
    if (!text)
        return true;
    g_auto(GStrv) parts = g_strsplit(text, "=", 2), options = engine_numeric_options();
    if (g_strv_length(parts) < 2 || !g_strv_contains((const char *const *)options, parts[0])) {
        g_autofree char *list = g_strjoinv(" or ", options);
        return FAIL_USAGE(error, "--sweep takes OPTION=A,B,..., where OPTION is %s, not '%s'", list,
                          text);
    }
    sweep->option = g_intern_string(parts[0]);
    return read_values(parts[1], sweep, error);
}

void sweep_clear(Sweep *sweep) {
    g_clear_pointer(&sweep->values, g_array_unref);
}

// A label cannot hold a colon.
static char *name_at(const Sweep *sweep, const EngineName *parts, unsigned point) {
    g_autofree char *word = g_strdup_printf("%s=%d", sweep->option, sweep_value(sweep, point));
    return g_strconcat(parts->machine, parts->options, ":", word, parts->label ? ":as=" : NULL,
                       parts->label, "/", word, NULL);
}

GStrv sweep_expand(const Sweep *sweep, const char *const *engines, GError **error) {
    if (!sweep->option)
        return g_strdupv((char **)engines);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (; *engines; engines++) {
        g_auto(EngineName) parts = {0};
        if (!engine_name_split(*engines, &parts, error))
            return NULL;
        for (unsigned point = 0; point < sweep->values->len; point++) {
            g_autofree char *name = name_at(sweep, &parts, point);
            g_strv_builder_add(names, name);
        }
    }
    return g_strv_builder_end(names);
}

char *sweep_curve_label(const Sweep *sweep, const char *first_label) {
    g_autofree char *word = g_strdup_printf("%s=%d", sweep->option, sweep_value(sweep, 0));
    const char *at = g_strrstr(first_label, word);
    return at && at > first_label ? g_strdup_printf("%.*s%s", (int)(at - 1 - first_label),
                                                    first_label, at + strlen(word))
                                  : g_strdup(first_label);
}
