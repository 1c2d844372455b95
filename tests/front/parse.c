#include "tests/front/parse.h"

#include <string.h>

Program *parse_good(const char *text) {
    g_autoptr(GError) error = NULL;
    Module *module = vmc_parse("t.vmc", text, strlen(text), &error);
    cr_assert(module, "%s", error ? error->message : "");
    return (Program *)vmc_program(module);
}

char *parse_bad(const char *text, size_t size) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Module) module = vmc_parse("t.vmc", text, size, &error);
    cr_assert_null(module, "%.200s", text);
    return g_strdup(error->message);
}

void expect_error(const char *marked, const char *cause) {
    const char *mark = strchr(marked, '@');
    unsigned line = 1;
    const char *line_start = marked;
    for (const char *next = marked; next < mark; next++) {
        if (*next == '\n') {
            line++;
            line_start = next + 1;
        }
    }
    g_autofree char *text = g_strdup_printf("%.*s%s", (int)(mark - marked), marked, mark + 1);
    g_autofree char *place = g_strdup_printf("t.vmc:%u:%ld: error: ", line,
                                             g_utf8_strlen(line_start, mark - line_start) + 1);
    g_autofree char *message = parse_bad(text, strlen(text));
    *strchrnul(message, '\n') = 0;
    cr_expect(g_str_has_prefix(message, place) && strstr(message, cause),
              "%s\nwanted %s...%s\n   got %s", marked, place, cause, message);
}

char *nest(const char *before, const char *open, const char *middle, const char *close,
           const char *after, unsigned count) {
    GString *text = g_string_new(before);
    for (unsigned i = 0; i < count; i++)
        g_string_append(text, open);
    g_string_append(text, middle);
    for (unsigned i = 0; i < count; i++)
        g_string_append(text, close);
    return g_string_free(g_string_append(text, after), false);
}
