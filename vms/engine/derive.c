#include "vms/engine/derive.h"

#include "compiler/isa/catalog.h"
#include "support/error.h"

static void append_quoted(GString *text, const char *bytes) {
    g_string_append_c(text, '"');
    for (; *bytes; bytes++)
        g_string_append_printf(
            text, g_ascii_isprint(*bytes) && !strchr("\"\\", *bytes) ? "%c" : "\\x%02x",
            (guchar)*bytes);
    g_string_append(text, "\"\n");
}

Isa *engine_derive_isa(const Engine *engine, const char *lines, GError **error) {
    g_auto(EngineName) parts = {0};
    engine_name_split(engine->name, &parts, NULL);
    const char *machine = parts.machine;
    g_autoptr(Isa) parent = engine_load_isa(machine, error);
    int registers = engine->options.numbers[CHOICE_REGISTERS];
    if (!parent || (registers < 0 && !*lines))
        return g_steal_pointer(&parent);
    if (registers >= 0 && parent->family == FAMILY_STACK) {
        (void)FAIL_USAGE(error, "%s is a stack machine, so it takes no '%s'", machine,
                         engine->options.words[CHOICE_REGISTERS]);
        return NULL;
    }
    g_autofree char *path = catalog_path(machine) ?: g_canonicalize_filename(machine, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_append_printf(text, "isa %s\nabout ", parent->name);
    append_quoted(text, parent->about);
    append_quoted(g_string_append(text, "from "), path);
    if (registers >= 0)
        g_string_append_printf(text, "registers %d\n", registers);
    g_string_append(text, lines);
    return isa_parse(engine->name, text->str, text->len, error);
}
