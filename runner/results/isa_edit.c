#include "runner/results/isa_edit.h"

#include <string.h>

typedef enum { ADDED, REMOVED, CHANGED, CHANGE_COUNT } Change;
static const char *const change_names[CHANGE_COUNT] = {"added", "removed", "changed"};

// In the order in which they are told: what the user did, and then what followed from it.
typedef enum { SETTING, ROW, MINED_ROW, SORT_COUNT } Sort;
static const char *const sort_names[SORT_COUNT] = {"setting", "row", "mined row"};

typedef struct {
    json_t *lines[SORT_COUNT];
    unsigned counts[SORT_COUNT][CHANGE_COUNT];
} Edit;

// Takes both texts, of which one may be null.
static void add_line(Edit *edit, Sort sort, const char *name, json_t *before, json_t *after) {
    Change change = json_is_null(before) ? ADDED : json_is_null(after) ? REMOVED : CHANGED;
    edit->counts[sort][change]++;
    json_array_append_new(edit->lines[sort],
                          json_pack("{ss ss ss so so}", "change", change_names[change], "sort",
                                    sort_names[sort], "name", name, "before", before, "after",
                                    after));
}

static json_t *setting_text(const json_t *isa, const char *column) {
    const json_t *value = json_object_get(isa, column);
    return json_is_integer(value) ? value_format("%d", (int)json_integer_value(value))
                                  : field_take(isa, column);
}

static void compare_settings(Edit *edit, const json_t *before, const json_t *after) {
    static const struct {
        const char *column, *keyword;
    } settings[] = {{"name", "isa"},
                    {"family", "family"},
                    {"unit_bits", "unit"},
                    {"opcode_bits", "opcode"},
                    {"registers", "registers"}};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        const char *column = settings[i].column;
        if (!json_equal(json_object_get(before, column), json_object_get(after, column)))
            add_line(edit, SETTING, settings[i].keyword, setting_text(before, column),
                     setting_text(after, column));
    }
}

// As a description writes it after the name, or null.
static json_t *row_text(const json_t *row) {
    const char *operands = field_text(row, "operands");
    return row ? value_format("%s%s%s", operands, *operands ? "  " : "", field_text(row, "effect"))
               : json_null();
}

static bool differ_beyond_spaces(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, " \t");
        b += strspn(b, " \t");
        if (*a != *b || !*a)
            return *a != *b;
    }
}

static bool is_mined(const json_t *row) {
    return json_is_true(json_object_get(row, "mined"));
}

static json_t *index_rows(const json_t *isa, Sort sort) {
    json_t *rows = json_object();
    FOR_EACH (row, json_object_get(isa, "rows"))
        if (is_mined(row) == (sort == MINED_ROW))
            json_object_set(rows, field_text(row, "name"), row);
    return rows;
}

static void compare_rows(Edit *edit, Sort sort, const json_t *before, const json_t *after) {
    g_autoptr(json_t) old_rows = index_rows(before, sort);
    g_autoptr(json_t) new_rows = index_rows(after, sort);
    const char *name = NULL;
    json_t *row = NULL;
    json_object_foreach (new_rows, name, row) {
        const json_t *old = json_object_get(old_rows, name);
        if (!old ||
            differ_beyond_spaces(field_text(old, "operands"), field_text(row, "operands")) ||
            differ_beyond_spaces(field_text(old, "effect"), field_text(row, "effect")))
            add_line(edit, sort, name, row_text(old), row_text(row));
    }
    json_object_foreach (old_rows, name, row)
        if (!json_object_get(new_rows, name))
            add_line(edit, sort, name, row_text(row), json_null());
}

static json_t *summarise(const Edit *edit) {
    g_autoptr(json_t) parts = json_array();
    for (Sort sort = 0; sort < SORT_COUNT; sort++)
        for (Change change = 0; change < CHANGE_COUNT; change++) {
            unsigned count = edit->counts[sort][change];
            if (count)
                json_array_append_new(parts,
                                      value_format("%u %s%s %s", count, sort_names[sort],
                                                   count == 1 ? "" : "s", change_names[change]));
        }
    g_autofree char *list = values_list(parts, SIZE_MAX);
    return value_text(*list ? list
                            : "the same rows, in another order or with other text around them");
}

json_t *isa_edit(const json_t *before, const json_t *after) {
    Edit edit = {.lines = {json_array(), json_array(), json_array()}};
    compare_settings(&edit, before, after);
    compare_rows(&edit, ROW, before, after);
    compare_rows(&edit, MINED_ROW, before, after);
    json_t *lines = json_array();
    for (Sort sort = 0; sort < SORT_COUNT; sort++) {
        json_array_extend(lines, edit.lines[sort]);
        json_decref(edit.lines[sort]);
    }
    return json_pack("{so so}", "summary", summarise(&edit), "lines", lines);
}
