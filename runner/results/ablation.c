// What two engines differ in, and the route from one to the other through the run's engines.
#include "runner/cli/command.h"
#include "runner/results/analysis.h"

typedef enum {
    MACHINE,
    DISPATCH,
    FUSION,
    CHECKS,
    TOS,
    VALUES,
    LEVEL,
    COMPILER,
    FACTOR_COUNT
} Factor;

// Every factor but the machine is a column of the engine's record, and is set by an option.
static const struct {
    const char *name;
    size_t column;
    const char *prefix; // of its option; NULL if that is just the column's value
    const char *preset; // what a machine has if that is null
} factor_table[FACTOR_COUNT] = {
    [MACHINE] = {"machine", 0, NULL, NULL},
    [DISPATCH] = {"dispatch", offsetof(EngineRecord, dispatch), NULL, NULL},
    [FUSION] = {"fusion", offsetof(EngineRecord, fusion), NULL, NULL},
    [CHECKS] = {"checks", offsetof(EngineRecord, checks), NULL, NULL},
    [TOS] = {"tos", offsetof(EngineRecord, stack_caching), NULL, ""},
    [VALUES] = {"values", offsetof(EngineRecord, value_model), "values=", "plain"},
    [LEVEL] = {"level", offsetof(EngineRecord, level), NULL, NULL},
    [COMPILER] = {"compiler", offsetof(EngineRecord, compiler), "cc=", NULL},
};

enum { ALL_FACTORS = (1 << FACTOR_COUNT) - 1 };

static const char *setting_of(const StoredEngine *engine, Factor factor) {
    size_t column = factor_table[factor].column;
    const char *setting = column ? G_STRUCT_MEMBER(const char *, &engine->record, column) : NULL;
    return setting || !engine->record.isa ? setting : factor_table[factor].preset;
}

// The factor that a word of the engine's name sets. What sets no other is part of the machine.
static Factor factor_of_word(const StoredEngine *engine, const char *word) {
    for (Factor factor = 0; factor < FACTOR_COUNT; factor++) {
        const char *prefix = factor_table[factor].prefix;
        if (prefix ? g_str_has_prefix(word, prefix) : !g_strcmp0(word, setting_of(engine, factor)))
            return factor;
    }
    return MACHINE;
}

// The words of the engine's name that set these factors, in the order in which they were typed.
static const char *words_for(const StoredEngine *engine, Factors factors) {
    g_auto(GStrv) words = g_strsplit(engine->provenance.given, ":", -1);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (char **word = words; *word; word++)
        if (!g_str_has_prefix(*word, "as=") && factors >> factor_of_word(engine, *word) & 1)
            g_ptr_array_add(chosen, *word);
    return prose_join(chosen, ":");
}

// An ISA is known by its text, wherever that lies. Any other engine is its kind, with those of its
// options that the store has no column for.
Factors factors_between(const StoredEngine *engine, const StoredEngine *other) {
    Factors factors = 1U << MACHINE;
    if (engine->isa_text == other->isa_text &&
        (engine->isa_text || words_for(engine, factors) == words_for(other, factors)))
        factors = 0;
    for (Factor factor = 0; factor < FACTOR_COUNT; factor++) {
        const char *own = setting_of(engine, factor);
        if (own && setting_of(other, factor) && !g_str_equal(own, setting_of(other, factor)))
            factors |= 1U << factor;
    }
    return factors;
}

GPtrArray *factors_names(Factors factors) {
    GPtrArray *names = g_ptr_array_new();
    for (Factor factor = 0; factor < FACTOR_COUNT; factor++)
        if (factors >> factor & 1)
            prose_add_once(names, factor_table[factor].name);
    return names;
}

// Bytecode takes most options, and `tree` none. Only some takes a value model, and still less
// `tos`.
static int options_taken(const StoredEngine *engine) {
    const EngineRecord *record = &engine->record;
    return !g_strcmp0(record->kind, "bytecode") - !g_strcmp0(record->kind, "tree") +
           (record->value_model != NULL) + 2 * (record->stack_caching != NULL);
}

// The engine that takes more options is given the other's one by one, and its machine changes last,
// so that every engine on the way exists. Not every compiler can build tail calls, so a walk that
// leads to them goes through the options backwards, and changes the compiler first.
GPtrArray *factors_separate(const StoredEngine *engine, const StoredEngine *other) {
    static const Factor options[] = {TOS, VALUES, DISPATCH, FUSION, CHECKS, LEVEL, COMPILER};
    bool is_backward = options_taken(other) > options_taken(engine);
    const StoredEngine *start = is_backward ? other : engine;
    const StoredEngine *end = is_backward ? engine : other;
    bool is_compiler_first = !g_strcmp0(end->record.dispatch, "tail");
    Factors factors = factors_between(engine, other);
    Factors taken = 0;
    GPtrArray *chain = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        Factors next =
            factors & 1U << options[is_compiler_first ? G_N_ELEMENTS(options) - 1 - i : i];
        taken |= next;
        if (!next || taken == factors)
            continue;
        const char *given = words_for(end, taken);
        const char *name = record_format("%s%s%s", words_for(start, ALL_FACTORS & ~taken),
                                         *given ? ":" : "", given);
        g_ptr_array_insert(chain, is_backward ? 0 : -1, (char *)name);
    }
    g_ptr_array_insert(chain, 0, (char *)engine->provenance.given);
    g_ptr_array_add(chain, (char *)other->provenance.given);
    return chain;
}

// The run's own command, on the engines that would measure each factor alone.
static const char *separating_command(const StoredRun *run, const Leg *leg) {
    static const char *const replaced[] = {"--on", "--baseline", "--sweep", NULL};
    if (leg->factors->len < 2)
        return NULL;
    g_autoptr(GPtrArray) engines = factors_separate(leg->from, leg->to);
    g_auto(GStrv) stored = command_read_words(run->record->arguments);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **word = stored; *word; word++) {
        if (word[1] && g_strv_contains(replaced, *word))
            word++;
        else
            g_strv_builder_add(builder, *word);
    }
    g_strv_builder_add(builder, "--on");
    g_strv_builder_add(builder, prose_join(engines, ","));
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autofree char *command = command_line((const char *const *)words);
    return record_text(command);
}

// The best way on from one engine.
typedef struct {
    const StoredEngine *next;
    unsigned legs; // 0 until it is known
} Way;

// A stop must be `from` with some, but not all, of the changes that lead to the end. It must also
// have every case of the whole distance, or the legs would not multiply to that.
static bool is_on_the_way(Pairing whole, const StoredEngine *from, const StoredEngine *stop) {
    Factors before = factors_between(from, stop);
    Factors after = factors_between(stop, whole.engine);
    if (!before || !after || before & after ||
        (before | after) != factors_between(from, whole.engine))
        return false;
    EACH (StoredCase, which, whole.run->cases)
        if (!pairing_gap(whole, which) && cell_of(which, stop)->state != STATE_OK)
            return false;
    return true;
}

// Finds the way with the most legs, since that tells the most factors apart. `ways` remembers it
// for each engine.
static Way find_way(Pairing whole, const StoredEngine *from, Way *ways) {
    Way *best = &ways[from->index];
    if (best->legs)
        return *best;
    *best = (Way){whole.engine, 1};
    EACH (StoredEngine, stop, whole.run->engines)
        if (is_on_the_way(whole, from, stop) && find_way(whole, stop, ways).legs >= best->legs)
            *best = (Way){stop, ways[stop->index].legs + 1};
    return *best;
}

Route ablation_route(const StoredRun *run, const StoredEngine *baseline,
                     const StoredEngine *engine) {
    Pairing whole = {run, METRIC_TIME, engine, baseline};
    g_autofree Way *ways = g_new0(Way, run->engines->len);
    GPtrArray *legs = KEPT_LIST(run, g_free);
    for (const StoredEngine *from = baseline; from != engine; from = ways[from->index].next) {
        const StoredEngine *to = find_way(whole, from, ways).next;
        Leg *leg =
            NEW(Leg, from, to, stored_run_keep(run, factors_names(factors_between(from, to))),
                .time = mean_within((Pairing){run, METRIC_TIME, to, from}, whole));
        leg->command = separating_command(run, leg);
        g_ptr_array_add(legs, leg);
    }
    return (Route){stored_run_keep(run, factors_names(factors_between(baseline, engine))), legs};
}
