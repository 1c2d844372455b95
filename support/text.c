#include "support/text.h"

#include <glib.h>
#include <string.h>

char *text_valid(const char *bytes) {
    GString *text = g_string_new(NULL);
    for (const char *bad; !g_utf8_validate(bytes, -1, &bad); bytes = bad + 1) {
        g_string_append_len(text, bytes, bad - bytes);
        g_string_append_printf(text, "\\x%02X", (unsigned char)*bad);
    }
    return g_string_free(g_string_append(text, bytes), FALSE);
}

char *text_clip(const char *bytes, unsigned most) {
    char *text = text_valid(bytes);
    if (g_utf8_strlen(text, -1) > most)
        memcpy(g_utf8_offset_to_pointer(text, most - strlen("...")), "...", sizeof "...");
    return text;
}

char *text_escape(const char *bytes) {
    g_autoptr(GString) guarded = g_string_new(bytes);
    g_string_replace(guarded, "\\x", "\\x5Cx", 0);
    return text_valid(guarded->str);
}

char *text_unescape(const char *text) {
    GString *bytes = g_string_new(NULL);
    while (*text) {
        if (text[0] == '\\' && text[1] == 'x' && g_ascii_isxdigit(text[2]) &&
            g_ascii_isxdigit(text[3])) {
            int byte = g_ascii_xdigit_value(text[2]) << 4 | g_ascii_xdigit_value(text[3]);
            g_string_append_c(bytes, (char)byte);
            text += 4;
        } else {
            g_string_append_c(bytes, *text++);
        }
    }
    return g_string_free(bytes, FALSE);
}
