#include "compiler/front/front.h"
#include "tests/support/cli.h"
#include "tests/support/differential.h"
#include "tests/support/random_program.h"
#include "tests/support/shrink.h"

#include <criterion/criterion.h>
#include <string.h>

enum { SEEDS = 500, COMPILED_SHARE = 20 };

static void expect_agreement(const char *engines, unsigned least_turns) {
    GError *error = NULL;
    g_autoptr(Differential) differential = differential_new(engines, COMPILED_SHARE, &error);
    cr_assert(differential, "%s", error ? error->message : "");
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        g_autoptr(ConformanceCase) test = differential_seed(differential, seed, &error);
        cr_assert(test, "%s", error ? error->message : "");
        const Engine *engine;
        unsigned turn = 0;
        for (; (engine = differential_engine(differential, seed, turn)); turn++) {
            bool good = conformance_check(test, engine, &error);
            cr_assert(good, "%s\nTo shrink it: make fuzz FROM=%u SEEDS=1 ENGINES=%s",
                      good ? "" : error->message, seed, engine->name);
        }
        cr_assert_geq(turn, least_turns);
    }
}

Test(differential, every_engine_agrees_with_tree) {
    expect_agreement(NULL, DIFFERENTIAL_ENGINES_PER_SEED);
}

// A coroutine's slot takes one of the few registers, and nothing else may ever write it.
Test(differential, coroutine_rows_work_where_registers_are_few, .fini = cli_clean_up) {
    static const char rows[] = "MARK c:reg + j:rel32  mark(j, c)\nYIELD c:reg  swap(c)\n";
    g_autofree char *sixteen = g_strconcat("isa t from r32\n", rows, NULL);
    g_autofree char *eight = g_strconcat("isa t from r16\n", rows, NULL);
    cli_write("sixteen.isa", sixteen);
    cli_write("eight.isa", eight);
    g_autofree char *engines =
        g_strdup_printf("%s:nofuse,%s:nofuse", cli_path("sixteen.isa"), cli_path("eight.isa"));
    expect_agreement(engines, 2);
}

Test(random_programs, depend_only_on_their_seed) {
    g_autofree char *first = random_program(7);
    g_autofree char *other = random_program(8);
    g_autofree char *again = random_program(7);
    cr_expect_str_eq(first, again);
    cr_expect_str_neq(first, other);
}

Test(random_programs, mostly_finish_and_sometimes_trap) {
    g_autoptr(Differential) differential = differential_new("tree", 1, NULL);
    unsigned endings[TRAP_OUTPUT_LIMIT + 1] = {0};
    unsigned with_generators = 0;
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        g_autoptr(ConformanceCase) test = differential_seed(differential, seed, NULL);
        cr_assert(test, "seed %u", seed);
        endings[test->trap]++;
        with_generators += strstr(sources_get(test->module->sources, 0)->text, " in f") != NULL;
    }
    cr_expect_gt(endings[TRAP_NONE], SEEDS * 3 / 4);
    cr_expect_gt(endings[TRAP_DIVISION], 0);
    cr_expect_gt(endings[TRAP_MEMORY], 0);
    cr_expect_eq(endings[TRAP_STACK] + endings[TRAP_OUTPUT_LIMIT], 0);
    cr_expect_gt(with_generators, SEEDS / 4);
}

static bool compiles_and_rotates(const char *text, G_GNUC_UNUSED void *context) {
    g_autoptr(Module) module = vmc_parse("shrunk.vmc", text, strlen(text), NULL);
    return module && strstr(text, "rotl(");
}

Test(shrink, leaves_little_but_the_cause) {
    unsigned shrunk = 0;
    for (uint32_t seed = 1; shrunk < 5; seed++) {
        g_autofree char *text = random_program(seed);
        if (!compiles_and_rotates(text, NULL))
            continue;
        g_autofree char *small = shrink(text, compiles_and_rotates, NULL);
        cr_expect(compiles_and_rotates(small, NULL));
        cr_expect_lt(strlen(small), 250, "%s", small);
        shrunk++;
    }
}
