#include "compiler/module/source.h"

#include "support/files.h"
#include "support/limits.h"
#include "support/search.h"

#include <string.h>

enum { CONTEXT = 80 }; // bytes shown on each side of a caret

struct Sources {
    GPtrArray *files;
    size_t bytes;
    GStrv folders; // NULL unless it is confined
    char *library;
    const char *rule;

    // Of a binary.
    LineFinder *find_lines; // NULL once it has been called
    const void *context;
    GArray *marks; // of LineMark, whose files are indices in the set
};

static void source_free(void *pointer) {
    Source *source = pointer;
    g_free(source->name);
    g_free(source->text);
    g_array_unref(source->line_starts);
    g_free(source);
}

Sources *sources_new(void) {
    Sources *sources = g_new0(Sources, 1);
    sources->files = g_ptr_array_new_with_free_func(source_free);
    return sources;
}

void sources_free(Sources *sources) {
    if (!sources)
        return;
    g_ptr_array_unref(sources->files);
    g_strfreev(sources->folders);
    g_free(sources->library);
    g_clear_pointer(&sources->marks, g_array_unref);
    g_free(sources);
}

void sources_confine(Sources *sources, const char *const *folders, const char *library,
                     const char *rule) {
    sources->folders = g_strdupv((char **)folders);
    sources->library = g_strdup(library);
    sources->rule = rule;
}

void sources_confine_like(Sources *sources, const Sources *model) {
    sources_confine(sources, (const char *const *)model->folders, model->library, model->rule);
}

const Source *sources_get(const Sources *sources, uint32_t index) {
    return sources->files->pdata[index];
}

static bool starts_character(char byte) {
    return (byte & 0xc0) != 0x80;
}

static bool is_utf16(const char *text, size_t size) {
    return size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0 ||
                         (text[0] == 0) != (text[1] == 0));
}

// Copies the text without the CR of each CRLF, and indexes its lines.
static void source_fill(Source *source, const char *text, size_t size) {
    char *copy = g_malloc(size + 1);
    uint32_t length = 0;
    g_array_append_val(source->line_starts, length);
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '\r' && i + 1 < size && text[i + 1] == '\n')
            continue;
        copy[length++] = text[i];
        if (text[i] == '\n')
            g_array_append_val(source->line_starts, length);
    }
    copy[length] = 0;
    source->text = copy;
    source->size = length;
}

static bool check_text(const Sources *sources, const char *name, const char *text, size_t size,
                       GError **error) {
    if (size > LIMIT_SOURCE_BYTES - sources->bytes)
        return FAIL(error, "%s is too large: the limit on source, imports included, is %d MiB",
                    name, LIMIT_SOURCE_BYTES >> 20);
    if (is_utf16(text, size))
        return FAIL(error, "%s is UTF-16; save it as UTF-8", name);
    return true;
}

static Source *source_new(Sources *sources, const char *name) {
    Source *source = g_new0(Source, 1);
    source->name = g_strdup(name);
    source->index = sources->files->len;
    const Source *last = source->index ? sources_get(sources, source->index - 1) : NULL;
    source->base = last ? last->base + last->size + 1 : 1; // each file's end has a position too
    source->line_starts = g_array_new(false, false, sizeof(uint32_t));
    g_ptr_array_add(sources->files, source);
    return source;
}

const Source *sources_add(Sources *sources, const char *name, const char *text, size_t size,
                          GError **error) {
    if (!check_text(sources, name, text, size, error))
        return NULL;
    size_t mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    Source *source = source_new(sources, name);
    source_fill(source, text + mark, size - mark);
    sources->bytes += source->size;
    return source;
}

static bool is_copy_from(const char *library, const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *original = g_build_filename(library, name, NULL);
    g_autoptr(GBytes) wanted = files_read(original, LIMIT_SOURCE_BYTES, NULL);
    if (!wanted || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    g_autoptr(GBytes) found = files_read(path, g_bytes_get_size(wanted) + 1, NULL);
    return found && g_bytes_equal(found, wanted);
}

bool sources_are_confined(const Sources *sources) {
    return sources->folders != NULL;
}

bool sources_check_reach(const Sources *sources, const char *path, GError **error) {
    for (char **folder = sources->folders; folder && *folder; folder++)
        if (files_is_inside(path, *folder))
            return true;
    return !sources->folders || (sources->library && is_copy_from(sources->library, path)) ||
           FAIL(error, "cannot read %s: %s", path, sources->rule);
}

// Stops just past the limit, so that a huge file or an endless device is refused quickly.
const Source *sources_load(Sources *sources, const char *path, GError **error) {
    if (!sources_check_reach(sources, path, error))
        return NULL;
    g_autoptr(GBytes) text = files_read(path, LIMIT_SOURCE_BYTES + 1, error);
    if (!text)
        return NULL;
    return sources_add(sources, path, g_bytes_get_data(text, NULL), g_bytes_get_size(text), error);
}

const Source *sources_add_binary(Sources *sources, const char *name, GBytes *bytes,
                                 LineFinder *find_lines, const void *context) {
    Source *source = source_new(sources, name);
    source->is_binary = true;
    g_array_append_val(source->line_starts, source->size);
    source->size = g_bytes_get_size(bytes);
    source->text = g_string_free(g_string_new_len(g_bytes_get_data(bytes, NULL), source->size), 0);
    sources->find_lines = find_lines;
    sources->context = context;
    sources->marks = g_array_new(false, false, sizeof(LineMark));
    return source;
}

// A binary can name any file, and what is read may be published in a report. So the file that the
// path leads to, through any links, must look like a program's source. A relative path starts from
// the binary's folder.
static GBytes *read_original(const Sources *sources, const char *path) {
    static const char *const endings[] = {".c",   ".h",  ".cc",  ".cpp", ".cxx", ".hh",
                                          ".hpp", ".rs", ".zig", ".inc", NULL};
    g_autofree char *folder = g_path_get_dirname(sources_get(sources, 0)->name);
    g_autofree char *beside = g_build_filename(folder, path, NULL);
    g_autofree char *resolved = files_resolve(g_path_is_absolute(path) ? path : beside);
    const char *ending = strrchr(resolved, '.');
    if (!ending || !g_strv_contains(endings, ending) ||
        !g_file_test(resolved, G_FILE_TEST_IS_REGULAR) ||
        !sources_check_reach(sources, resolved, NULL))
        return NULL;
    return files_read(resolved, LIMIT_SOURCE_BYTES - sources->bytes + 1, NULL);
}

// Gives NULL if the set has no room even for blank lines.
static const Source *add_original(Sources *sources, const char *path, uint32_t line_count) {
    if (line_count > LIMIT_SOURCE_BYTES - sources->bytes)
        return NULL;
    g_autoptr(GBytes) text = read_original(sources, path);
    const Source *source = text ? sources_add(sources, path, g_bytes_get_data(text, NULL),
                                              g_bytes_get_size(text), NULL)
                                : NULL;
    if (source && source->line_starts->len >= line_count)
        return source;
    if (source) { // too short to be the file that was compiled
        sources->bytes -= source->size;
        g_ptr_array_remove_index(sources->files, source->index);
    }
    g_autofree char *blank = g_strnfill(line_count, '\n');
    Source *stand_in = (Source *)sources_add(sources, path, blank, line_count, NULL);
    stand_in->is_missing = true;
    return stand_in;
}

// Nothing that a caller has seen changes, so the set counts as constant.
static void add_originals(const Sources *set) {
    Sources *sources = (Sources *)set;
    if (!sources->find_lines)
        return;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    sources->find_lines(sources->context, sources->marks, paths);
    sources->find_lines = NULL;
    LineMark *marks = (LineMark *)sources->marks->data;
    g_autofree uint32_t *line_counts = g_new0(uint32_t, paths->len);
    g_autofree const Source **added = g_new0(const Source *, paths->len);
    for (uint32_t i = 0; i < sources->marks->len; i++)
        if (marks[i].line)
            line_counts[marks[i].file] = MAX(line_counts[marks[i].file], marks[i].line);
    for (uint32_t i = 0; i < paths->len; i++)
        if (line_counts[i])
            added[i] = add_original(sources, paths->pdata[i], line_counts[i]);
    for (uint32_t i = 0; i < sources->marks->len; i++) {
        const Source *source = marks[i].line ? added[marks[i].file] : NULL;
        marks[i].file = source ? source->index : 0;
    }
}

uint32_t sources_count(const Sources *sources) {
    add_originals(sources);
    return sources->files->len;
}

static const Source *source_at(const Sources *sources, uint32_t position) {
    return sources_get(
        sources, FIRST_INDEX(i, sources->files->len, sources_get(sources, i)->base > position) - 1);
}

static Location locate_in_binary(const Sources *sources, uint32_t offset) {
    add_originals(sources);
    const LineMark *marks = (const LineMark *)sources->marks->data;
    uint32_t later = FIRST_INDEX(i, sources->marks->len, marks[i].offset > offset);
    if (!later || !marks[later - 1].file)
        return (Location){0};
    return (Location){sources_get(sources, marks[later - 1].file), marks[later - 1].line};
}

static uint32_t line_start(const Source *source, uint32_t index) {
    return g_array_index(source->line_starts, uint32_t, index);
}

static Location locate_in_text(const Source *source, uint32_t position) {
    uint32_t offset = position - source->base;
    return (Location){source,
                      FIRST_INDEX(i, source->line_starts->len, line_start(source, i) > offset)};
}

Location sources_locate(const Sources *sources, uint32_t position) {
    if (position == 0)
        return (Location){0};
    const Source *source = source_at(sources, position);
    return source->is_binary ? locate_in_binary(sources, position - source->base)
                             : locate_in_text(source, position);
}

uint32_t sources_column(const Sources *sources, uint32_t position) {
    Location location = locate_in_text(source_at(sources, position), position);
    uint32_t column = 1, end = MIN(position - location.source->base, location.source->size);
    for (uint32_t i = line_start(location.source, location.line - 1); i < end; i++)
        column += starts_character(location.source->text[i]);
    return column;
}

const char *source_line(const Source *source, uint32_t line, uint32_t *length) {
    uint32_t start = line_start(source, line - 1);
    uint32_t end = line < source->line_starts->len ? line_start(source, line) - 1 : source->size;
    *length = end - start;
    return source->text + start;
}

// Appends text that is safe on a terminal, and as much blank space to `padding` if there is one.
static void append_visible(GString *shown, GString *padding, const char *start, const char *end) {
    g_autofree char *valid = g_utf8_make_valid(start, end - start);
    for (const char *next = valid; *next; next = g_utf8_next_char(next)) {
        gunichar character = g_utf8_get_char(next);
        if (character != '\t' && g_unichar_iscntrl(character))
            character = 0xfffd;
        g_string_append_unichar(shown, character);
        if (padding && character == '\t')
            g_string_append_c(padding, '\t');
        else if (padding && !g_unichar_iszerowidth(character))
            g_string_append(padding, g_unichar_iswide(character) ? "  " : " ");
    }
}

static void append_excerpt(GString *message, Location location, uint32_t position) {
    uint32_t length;
    const char *line = source_line(location.source, location.line, &length);
    const char *caret =
        MIN(location.source->text + position - location.source->base, line + length);
    const char *start = caret - MIN(caret - line, CONTEXT);
    const char *end = caret + MIN(line + length - caret, CONTEXT);
    while (start < caret && !starts_character(*start))
        start++;
    while (end > caret && !starts_character(*end))
        end--;

    g_autoptr(GString) padding = g_string_new(start > line ? "   " : "");
    g_string_append(message, start > line ? "\n..." : "\n");
    append_visible(message, padding, start, caret);
    append_visible(message, NULL, caret, end);
    g_string_append_printf(message, "%s\n%s^", end < line + length ? "..." : "", padding->str);
}

char *sources_describe(const Sources *sources, uint32_t position, const char *label,
                       const char *cause) {
    const Source *source = source_at(sources, position);
    if (source->is_binary)
        return g_strdup_printf("%s: offset 0x%x: %s: %s", source->name, position - source->base,
                               label, cause);
    Location location = locate_in_text(source, position);
    GString *message = g_string_new(NULL);
    g_string_printf(message, "%s:%u:%u: %s: ", location.source->name, location.line,
                    sources_column(sources, position), label);
    append_visible(message, NULL, cause, cause + strlen(cause));
    append_excerpt(message, location, position);
    return g_string_free(message, false);
}

bool sources_fail(const Sources *sources, uint32_t position, GError **error, const char *format,
                  ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (position == 0)
        return FAIL(error, "%s", cause);
    g_autofree char *message = sources_describe(sources, position, "error", cause);
    g_set_error_literal(error, VMDUEL_ERROR, ERROR_LOCATED, message);
    return false;
}
