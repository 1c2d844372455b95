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

static Isa *derive(const Isa *parent, const char *machine, const char *lines, GError **error) {
    g_autofree char *path = catalog_path(machine) ?: g_canonicalize_filename(machine, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_append_printf(text, "isa %s\nabout ", parent->name);
    append_quoted(text, parent->about);
    append_quoted(g_string_append(text, "from "), path);
    g_string_append(text, lines);
    return isa_parse("derived", text->str, text->len, error);
}

// The user wrote no file, so a place in the one that was derived would only puzzle.
static void blame_option(const char *machine, const char *option, const GError *cause,
                         GError **error) {
    g_auto(GStrv) parts = g_regex_split_simple(": error: (.*)", cause->message, G_REGEX_RAW, 0);
    (void)FAIL_USAGE(error, "%s cannot take '%s': %s", machine, option, parts[1] ?: parts[0]);
}

static bool check_options(const EngineOptions *options, const char *machine, const Isa *isa,
                          GError **error) {
    if (options->names_registers && isa->family == FAMILY_STACK)
        return FAIL_USAGE(error, "%s is a stack machine, so it takes no '%s'", machine,
                          options->words[CHOICE_REGISTERS]);
    return options->numbers[CHOICE_FUSION] <= 0 || isa->longest_mined > 0 ||
           FAIL_USAGE(error, "%s says 'mined 0', so it takes no '%s'", machine,
                      options->words[CHOICE_FUSION]);
}

Isa *engine_derive_isa(const Engine *engine, const char *machine, const char *lines,
                       GError **error) {
    const EngineOptions *options = &engine->options;
    g_autoptr(Isa) parent = engine_load_isa(machine, error);
    if (!parent || !check_options(options, machine, parent, error))
        return NULL;
    if (!options->names_registers)
        return *lines ? derive(parent, machine, lines, error) : g_steal_pointer(&parent);
    g_autofree char *all =
        g_strdup_printf("registers %d\n%s", options->numbers[CHOICE_REGISTERS], lines);
    g_autoptr(GError) cause = NULL;
    Isa *isa = derive(parent, machine, all, &cause);
    if (!isa)
        blame_option(machine, options->words[CHOICE_REGISTERS], cause, error);
    return isa;
}
