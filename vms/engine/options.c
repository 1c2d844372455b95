// The options in an engine's name.
#include "vms/engine/name.h"

#include "support/suggest.h"

typedef struct {
    const char *word; // one that ends in = has a value after it
    Choice choice;
    int value;       // for the choice's field
    bool is_numeric; // what follows its = is a whole number
} Option;

// Each dispatch style is an option too, and so is each value model.
static const Option plain_options[] = {
    {"fuse", CHOICE_FUSION, .value = true},
    {"nofuse", CHOICE_FUSION, .value = false},
    {"fuse=", CHOICE_FUSION, .value = true, .is_numeric = true},
    {"check", CHOICE_CHECKS, .value = false},
    {"guard", CHOICE_CHECKS, .value = true},
    {"O2", CHOICE_LEVEL, .value = OPT_O2},
    {"O1", CHOICE_LEVEL, .value = OPT_O1},
    {"O0", CHOICE_LEVEL, .value = OPT_O0},
    {"cc=", CHOICE_COMPILER, .value = true},
    {"registers=", CHOICE_REGISTERS, .value = true, .is_numeric = true},
    {"tos", CHOICE_TOS, .value = true},
};

enum { OPTION_COUNT = DISPATCH_COUNT + VALUES_COUNT + G_N_ELEMENTS(plain_options) };

#define CHOICE_ROW(NAME, noun, preset, field) [CHOICE_##NAME] = {noun, preset},
static const struct {
    const char *noun, *preset;
} choices[] = {ENGINE_CHOICES(CHOICE_ROW)};

static Option option_at(int index) {
    if (index < DISPATCH_COUNT)
        return (Option){dispatch_styles[index].name, CHOICE_DISPATCH, .value = index};
    index -= DISPATCH_COUNT;
    return index < VALUES_COUNT
               ? (Option){value_models[index].option, CHOICE_VALUES, .value = index}
               : plain_options[index - VALUES_COUNT];
}

// Its word is NULL if there is no such option.
static Option find_option(const char *word) {
    for (int i = 0; i < OPTION_COUNT; i++) {
        Option option = option_at(i);
        if (g_str_has_suffix(option.word, "=") ? g_str_has_prefix(word, option.word)
                                               : g_str_equal(word, option.word))
            return (Option){g_intern_string(word), option.choice, option.value, option.is_numeric};
    }
    return (Option){0};
}

int engine_read_number(const char *text) {
    guint64 number = 0;
    return g_ascii_string_to_unsigned(text, 10, 0, INT_MAX, &number, NULL) ? (int)number : -1;
}

GStrv engine_numeric_options(void) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (int i = 0; i < OPTION_COUNT; i++) {
        g_autofree char *name = g_strndup(option_at(i).word, strlen(option_at(i).word) - 1);
        if (option_at(i).is_numeric)
            g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

static int number_of(Option option) {
    return option.is_numeric ? engine_read_number(strchr(option.word, '=') + 1) : -1;
}

static void apply(EngineOptions *options, Option option) {
#define SET_FIELD(NAME, noun, preset, field)                                                       \
    case CHOICE_##NAME: options->field = option.value; break;
    switch (option.choice) {
        ENGINE_CHOICES(SET_FIELD)
    default: g_assert_not_reached();
    }
    options->words[option.choice] = option.word;
    options->numbers[option.choice] = number_of(option);
}

static bool reject_option(const Engine *engine, const char *word, GError **error) {
    const char *words[OPTION_COUNT + 1] = {NULL};
    for (int i = 0; i < OPTION_COUNT; i++)
        words[i] = option_at(i).word;
    g_autofree char *hint = suggest_hint(word, words);
    return FAIL_USAGE(error, "unknown option '%s' in the engine '%s'%s", word, engine->name,
                      *hint ? hint : "; 'vmduel --help' lists them");
}

static bool read_option(Engine *engine, const char *word, GError **error) {
    Option option = find_option(word);
    if (!option.word)
        return reject_option(engine, word, error);
    if (!(engine->kind->choices & 1U << option.choice))
        return FAIL_USAGE(error, "%.*s has no choice of %s, so it takes no '%s'",
                          (int)strcspn(engine->name, ":"), engine->name,
                          choices[option.choice].noun, word);
    if (option.is_numeric && number_of(option) < 0)
        return FAIL_USAGE(error, "in the engine '%s', '%s' needs a whole number", engine->name,
                          word);
    const char *earlier = engine->options.words[option.choice];
    if (earlier && earlier != option.word)
        return FAIL_USAGE(error, "the engine '%s' asks for both '%s' and '%s'", engine->name,
                          earlier, word);
    apply(&engine->options, option);
    return true;
}

static void apply_preset(EngineOptions *options, const char *word) {
    if (word && !options->words[find_option(word).choice])
        apply(options, find_option(word));
}

bool engine_read_options(Engine *engine, const char *text, GError **error) {
    g_auto(GStrv) words = g_strsplit(text, ":", -1);
    for (Choice choice = 0; choice < CHOICE_COUNT; choice++)
        engine->options.numbers[choice] = -1;
    for (char **word = words + (words[0] != NULL); *word; word++)
        if (!read_option(engine, *word, error))
            return false;
    apply_preset(&engine->options, engine->kind->preset);
    for (Choice choice = 0; choice < CHOICE_COUNT; choice++)
        apply_preset(&engine->options, choices[choice].preset);
    return true;
}
