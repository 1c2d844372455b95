#include "vms/engine/name.h"

#include "support/error.h"

#include <string.h>

static const char path_suffix[] = ".isa";
#define LABEL_OPTION "as="

bool engine_is_path(const char *machine) {
    g_autofree char *lower = g_ascii_strdown(machine, -1);
    return g_str_has_suffix(lower, path_suffix);
}

// A path may hold colons of its own, and a label may end as a path does.
static size_t name_length(const char *text) {
    const char *label = strstr(text, ":" LABEL_OPTION);
    g_autofree char *lower = g_ascii_strdown(text, label ? label - text : -1);
    if (engine_is_path(lower))
        return strlen(lower);
    const char *end = g_strrstr(lower, ".isa:");
    return end ? (size_t)(end - lower) + strlen(path_suffix) : strcspn(text, ":");
}

static bool read_label(const char *name, const char *label, EngineName *parts, GError **error) {
    if (parts->label)
        return FAIL_USAGE(error, "the engine '%s' has more than one " LABEL_OPTION, name);
    parts->label = g_strstrip(g_strdup(label));
    bool is_readable = *parts->label && g_utf8_validate(label, -1, NULL);
    for (; is_readable && *label; label = g_utf8_next_char(label))
        is_readable = !g_unichar_iscntrl(g_utf8_get_char(label));
    return is_readable ||
           FAIL_USAGE(error, "in the engine '%s', " LABEL_OPTION " needs a name of printable UTF-8",
                      name);
}

bool engine_name_split(const char *name, EngineName *parts, GError **error) {
    size_t length = name_length(name);
    *parts = (EngineName){.machine = g_strndup(name, length)};
    g_autoptr(GString) others = g_string_new(NULL);
    g_auto(GStrv) words = g_strsplit(name + length, ":", -1);
    for (char **word = words + (words[0] != NULL); *word; word++) {
        if (!g_str_has_prefix(*word, LABEL_OPTION))
            g_string_append_printf(others, ":%s", *word);
        else if (!read_label(name, *word + strlen(LABEL_OPTION), parts, error))
            return false;
    }
    parts->options = g_strdup(others->str);
    return true;
}

void engine_name_clear(EngineName *parts) {
    g_free(parts->machine);
    g_free(parts->options);
    g_free(parts->label);
}

bool engine_name_has_options(const char *name) {
    return name[name_length(name)] == ':';
}
