#include "runner/results/factors.h"

// The others are columns of `engines`, whose values are the options that ask for them.
enum { MACHINE, DISPATCH, FUSION, CHECKS, LEVEL, COMPILER, FACTOR_COUNT };

static const char *const names[FACTOR_COUNT] = {"machine", "dispatch", "fusion",
                                                "checks",  "level",    "compiler"};

static GStrv words_of(const json_t *engine) {
    return g_strsplit(field_text(engine, "given"), ":", -1);
}

static bool sets_factor(const char *word, const json_t *engine, unsigned factor) {
    return factor == COMPILER ? g_str_has_prefix(word, "cc=")
                              : field_is(engine, names[factor], word);
}

static bool is_label(const char *word) {
    return g_str_has_prefix(word, "as=");
}

// An ISA is known by its text, wherever that lies. Any other engine is its kind, with those of its
// options that the store has no column for.
static char *machine_of(const json_t *isas, const json_t *engine) {
    const char *text = field_text(json_object_get(isas, field_text(engine, "description")), "text");
    if (text)
        return g_strdup(text);
    g_auto(GStrv) words = words_of(engine);
    GString *machine = g_string_new(NULL);
    for (char **word = words; *word; word++) {
        bool is_known = is_label(*word);
        for (unsigned factor = DISPATCH; factor < FACTOR_COUNT; factor++)
            is_known |= sets_factor(*word, engine, factor);
        g_string_append(machine, is_known ? "" : *word);
    }
    return g_string_free(machine, FALSE);
}

Factors factors_between(const json_t *isas, const json_t *engine, const json_t *other) {
    g_autofree char *machine = machine_of(isas, engine);
    g_autofree char *other_machine = machine_of(isas, other);
    Factors factors = g_str_equal(machine, other_machine) ? 0 : 1U << MACHINE;
    for (unsigned factor = DISPATCH; factor < FACTOR_COUNT; factor++) {
        const char *value = field_text(engine, names[factor]);
        if (value && field_text(other, names[factor]) && !field_is(other, names[factor], value))
            factors |= 1U << factor;
    }
    return factors;
}

json_t *factors_to_json(Factors factors) {
    json_t *list = json_array();
    for (unsigned factor = 0; factor < FACTOR_COUNT; factor++)
        if (factors >> factor & 1)
            json_array_append_new(list, json_string(names[factor]));
    return list;
}

// Appends the options that do, or do not, set one of the factors.
static void append_options(GString *typed, const json_t *engine, Factors factors, bool wanted) {
    g_auto(GStrv) words = words_of(engine);
    for (char **word = words + 1; *word; word++) {
        bool is_among = false;
        for (unsigned factor = DISPATCH; factor < FACTOR_COUNT; factor++)
            is_among |= (factors >> factor & 1) && sets_factor(*word, engine, factor);
        if (is_among == wanted && !is_label(*word))
            g_string_append_printf(typed, ":%s", *word);
    }
}

static char *with_options_of(const json_t *engine, const json_t *donor, Factors factors) {
    g_auto(GStrv) words = words_of(engine);
    GString *typed = g_string_new(words[0]);
    append_options(typed, engine, factors, false);
    append_options(typed, donor, factors, true);
    return g_string_free(typed, FALSE);
}

// Bytecode takes every option, and `tree` none.
static int options_taken(const json_t *engine) {
    return field_is(engine, "kind", "bytecode") - field_is(engine, "kind", "tree");
}

// One engine is given the other's options one by one, so the machine changes last.
static GPtrArray *walk(Factors factors, const json_t *start, const json_t *end) {
    // Not every compiler can build tail calls, so they come only after their compiler.
    bool is_compiler_first = field_is(end, "dispatch", "tail");
    GPtrArray *chain = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(chain, g_strdup(field_text(start, "given")));
    Factors taken = 0;
    for (unsigned i = DISPATCH; i < FACTOR_COUNT; i++) {
        Factors next = factors & 1U << (is_compiler_first ? FACTOR_COUNT - i : i);
        taken |= next;
        if (next && taken != factors)
            g_ptr_array_add(chain, with_options_of(start, end, taken));
    }
    g_ptr_array_add(chain, g_strdup(field_text(end, "given")));
    return chain;
}

GStrv factors_separate(Factors factors, const json_t *engine, const json_t *other) {
    bool is_backward = options_taken(other) > options_taken(engine);
    g_autoptr(GPtrArray) chain =
        is_backward ? walk(factors, other, engine) : walk(factors, engine, other);
    g_autoptr(GStrvBuilder) engines = g_strv_builder_new();
    for (unsigned i = 0; i < chain->len; i++)
        g_strv_builder_add(engines, chain->pdata[is_backward ? chain->len - 1 - i : i]);
    return g_strv_builder_end(engines);
}
