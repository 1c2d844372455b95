#include "vms/engine/label.h"

#include "vms/engine/name.h"

#include <string.h>

typedef struct {
    const char *name;
    EngineName parts;
    char *file;  // absolute; NULL unless the engine is named by a path
    char *title; // what its machine calls itself
} Entry;

static void clear_entry(void *data) {
    Entry *entry = data;
    engine_name_clear(&entry->parts);
    g_free(entry->file);
    g_free(entry->title);
}

static bool add_entry(GArray *entries, const char *name, GError **error) {
    g_array_set_size(entries, entries->len + 1);
    Entry *entry = &g_array_index(entries, Entry, entries->len - 1);
    entry->name = name;
    if (!engine_name_split(name, &entry->parts, error))
        return false;
    const char *machine = entry->parts.machine;
    if (!engine_is_path(machine)) {
        entry->title = g_strdup(machine);
        return true;
    }
    g_autoptr(Isa) isa = engine_load_isa(machine, error);
    entry->file = g_canonicalize_filename(machine, NULL);
    entry->title = isa ? g_strdup(isa->name) : NULL;
    return isa != NULL;
}

static bool is_same_machine(const Entry *a, const Entry *b) {
    return g_str_equal(a->title, b->title) && g_strcmp0(a->file, b->file) == 0;
}

// As little of the entry's path as tells it from its namesakes, or NULL if it needs none.
static char *distinction(const GArray *entries, const Entry *entry) {
    if (!entry->file)
        return NULL;
    const char *base_name = strrchr(entry->file, '/');
    bool has_namesake = false;
    for (unsigned i = 0; i < entries->len; i++) {
        const Entry *other = &g_array_index(entries, Entry, i);
        if (other->parts.label || !g_str_equal(other->title, entry->title) ||
            is_same_machine(other, entry))
            continue;
        if (other->file && g_str_has_suffix(other->file, base_name))
            return g_strdup(entry->parts.machine);
        has_namesake = true;
    }
    return has_namesake ? g_strdup(base_name + 1) : NULL;
}

static char *label_of(const GArray *entries, const Entry *entry) {
    if (entry->parts.label)
        return g_strdup(entry->parts.label);
    g_autofree char *file = distinction(entries, entry);
    return g_strconcat(entry->title, file ? "@" : "", file ? file : "", entry->parts.options, NULL);
}

// Only a repeat of one engine may want the label of another, and numbering must set it apart.
static bool check_labels(const GArray *entries, GStrv wanted, GStrv numbered, GError **error) {
    for (unsigned i = 0; i < entries->len; i++) {
        for (unsigned j = 0; j < i; j++) {
            const Entry *a = &g_array_index(entries, Entry, j);
            const Entry *b = &g_array_index(entries, Entry, i);
            bool is_repeat =
                is_same_machine(a, b) && g_str_equal(a->parts.options, b->parts.options);
            if (g_str_equal(numbered[i], numbered[j]) ||
                (!is_repeat && g_str_equal(wanted[i], wanted[j])))
                return FAIL_USAGE(error,
                                  "the engines '%s' and '%s' would both be called '%s'; give one "
                                  "another name with as=NAME",
                                  a->name, b->name, numbered[j]);
        }
    }
    return true;
}

GStrv engine_labels(const char *const *names, GError **error) {
    g_autoptr(GArray) entries = g_array_new(FALSE, TRUE, sizeof(Entry));
    g_array_set_clear_func(entries, clear_entry);
    for (; *names; names++)
        if (!add_entry(entries, *names, error))
            return NULL;
    g_auto(GStrv) wanted = g_new0(char *, entries->len + 1);
    for (unsigned i = 0; i < entries->len; i++)
        wanted[i] = label_of(entries, &g_array_index(entries, Entry, i));
    g_auto(GStrv) labels = engine_names_numbered((const char *const *)wanted);
    return check_labels(entries, wanted, labels, error) ? g_steal_pointer(&labels) : NULL;
}

GStrv engine_names_numbered(const char *const *names) {
    GStrv numbered = g_strdupv((char **)names);
    for (size_t i = 0; names[i]; i++) {
        unsigned uses = 1;
        for (size_t j = 0; j < i; j++)
            uses += g_str_equal(names[i], names[j]);
        if (uses > 1) {
            g_free(numbered[i]);
            numbered[i] = g_strdup_printf("%s#%u", names[i], uses);
        }
    }
    return numbered;
}
