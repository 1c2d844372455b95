#include "compiler/isa/isa.h"

#include "compiler/isa/catalog.h"
#include "compiler/isa/encoding.h"
#include "compiler/isa/match.h"
#include "compiler/isa/outline.h"
#include "compiler/isa/row_reader.h"

#include <string.h>

enum { COSTLIEST_SHOWN = 4 };

static const char *missing_setting(const Outline *outline) {
    const Isa *isa = outline->isa;
    if (!isa->name)
        return "the description needs a name: 'isa NAME'";
    if (!outline->has_family)
        return "the description needs 'family stack' or 'family register'";
    if (!isa->unit_bits || !isa->opcode_bits)
        return "the description needs 'unit BITS' and 'opcode BITS'";
    return NULL;
}

// For "%.*s" in a message.
#define SETTING_TEXT(line)                                                                         \
    (int)(line)->length, (line)->source->text + ((line)->position - (line)->source->base)

static const SettingLine *last_setting(const Outline *outline, SettingKind kind) {
    for (unsigned i = outline->settings->len; i-- > 0;)
        if (g_array_index(outline->settings, SettingLine, i).kind == kind)
            return &g_array_index(outline->settings, SettingLine, i);
    return NULL;
}

// Points at the later of the two, since the earlier may be inherited.
static bool fail_clash(const Outline *outline, SettingKind one, SettingKind other,
                       const char *cause, GError **error) {
    const SettingLine *first = last_setting(outline, one), *second = last_setting(outline, other);
    const SettingLine *earlier = MIN(first, second), *later = MAX(first, second);
    Location place = sources_locate(outline->sources, earlier->position);
    return sources_fail(outline->sources, later->position, error, "%s; '%.*s' is set at %s:%u",
                        cause, SETTING_TEXT(earlier), place.source->name, place.line);
}

static bool check_settings(const Outline *outline, const Source *source, GError **error) {
    const Isa *isa = outline->isa;
    const char *missing = missing_setting(outline);
    if (missing)
        return sources_fail(outline->sources, source->base, error, "%s", missing);
    if (isa->opcode_bits > isa->unit_bits)
        return fail_clash(outline, SETTING_OPCODE, SETTING_UNIT,
                          "the opcode is wider than the unit", error);
    if (isa->has_zero && isa->family == FAMILY_STACK)
        return fail_clash(outline, SETTING_FAMILY, SETTING_ZERO, "a stack machine has no registers",
                          error);
    if (isa->has_zero && isa->registers == REGISTERS_UNLIMITED)
        return fail_clash(outline, SETTING_REGISTERS, SETTING_ZERO,
                          "the zero register comes after the last, so there must be a last", error);
    if (isa->family == FAMILY_REGISTER)
        return isa->registers ||
               sources_fail(outline->sources, last_setting(outline, SETTING_FAMILY)->position,
                            error, "a register machine needs 'registers COUNT'");
    if (isa->registers)
        return fail_clash(outline, SETTING_FAMILY, SETTING_REGISTERS,
                          "a stack machine has no registers", error);
    return !isa->has_accumulator || fail_clash(outline, SETTING_FAMILY, SETTING_ACCUMULATOR,
                                               "a stack machine has no accumulator", error);
}

// Adds them to those that the ISA has.
static bool read_rows(const Outline *outline, bool are_mined, GError **error) {
    Isa *isa = outline->isa;
    Row **rows = ARENA_NEW(isa->arena, Row *, isa->row_count + outline->lines->len);
    for (unsigned i = 0; i < isa->row_count; i++)
        rows[i] = isa->rows[i];
    isa->rows = rows;
    for (unsigned i = 0; i < outline->lines->len;) {
        const RowLine *line = &g_array_index(outline->lines, RowLine, i);
        Parser parser;
        parser_start_on(&parser, outline_lexer(outline, line->source, line->start, line->end),
                        isa->arena);
        Row *row = row_read(&parser, isa);
        row->is_mined = are_mined;
        row->is_optional = line->is_optional;
        if (parser_finish(&parser, row_line_gives_way(line) ? NULL : error)) {
            isa->rows[isa->row_count++] = row;
            i++;
        } else if (row_line_gives_way(line)) {
            g_array_remove_index(outline->lines, i);
        } else {
            return false;
        }
    }
    return true;
}

static uint64_t count_opcodes(const Isa *isa) {
    uint64_t count = 0;
    for (unsigned i = 0; i < isa->row_count; i++)
        count += row_own_opcodes(isa->rows[i]);
    return count;
}

// Drops rows that give way, the last first, until the opcodes suffice. Gives whether it dropped
// any.
static bool make_room(const Outline *outline) {
    const Isa *isa = outline->isa;
    uint64_t needed = count_opcodes(isa);
    for (unsigned i = isa->row_count; i-- > 0 && needed > 1U << isa->opcode_bits;)
        if (row_line_gives_way(&g_array_index(outline->lines, RowLine, i))) {
            needed -= row_own_opcodes(isa->rows[i]);
            g_array_remove_index(outline->lines, i);
        }
    return outline->lines->len < isa->row_count;
}

static int compare_costs(const void *a, const void *b) {
    const Row *left = *(Row *const *)a, *right = *(Row *const *)b;
    return (left->opcode_count < right->opcode_count) - (left->opcode_count > right->opcode_count);
}

// A row that replaces another stands among inherited ones, so the furthest ancestor's count first.
static const Row *first_without_opcodes(const Outline *outline) {
    const Isa *isa = outline->isa;
    uint64_t needed = 0;
    for (uint32_t file = sources_count(outline->sources); file-- > 0;)
        for (unsigned i = 0; i < isa->row_count; i++)
            if (g_array_index(outline->lines, RowLine, i).source->index == file &&
                (needed += row_own_opcodes(isa->rows[i])) > 1U << isa->opcode_bits)
                return isa->rows[i];
    g_assert_not_reached();
}

static bool check_opcodes(const Outline *outline, GError **error) {
    const Isa *isa = outline->isa;
    uint64_t needed = count_opcodes(isa), available = 1U << isa->opcode_bits;
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (unsigned i = 0; i < isa->row_count; i++)
        g_ptr_array_add(rows, isa->rows[i]);
    if (needed <= available)
        return true;
    g_ptr_array_sort(rows, compare_costs);
    g_autoptr(GString) costliest = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(rows->len, COSTLIEST_SHOWN); i++) {
        const Row *row = rows->pdata[i];
        g_string_append_printf(costliest, "%s%s (%u)", i ? ", " : "", row->name, row->opcode_count);
    }
    return sources_fail(outline->sources, first_without_opcodes(outline)->position, error,
                        "too many opcodes, by %" G_GUINT64_FORMAT
                        ": the rows take %" G_GUINT64_FORMAT " and %u bits give %" G_GUINT64_FORMAT
                        "; the costliest rows are %s",
                        needed - available, needed, isa->opcode_bits, available, costliest->str);
}

static bool read_all_rows(const Outline *outline, GError **error) {
    do {
        outline->isa->row_count = 0;
        if (!read_rows(outline, false, error))
            return false;
    } while (make_room(outline));
    return check_opcodes(outline, error);
}

// Reads the rows that the setting's file inherits, under `settings`.
static bool try_inherited(const Outline *outline, const SettingLine *setting, Isa settings,
                          GError **error) {
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(RowLine));
    for (unsigned i = 0; i < outline->lines->len; i++)
        if (g_array_index(outline->lines, RowLine, i).source->index > setting->source->index)
            g_array_append_val(lines, g_array_index(outline->lines, RowLine, i));
    Outline trial = {.isa = &settings, .sources = outline->sources, .lines = lines};
    return read_all_rows(&trial, error);
}

// A mistake in an inherited row is that of the last setting before which those rows were sound.
static void blame_setting(const Outline *outline, GError **error) {
    for (unsigned i = outline->settings->len; i-- > 0;) {
        const SettingLine *line = &g_array_index(outline->settings, SettingLine, i);
        g_autoptr(GError) failure = NULL;
        if (!line->before.unit_bits || !line->before.opcode_bits ||
            try_inherited(outline, line, *outline->isa, &failure) ||
            !try_inherited(outline, line, line->before, NULL))
            continue;
        g_auto(GStrv) parts =
            g_regex_split_simple(": error: (.*)", failure->message, G_REGEX_RAW, 0);
        g_clear_error(error);
        sources_fail(outline->sources, line->position, error,
                     "'%.*s' does not suit the inherited rows: %s (at %s)", SETTING_TEXT(line),
                     parts[1], parts[0]);
        return;
    }
}

static const char *standalone_text(const Outline *outline, const Source *source) {
    const Isa *isa = outline->isa;
    g_autoptr(GString) text = g_string_new(NULL);
    if (outline->is_derived) {
        outline_print_settings(isa, text);
        g_string_append_c(text, '\n');
        for (unsigned i = 0; i < isa->row_count; i++)
            g_string_append_printf(text, "%s\n", isa->rows[i]->text);
    } else {
        g_string_append_len(text, source->text, source->size);
        if (!g_str_has_suffix(source->text, "\n"))
            g_string_append_c(text, '\n');
    }
    g_autofree char *valid = g_utf8_make_valid(text->str, (gssize)text->len);
    return arena_copy_text(isa->arena, valid, strlen(valid));
}

static Isa *read_description(Sources *sources, const Source *source, GError **error) {
    g_autoptr(Isa) isa = g_new(Isa, 1);
    *isa = (Isa){.arena = arena_new(),
                 .about = "",
                 .mined_text = "",
                 .longest_mined = 1,
                 .offset_op = OP_I32_ADD};
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(RowLine));
    g_autoptr(GArray) settings = g_array_new(false, false, sizeof(SettingLine));
    Outline outline = {.isa = isa, .sources = sources, .lines = lines, .settings = settings};
    if (!outline_read(&outline, source, error) || !check_settings(&outline, source, error))
        return NULL;
    if (!read_all_rows(&outline, error)) {
        if (outline.is_derived)
            blame_setting(&outline, error);
        return NULL;
    }
    isa_number_opcodes(isa);
    isa->index = isa_index_new(isa);
    isa->text = standalone_text(&outline, source);
    return g_steal_pointer(&isa);
}

Isa *isa_load(const char *name, GError **error) {
    g_autofree char *shipped = catalog_path(name);
    g_autoptr(Sources) sources = sources_new();
    const Source *source = sources_load(sources, shipped ? shipped : name, error);
    return source ? read_description(sources, source, error) : NULL;
}

Isa *isa_parse(const char *path, const char *text, size_t size, GError **error) {
    g_autoptr(Sources) sources = sources_new();
    const Source *source = sources_add(sources, path, text, size, error);
    return source ? read_description(sources, source, error) : NULL;
}

bool isa_add_mined(Isa *isa, const char *rows, GError **error) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(RowLine));
    Outline outline = {.isa = isa, .sources = sources, .lines = lines};
    const Source *mined = sources_add(sources, "mined rows", rows, strlen(rows), error);
    if (!mined || !outline_read(&outline, mined, error) || !read_rows(&outline, true, error))
        return false;
    for (unsigned i = isa->row_count - lines->len; i < isa->row_count; i++)
        isa->opcodes_used += row_own_opcodes(isa->rows[i]);
    g_assert(isa->opcodes_used <= 1U << isa->opcode_bits);
    isa_number_opcodes(isa);
    isa->index = isa_index_new(isa);
    isa->mined_text = arena_copy_text(isa->arena, mined->text, mined->size);
    return true;
}

void isa_free(Isa *isa) {
    if (isa)
        arena_free(isa->arena);
    g_free(isa);
}

const Row *isa_find_row(const Isa *isa, const char *name) {
    for (unsigned i = 0; i < isa->row_count; i++)
        if (g_str_equal(isa->rows[i]->name, name))
            return isa->rows[i];
    return NULL;
}
