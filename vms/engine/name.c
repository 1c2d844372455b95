#include "vms/engine/name.h"

#include "compiler/isa/catalog.h"
#include "compiler/module/source.h"
#include "support/strv.h"
#include "support/suggest.h"
#include "vms/engine/compiler.h"
#include "vms/engine/defaults.h"

#include <string.h>

typedef enum {
    PART_DISPATCH,
    PART_FUSION,
    PART_CHECKS,
    PART_LEVEL,
    PART_COMPILER,
    PART_COUNT
} Part;

static const char *const part_names[PART_COUNT] = {"dispatch", "fusion", "memory checks",
                                                   "optimiser", "compiler"};

static const struct {
    const char *name;
    Part part;
    int value;
} options[] = {
    {"switch", PART_DISPATCH, DISPATCH_SWITCH},
    {"goto", PART_DISPATCH, DISPATCH_GOTO},
    {"tail", PART_DISPATCH, DISPATCH_TAIL},
    {"direct", PART_DISPATCH, DISPATCH_DIRECT},
    {"fuse", PART_FUSION, true},
    {"nofuse", PART_FUSION, false},
    {"check", PART_CHECKS, false},
    {"guard", PART_CHECKS, true},
    {"O2", PART_LEVEL, OPT_O2},
    {"O1", PART_LEVEL, OPT_O1},
    {"O0", PART_LEVEL, OPT_O0},
    {"cc=", PART_COMPILER, 0},
};

// With a bit for each part that the kind has.
static const struct {
    const char *name;
    unsigned parts;
} kinds[] = {
    [ENGINE_BYTECODE] = {"", (1U << PART_COUNT) - 1},
    [ENGINE_TREE] = {"tree", 0},
    [ENGINE_NATIVE] = {"native", 1U << PART_CHECKS | 1U << PART_LEVEL | 1U << PART_COMPILER},
    [ENGINE_JIT] = {"jit", 1U << PART_CHECKS | 1U << PART_LEVEL},
    [ENGINE_AUTO] = {"auto", (1U << PART_COUNT) - 1},
};

static const char path_suffix[] = ".isa";
#define LABEL_OPTION "as="

bool engine_is_path(const char *machine) {
    g_autofree char *lower = g_ascii_strdown(machine, -1);
    return g_str_has_suffix(lower, path_suffix);
}

// A path may hold colons of its own, and a label may end as a path does.
static size_t name_length(const char *text) {
    const char *label = strstr(text, ":" LABEL_OPTION);
    g_autofree char *lower = g_ascii_strdown(text, label ? label - text : -1);
    if (engine_is_path(lower))
        return strlen(lower);
    const char *end = g_strrstr(lower, ".isa:");
    return end ? (size_t)(end - lower) + strlen(path_suffix) : strcspn(text, ":");
}

static bool read_label(const char *name, const char *label, EngineName *parts, GError **error) {
    if (parts->label)
        return FAIL_USAGE(error, "the engine '%s' has more than one " LABEL_OPTION, name);
    parts->label = g_strstrip(g_strdup(label));
    bool is_readable = *parts->label && g_utf8_validate(label, -1, NULL);
    for (; is_readable && *label; label = g_utf8_next_char(label))
        is_readable = !g_unichar_iscntrl(g_utf8_get_char(label));
    return is_readable ||
           FAIL_USAGE(error, "in the engine '%s', " LABEL_OPTION " needs a name of printable UTF-8",
                      name);
}

bool engine_name_split(const char *name, EngineName *parts, GError **error) {
    size_t length = name_length(name);
    *parts = (EngineName){.machine = g_strndup(name, length)};
    g_autoptr(GString) others = g_string_new(NULL);
    g_auto(GStrv) words = g_strsplit(name + length, ":", -1);
    for (char **word = words + (words[0] != NULL); *word; word++) {
        if (!g_str_has_prefix(*word, LABEL_OPTION))
            g_string_append_printf(others, ":%s", *word);
        else if (!read_label(name, *word + strlen(LABEL_OPTION), parts, error))
            return false;
    }
    parts->options = g_strdup(others->str);
    return true;
}

void engine_name_clear(EngineName *parts) {
    g_free(parts->machine);
    g_free(parts->options);
    g_free(parts->label);
}

static bool reject_option(const Engine *engine, const char *word, GError **error) {
    const char *names[G_N_ELEMENTS(options) + 1] = {NULL};
    for (unsigned i = 0; i < G_N_ELEMENTS(options); i++)
        names[i] = options[i].name;
    g_autofree char *hint = suggest_hint(word, names);
    return FAIL_USAGE(error, "unknown option '%s' in the engine '%s'%s", word, engine->name,
                      *hint ? hint : "; 'vmduel --help' lists them");
}

static bool read_option(Engine *engine, const char *word, const char *given[PART_COUNT],
                        GError **error) {
    unsigned i = 0;
    while (i < G_N_ELEMENTS(options) && !g_str_equal(word, options[i].name) &&
           !(options[i].part == PART_COMPILER && g_str_has_prefix(word, options[i].name)))
        i++;
    if (i == G_N_ELEMENTS(options))
        return reject_option(engine, word, error);
    Part part = options[i].part;
    if (!(kinds[engine->kind].parts & 1U << part))
        return FAIL_USAGE(error, "%s has no choice of %s, so it takes no '%s'",
                          kinds[engine->kind].name, part_names[part], word);
    if (given[part] && !g_str_equal(given[part], word))
        return FAIL_USAGE(error, "the engine '%s' asks for both '%s' and '%s'", engine->name,
                          given[part], word);
    given[part] = word;
    switch (part) {
    case PART_DISPATCH: engine->dispatch = options[i].value; break;
    case PART_FUSION: engine->fuse = options[i].value; break;
    case PART_CHECKS: engine->guard = options[i].value; break;
    case PART_LEVEL: engine->level = options[i].value; break;
    default: break;
    }
    return true;
}

char *engine_read_name(Engine *engine, GError **error) {
    g_auto(EngineName) parts = {0};
    if (!engine_name_split(engine->name, &parts, error))
        return NULL;
    engine->kind = ENGINE_BYTECODE;
    for (EngineKind kind = ENGINE_TREE; kind < G_N_ELEMENTS(kinds); kind++)
        if (g_str_equal(parts.machine, kinds[kind].name))
            engine->kind = kind;
    engine->fuse = true;
    engine->level = OPT_O2;

    const char *given[PART_COUNT] = {NULL};
    g_auto(GStrv) words = g_strsplit(parts.options, ":", -1);
    for (char **word = words + (words[0] != NULL); *word; word++)
        if (!read_option(engine, *word, given, error))
            return NULL;
    if (kinds[engine->kind].parts & 1U << PART_COMPILER) {
        const char *compiler = given[PART_COMPILER] ? strchr(given[PART_COMPILER], '=') + 1 : NULL;
        if (!engine_compiler_find(engine, compiler, error))
            return NULL;
    }
    return engine->kind == ENGINE_BYTECODE ? g_steal_pointer(&parts.machine)
           : engine->kind == ENGINE_AUTO   ? defaults_get("run")
                                           : g_strdup("");
}

Isa *engine_load_isa(const char *name, GError **error) {
    g_autofree char *shipped = catalog_path(name);
    if (shipped || engine_is_path(name))
        return isa_load(name, error);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) machines = catalog_names();
    strv_builder_add_all(builder, (const char **)machines);
    for (EngineKind kind = ENGINE_TREE; kind < G_N_ELEMENTS(kinds); kind++)
        g_strv_builder_add(builder, kinds[kind].name);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    g_autofree char *hint = suggest_hint(name, (const char *const *)names);
    if (g_strv_contains((const char *const *)names, name))
        (void)FAIL_USAGE(error, "%s runs no bytecode, so it has no ISA", name);
    else if (strchr(name, ','))
        (void)FAIL_USAGE(error, "one engine is wanted here, not the list '%s'", name);
    else if (name[name_length(name)] == ':')
        (void)FAIL_USAGE(error, "an ISA is wanted here, without the options in '%s'", name);
    else
        (void)FAIL_USAGE(error, "unknown engine '%s'%s", name,
                         *hint ? hint
                               : "; 'vmduel isa list' names the ISAs, and a path must end in .isa");
    return NULL;
}

const char *engine_kind_name(const Engine *engine) {
    return engine_isa(engine) ? "bytecode" : kinds[engine->kind].name;
}

const char *engine_choice(const Engine *engine, Choice choice) {
    const int values[CHOICE_COUNT] = {engine->dispatch, engine->fuse, engine->guard, engine->level};
    unsigned i = 0;
    while (options[i].part != (Part)choice || options[i].value != values[choice])
        i++;
    return options[i].name;
}

const Isa *engine_isa(const Engine *engine) {
    return engine->kind == ENGINE_BYTECODE ? engine->isa : NULL;
}
