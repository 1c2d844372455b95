#include "vms/emit/c_text.h"

#include "support/text.h"

// A backslash at the end would take the next line into the comment, and so would its trigraph.
void c_text_comment(GString *out, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *bytes = g_strdup_vprintf(format, values);
    va_end(values);
    g_autofree char *text = g_strchomp(text_valid(bytes));
    g_string_append(out, "// ");
    for (const char *at = text, *next; *at; at = next) {
        next = g_utf8_next_char(at);
        gunichar character = g_utf8_get_char(at);
        if (character == '\t')
            g_string_append_c(out, ' ');
        else if (!g_unichar_isprint(character) || (character == '\\' && !*next))
            g_string_append_printf(out, character < 0x80 ? "\\x%02X" : "\\u{%04X}", character);
        else if (character == '?' && *next == '?')
            g_string_append(out, "?\\");
        else
            g_string_append_len(out, at, next - at);
    }
    g_string_append_c(out, '\n');
}

void c_text_string(GString *out, const char *text) {
    if (!text) {
        g_string_append(out, "NULL");
        return;
    }
    g_autofree char *escaped = g_strescape(text, NULL);
    g_autoptr(GString) plain = g_string_new(escaped);
    g_string_replace(plain, "?", "\\?", 0);
    g_string_append_printf(out, "\"%s\"", plain->str);
}
