#include "dashboards/report.h"

#include "support/error.h"

#include <string.h>

// The page as bundle.js built it: everything but the data.
__asm__(".pushsection .rodata\n"
        "report_page:\n"
#ifndef WITHOUT_PAGE
        ".incbin \"dashboards/built/page.html\"\n"
#endif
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

bool report_check_built(GError **error) {
    return *report_page ||
           FAIL(error, "this vmduel was built without the report's page, which needs Node.js 18 or "
                       "later and npm; 'vmduel export' gives the results");
}

char *report_render(const json_t *document, GError **error) {
    const char *ending = g_strrstr(report_page, "</body>");
    g_autoptr(GString) page = g_string_new_len(report_page, ending - report_page);
    g_string_append(page, "<script id=\"data\" type=\"application/json\">");
    size_t flags = JSON_COMPACT | JSON_REAL_PRECISION(12);
    if (json_dump_callback(document, append_json, page, flags) != 0) {
        (void)FAIL(error, "the results are not valid JSON");
        return NULL;
    }
    g_string_append_printf(page, "</script>\n%s", ending);
    return g_string_free(g_steal_pointer(&page), FALSE);
}

bool report_is_page(GBytes *start) {
    size_t size = 0;
    const char *text = g_bytes_get_data(start, &size);
    return size > 0 && g_strstr_len(text, (gssize)size, "<title>vmduel report</title>");
}
