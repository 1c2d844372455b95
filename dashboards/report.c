#include "dashboards/report.h"

#include "compiler/support/error.h"

#include <string.h>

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

bool report_write(const json_t *document, const char *path, GError **error) {
    // The file is replaced by a rename, which would put it in the place of a device or a pipe.
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return FAIL(error, "cannot write the report to %s: it is not a regular file", path);

    const char *ending = g_strrstr(report_page, "</body>");
    g_autoptr(GString) page = g_string_new_len(report_page, ending - report_page);
    g_string_append(page, "<script id=\"data\" type=\"application/json\">");
    if (json_dump_callback(document, append_json, page, JSON_COMPACT) != 0)
        return FAIL(error, "cannot write the results as JSON");
    g_string_append_printf(page, "</script>\n%s", ending);
    if (g_file_set_contents(path, page->str, (gssize)page->len, error))
        return true;
    g_prefix_error(error, "cannot write the report to %s: ", path);
    return false;
}
