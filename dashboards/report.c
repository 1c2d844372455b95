#include "dashboards/report.h"

#include "compiler/support/error.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

// The page as bundle.js built it: everything but the data.
__asm__(".pushsection .rodata\n"
        "report_page:\n"
        ".incbin \"dashboards/built/page.html\"\n"
        ".byte 0\n"
        ".popsection\n");
extern const char report_page[] __attribute__((visibility("hidden")));

// JSON has a "<" only inside strings. Escaped there, no text can end the script element.
static int append_json(const char *text, size_t size, void *page) {
    const char *end = text + size;
    for (const char *bracket; (bracket = memchr(text, '<', end - text)); text = bracket + 1) {
        g_string_append_len(page, text, bracket - text);
        g_string_append(page, "\\u003c");
    }
    g_string_append_len(page, text, end - text);
    return 0;
}

static bool is_database(const char *path) {
    static const char signature[] = "SQLite format 3";
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    return file && g_mapped_file_get_length(file) >= sizeof signature &&
           memcmp(g_mapped_file_get_contents(file), signature, sizeof signature) == 0;
}

// The page takes the file's place by a rename, which would spare neither a device nor the results.
static bool check_replaceable(const char *path, GError **error) {
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return FAIL(error, "it is not a regular file");
    if (is_database(path))
        return FAIL(error, "it is a database");
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *inside = g_build_filename(folder, ".", NULL); // fails unless it is a folder
    return access(inside, W_OK) == 0 || FAIL(error, "%s", g_strerror(errno));
}

static bool name_report(const char *path, GError **error) {
    g_prefix_error(error, "cannot write the report to %s: ", path);
    return false;
}

bool report_check_path(const char *path, GError **error) {
    return check_replaceable(path, error) || name_report(path, error);
}

static bool write_page(const json_t *document, const char *path, GError **error) {
    const char *ending = g_strrstr(report_page, "</body>");
    g_autoptr(GString) page = g_string_new_len(report_page, ending - report_page);
    g_string_append(page, "<script id=\"data\" type=\"application/json\">");
    size_t flags = JSON_COMPACT | JSON_REAL_PRECISION(12);
    if (json_dump_callback(document, append_json, page, flags) != 0)
        return FAIL(error, "the results are not valid JSON");
    g_string_append_printf(page, "</script>\n%s", ending);
    return g_file_set_contents(path, page->str, (gssize)page->len, error);
}

bool report_write(const json_t *document, const char *path, GError **error) {
    return report_check_path(path, error) &&
           (write_page(document, path, error) || name_report(path, error));
}
