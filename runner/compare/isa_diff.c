// What an edit did to an ISA.
#include "runner/compare/comparison.h"

#include <string.h>

static const char added[] = "added", removed[] = "removed", changed[] = "changed";
static const char setting[] = "setting", listed_row[] = "row", mined_row[] = "mined row";

static void add_line(GPtrArray *lines, const char *sort, const char *name, const char *before,
                     const char *after) {
    const char *change = !before ? added : !after ? removed : changed;
    g_ptr_array_add(lines, NEW(IsaLine, change, sort, record_text(name), {before, after}));
}

static void compare_text(GPtrArray *lines, const char *keyword, const char *before,
                         const char *after) {
    if (g_strcmp0(before, after) != 0)
        add_line(lines, setting, keyword, before, after);
}

static void compare_number(GPtrArray *lines, const char *keyword, int64_t before, int64_t after) {
    compare_text(lines, keyword, record_format("%d", (int)before), record_format("%d", (int)after));
}

// The mined rows come last, and the miner writes each on a line of its own.
size_t isa_first_mined_row(const IsaRecord *isa) {
    size_t first = json_array_size(isa->rows);
    g_auto(GStrv) lines = g_strsplit(isa->mined_text, "\n", -1);
    for (char **line = lines; *line && first > 0; line++)
        first -= g_str_has_prefix(*line, "fused ");
    return first;
}

// The rows of one sort, as an object from each name to what a description writes after that name.
static json_t *index_rows(const IsaRecord *isa, const char *sort) {
    size_t first_mined = isa_first_mined_row(isa);
    json_t *definitions = json_object();
    FOR_EACH (row, isa->rows) {
        const char *operands = field_text(row, "operands");
        if ((row_index >= first_mined) == (sort == mined_row))
            json_object_set_new(definitions, field_text(row, "name"),
                                json_string(record_format("%s%s%s", operands, *operands ? "  " : "",
                                                          field_text(row, "effect"))));
    }
    return definitions;
}

static bool differ_beyond_spaces(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, " \t");
        b += strspn(b, " \t");
        if (*a != *b || !*a)
            return *a != *b;
    }
}

static void compare_rows(GPtrArray *lines, const char *sort, const IsaRecord *before,
                         const IsaRecord *after) {
    g_autoptr(json_t) old_rows = index_rows(before, sort);
    g_autoptr(json_t) new_rows = index_rows(after, sort);
    const char *name = NULL;
    json_t *row = NULL;
    json_object_foreach (new_rows, name, row) {
        const char *old = field_text(old_rows, name);
        if (!old || differ_beyond_spaces(old, json_string_value(row)))
            add_line(lines, sort, name, record_text(old), record_text(json_string_value(row)));
    }
    json_object_foreach (old_rows, name, row)
        if (!json_object_get(new_rows, name))
            add_line(lines, sort, name, record_text(json_string_value(row)), NULL);
}

const char *isa_diff_summary(const GPtrArray *lines) {
    static const char *const sorts[] = {setting, listed_row, mined_row, NULL};
    static const char *const changes[] = {added, removed, changed, NULL};
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (const char *const *sort = sorts; *sort; sort++)
        for (const char *const *change = changes; *change; change++) {
            unsigned count = 0;
            EACH (IsaLine, line, lines)
                count += line->sort == *sort && line->change == *change;
            if (count)
                PROSE_ADD(parts, "%u %s%s %s", count, *sort, PLURAL(count), *change);
        }
    return parts->len ? prose_list(parts, SIZE_MAX)
                      : "the same rows, in another order or with other text around them";
}

// What the user did is told first, and then what followed from it.
GPtrArray *isa_diff(const IsaRecord *before, const IsaRecord *after) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    compare_text(lines, "isa", before->name, after->name);
    compare_text(lines, "family", before->family, after->family);
    compare_number(lines, "unit", before->unit_bits, after->unit_bits);
    compare_number(lines, "opcode", before->opcode_bits, after->opcode_bits);
    compare_number(lines, "registers", before->registers, after->registers);
    compare_rows(lines, listed_row, before, after);
    compare_rows(lines, mined_row, before, after);
    return lines;
}

void isa_cache_clear(IsaCache *cache) {
    g_datalist_clear(&cache->known);
}

static const IsaRecord *recall_isa(IsaCache *cache, const char *hash) {
    static const char query[] = "SELECT * FROM isas WHERE hash = ?";
    IsaRecord *isa = g_datalist_get_data(&cache->known, hash);
    if (!isa && (isa = store_select_one(cache->store, isa_type(), query, "s", hash)))
        g_datalist_set_data_full(&cache->known, hash, isa, record_free);
    return isa;
}

// NULL if the engine's ISA is the same in both runs, or it has none.
static const GPtrArray *recall_diff(IsaCache *cache, const EngineMatch *engines) {
    const char *old = engines->side[BEFORE]->record.description;
    const char *new = engines->side[AFTER]->record.description;
    if (!old || !new || old == new || !recall_isa(cache, old) || !recall_isa(cache, new))
        return NULL;
    const char *both = record_format("%s %s", old, new);
    GPtrArray *lines = g_datalist_get_data(&cache->known, both);
    if (!lines) {
        lines = isa_diff(recall_isa(cache, old), recall_isa(cache, new));
        g_datalist_set_data_full(&cache->known, both, lines, (GDestroyNotify)g_ptr_array_unref);
    }
    return lines;
}

GPtrArray *isa_edits(const StoredRun *after, const GPtrArray *matches, IsaCache *cache) {
    GPtrArray *edits = KEPT_LIST(after, g_free);
    EACH (EngineMatch, engines, matches) {
        const GPtrArray *lines = IN_BOTH(engines) ? recall_diff(cache, engines) : NULL;
        if (!lines)
            continue;
        unsigned place = 0;
        while (place < edits->len && ((IsaEdit *)edits->pdata[place])->lines != lines)
            place++;
        if (place == edits->len)
            g_ptr_array_add(edits, NEW(IsaEdit, KEPT_LIST(after, NULL), lines));
        prose_add_once(((IsaEdit *)edits->pdata[place])->engines, engines->name);
    }
    return edits;
}
