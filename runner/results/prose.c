#include "runner/results/prose.h"

enum { MOST_CELLS_LISTED = 6 };

void prose_add_once(GPtrArray *list, const char *text) {
    if (text && !g_ptr_array_find_with_equal_func(list, text, g_str_equal, NULL))
        g_ptr_array_add(list, (char *)text);
}

static const char *join(const GPtrArray *list, size_t count, const char *separator,
                        const char *last_separator) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            g_string_append(text, i + 1 == count ? last_separator : separator);
        g_string_append(text, list->pdata[i]);
    }
    return g_intern_string(text->str);
}

const char *prose_join(const GPtrArray *list, const char *separator) {
    return join(list, list->len, separator, separator);
}

const char *prose_list(const GPtrArray *list, size_t most) {
    if (list->len <= most)
        return join(list, list->len, ", ", " and ");
    return record_format("%s and %zu more", join(list, most - 1, ", ", ", "), list->len - most + 1);
}

static void free_group(void *group) {
    g_ptr_array_unref(((Group *)group)->members);
    g_free(group);
}

GPtrArray *groups_new(void) {
    return g_ptr_array_new_with_free_func(free_group);
}

void groups_add(GPtrArray *groups, const char *name, const void *member) {
    if (!name)
        return;
    unsigned place = 0;
    while (place < groups->len && !g_str_equal(((Group *)groups->pdata[place])->name, name))
        place++;
    if (place == groups->len)
        g_ptr_array_add(groups, NEW(Group, name, g_ptr_array_new()));
    g_ptr_array_add(((Group *)groups->pdata[place])->members, (void *)member);
}

const char *prose_cell(const CellName *cell) {
    return record_format("%s on %s", cell->case_label, cell->engine);
}

static const char *case_of(const CellName *cell) {
    return cell->case_label;
}

static const char *engine_of(const CellName *cell) {
    return cell->engine;
}

static unsigned count_cells(const GPtrArray *cells, const char *(*part)(const CellName *),
                            const char *name) {
    unsigned count = 0;
    EACH (CellName, cell, cells)
        count += part(cell) == name;
    return count;
}

// Whole cases are named first, then whole engines, and then each cell that neither has covered.
const char *prose_cells(const GPtrArray *all, const GPtrArray *some) {
    static const char *(*const parts[])(const CellName *) = {case_of, engine_of};
    if (some->len == all->len && some->len > 1)
        return record_format("all %u cells", some->len);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autofree bool *is_covered = g_new0(bool, some->len);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        EACH (CellName, cell, some) {
            const char *name = parts[i](cell);
            unsigned count = is_covered[cell_index] ? 0 : count_cells(some, parts[i], name);
            if (count > 1 && count == count_cells(all, parts[i], name)) {
                prose_add_once(names, name);
                is_covered[cell_index] = true;
            }
        }
    EACH (CellName, cell, some)
        if (!is_covered[cell_index])
            prose_add_once(names, prose_cell(cell));
    return prose_list(names, MOST_CELLS_LISTED);
}

const char *prose_ratio(double value) {
    return record_format("%.*f", value < 0.1 ? 3 : (value < 9.995) + (value < 99.95), value);
}
