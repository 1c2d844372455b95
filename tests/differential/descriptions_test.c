// Random descriptions: each that is accepted runs programs rightly, and each refusal is true.
//
// DESCRIPTIONS=FIRST,COUNT in the environment tries other seeds.
#include "compiler/back/target.h"
#include "support/error.h"
#include "tests/support/cli.h"
#include "tests/support/differential.h"
#include "tests/support/must.h"
#include "tests/support/random_description.h"
#include "vms/interpreter/interpreter.h"

#include <stdio.h>

enum { SEEDS = 30, RANDOM_PROGRAMS = 6, SHARES = 2, MOST_ADDED_ROWS = 8 };

TestSuite(descriptions, .fini = cli_clean_up);

typedef struct {
    uint32_t seed;
    RandomDescription made;
    GString *text; // with the rows that refusals have asked for
    Engine *engine;
    unsigned added;
} Machine;

static void open_machine(Machine *machine) {
    static const char *const styles[] = {"switch", "goto", "tail", "direct", "switch:O0"};
    g_autofree char *file = g_strdup_printf("random-%u-%u.isa", machine->seed, machine->added);
    cli_write(file, machine->text->str);
    g_autofree char *name =
        g_strjoin(":", cli_path(file), styles[machine->seed % G_N_ELEMENTS(styles)], NULL);
    g_clear_pointer(&machine->engine, engine_free);
    GError *error = NULL;
    machine->engine = engine_new(name, NULL, &error);
    cr_assert(machine->engine, "seed %u: %s\n%s", machine->seed, error ? error->message : "",
              machine->text->str);
}

// What the message says that the program needs must be more than the description was given.
static bool is_true(const RandomDescription *made, const char *message) {
    const char *need = strstr(message, "no way to ");
    unsigned number;
    for (Op op = 0; op < OP_COUNT; op++) { // it has those that VMC has short names for
        g_autofree char *words = g_strdup_printf("no way to do %s.", op_table[op].full_name);
        if (g_str_has_prefix(need, words))
            return !op_table[op].short_name;
    }
    // NOLINTBEGIN(cert-err34-c): a number that is not read fails the test
    if (sscanf(need, "no way to %*s slot %u", &number) == 1)
        return number >= made->slots;
    if (sscanf(need, "no way to jump %u", &number) == 1)
        return number > made->jump;
    if (sscanf(need, "no way to call a function at a distance of %u", &number) == 1)
        return number > made->call;
    return sscanf(need, "no way to reach all %u", &number) == 1 && number > made->pool_entries;
    // NOLINTEND(cert-err34-c)
}

// A refusal ends in a row, and the program runs once it has all the rows that it asks for.
static void expect_runs(Machine *machine, const ConformanceCase *test) {
    for (;;) {
        g_autoptr(GError) error = NULL;
        if (conformance_check(test, machine->engine, &error))
            return;
        cr_assert(error->code == ERROR_BEYOND_ISA && is_true(&machine->made, error->message) &&
                      machine->added++ < MOST_ADDED_ROWS,
                  "seed %u: %s\n%s", machine->seed, error->message, machine->text->str);
        g_string_append_printf(machine->text, "%s\n", strrchr(error->message, '\n') + 1);
        open_machine(machine);
    }
}

static void expect_refused(uint32_t seed, const RandomDescription *made) {
    g_autoptr(Isa) isa = MUST(isa_parse, "random.isa", made->text, strlen(made->text));
    g_autoptr(GError) error = NULL;
    g_autoptr(Target) target = target_new(isa, &error);
    g_autofree char *wanted =
        g_strconcat("the ISA random is not complete; it has\n  no way to ", made->lack, NULL);
    cr_expect(!target && g_str_equal(error->message, wanted), "seed %u: %s\n%s", seed,
              target ? "it is accepted" : error->message, made->text);
}

static void try_seed(uint32_t seed, const GPtrArray *cases, const Differential *differential) {
    Machine machine = {seed, random_description(seed), NULL, NULL, 0};
    g_autofree char *text = machine.made.text;
    if (machine.made.lack) {
        expect_refused(seed, &machine.made);
        return;
    }
    g_autoptr(GString) whole = machine.text = g_string_new(text);
    open_machine(&machine);
    if (seed % 5 != 3) { // direct's handlers are no ISA's own
        GError *error = NULL;
        g_autofree char *verdict = interpreter_check(machine.engine, 0, &error);
        cr_assert(verdict, "seed %u: %s\n%s", seed, error ? error->message : "", text);
    }
    for (guint i = 0; i < cases->len; i++)
        expect_runs(&machine, cases->pdata[i]);
    for (uint32_t i = 0; i < RANDOM_PROGRAMS; i++) {
        g_autoptr(ConformanceCase) test =
            MUST(differential_seed, differential, seed * RANDOM_PROGRAMS + i);
        expect_runs(&machine, test);
    }
    engine_free(machine.engine);
}

static void try_share(unsigned share) {
    g_auto(GStrv) range = g_strsplit(g_getenv("DESCRIPTIONS") ?: "", ",", 2);
    bool is_given = g_strv_length(range) == 2;
    uint32_t first = is_given ? g_ascii_strtoull(range[0], NULL, 10) : 0;
    uint32_t count = is_given ? g_ascii_strtoull(range[1], NULL, 10) : SEEDS;
    g_autoptr(GPtrArray) cases = MUST(conformance_cases);
    g_autoptr(Differential) differential = MUST(differential_new, "tree", 1);
    for (uint32_t seed = first + share; seed < first + count; seed += SHARES)
        try_seed(seed, cases, differential);
}

Test(descriptions, even_seeds) {
    try_share(0);
}

Test(descriptions, odd_seeds) {
    try_share(1);
}

Test(descriptions, the_seeds_use_every_feature_and_are_sometimes_refused) {
#define FEATURE_NAME(NAME) #NAME,
    static const char *const names[] = {DESCRIPTION_FEATURES(FEATURE_NAME)};
    uint32_t features = 0;
    unsigned refused = 0;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        RandomDescription made = random_description(seed);
        features |= made.lack ? 0 : made.features;
        refused += made.lack != NULL;
        g_free(made.text);
    }
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        cr_expect(features >> feature & 1, "no seed uses %s", names[feature]);
    cr_expect_gt(refused, 1);
}
