// The conformance programs and random ones, with `tos` and under each value model. Where values are
// in boxes, each program also runs on the instrumented VM, which audits them.
//
// Each ISA takes its turn at the options. VALUES=all in the environment gives every ISA all of
// them, and DESCRIPTIONS=FIRST,COUNT tries other random descriptions.
#include "compiler/isa/catalog.h"
#include "support/error.h"
#include "tests/support/cli.h"
#include "tests/support/differential.h"
#include "tests/support/must.h"
#include "tests/support/random_description.h"
#include "vms/interpreter/profile.h"

enum { RANDOM_PROGRAMS = 25, RANDOM_DESCRIPTIONS = 4, MOST_BEYOND_ISA = 3 };

TestSuite(programs, .fini = cli_clean_up);

// A result that main returns is the one reference that outlasts the run.
static void audit(const ConformanceCase *test, const Engine *engine) {
    g_autoptr(Executable) executable = MUST(engine_compile, engine, test->module,
                                            &(CompileOptions){.memory_size = test->memory_size});
    g_autoptr(GBytes) input = g_bytes_new_static(test->input->str, test->input->len);
    SandboxOptions options = {test->memory_size, .input = input,
                              .output_limit = test->output_limit};
    g_autoptr(Sandbox) sandbox = MUST(sandbox_new, &options);
    executable_reset(executable, sandbox);
    g_autoptr(GError) error = NULL;
    g_autoptr(Profile) profile = profile_run(executable, sandbox, PROFILE_COUNTS, &error);
    cr_assert(profile, "%s on %s: %s", test->name, engine->name, error ? error->message : "");
    cr_expect_eq(profile->trap, test->trap, "%s on %s", test->name, engine->name);
    const Counts *counts = &profile->counts;
    int64_t left = counts->allocations + counts->references_taken - counts->references_dropped;
    cr_expect(test->trap || left == 0 || left == 1, "%s on %s", test->name, engine->name);
}

// Gives false if the program needs more than the ISA has.
static bool try_case(const ConformanceCase *test, const Engine *engine) {
    g_autoptr(GError) error = NULL;
    if (!conformance_check(test, engine, &error)) {
        cr_assert_eq(error->code, ERROR_BEYOND_ISA, "%s", error->message);
        return false;
    }
    if (slots_rules(engine->options.vm.slots))
        audit(test, engine);
    return true;
}

typedef struct {
    GPtrArray *cases;
    Differential *differential;
    uint32_t seed;
} Programs;

static Programs programs_new(uint32_t seed) {
    return (Programs){MUST(conformance_cases), MUST(differential_new, "tree", 1), seed};
}

static void programs_clear(Programs *programs) {
    g_ptr_array_unref(programs->cases);
    differential_free(programs->differential);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Programs, programs_clear)

// Gives how many programs were beyond the ISA.
static unsigned try_engine(Programs *programs, const char *name) {
    g_autoptr(Engine) engine = MUST(engine_new, name, NULL);
    unsigned beyond = 0;
    for (guint i = 0; i < programs->cases->len; i++)
        beyond += !try_case(programs->cases->pdata[i], engine);
    for (unsigned i = 0; i < RANDOM_PROGRAMS; i++) {
        g_autoptr(ConformanceCase) test =
            MUST(differential_seed, programs->differential, ++programs->seed);
        beyond += !try_case(test, engine);
    }
    return beyond;
}

static const char *const stack_options[] = {
    "values=borrowed:tos", "values=counted:tos", "tos",          "values=borrowed",
    "values=tagged:tos",   "values=counted",     "values=tagged"};
static const char *const register_options[] = {"values=borrowed", "values=tagged",
                                               "values=counted"};

static unsigned option_count(Family family) {
    return family == FAMILY_STACK ? G_N_ELEMENTS(stack_options) : G_N_ELEMENTS(register_options);
}

// The lists' lengths share no factor, so that each option meets each style in time.
static char *engine_name(const char *machine, Family family, unsigned option, unsigned turn) {
    static const char *const styles[] = {"tail", "switch:guard", "tail:O0:guard", "goto:O1:cc=gcc",
                                         "goto"};
    const char *const *options = family == FAMILY_STACK ? stack_options : register_options;
    return g_strjoin(":", machine, options[option % option_count(family)],
                     styles[turn % G_N_ELEMENTS(styles)], NULL);
}

static void try_family(Family family) {
    g_auto(Programs) programs = programs_new(0);
    g_auto(GStrv) names = catalog_names();
    bool is_exhaustive = !g_strcmp0(g_getenv("VALUES"), "all");
    unsigned turn = 0;
    for (char **machine = names; *machine; machine++) {
        g_autoptr(Isa) isa = MUST(isa_load, *machine);
        unsigned count = isa->family != family ? 0 : is_exhaustive ? option_count(family) : 1;
        for (; count > 0; count--, turn++) {
            g_autofree char *name = engine_name(*machine, family, turn, turn);
            cr_expect_leq(try_engine(&programs, name), MOST_BEYOND_ISA, "%s", name);
        }
    }
    cr_expect_geq(turn, option_count(family), "some option had no turn");
}

Test(programs, run_on_stack_machines) {
    try_family(FAMILY_STACK);
}

Test(programs, run_on_register_machines) {
    try_family(FAMILY_REGISTER);
}

// Coroutines and an accumulator each hold a reference in a way of their own.
Test(programs, run_with_loans_to_coroutines_and_an_accumulator) {
    g_auto(Programs) programs = programs_new(1000);
    cr_expect_eq(try_engine(&programs, "wide:values=borrowed:tail:nofuse"), 0);
    cr_expect_eq(try_engine(&programs, "a8:values=borrowed:tail"), 0);
}

Test(programs, run_on_random_descriptions) {
    g_auto(GStrv) range = g_strsplit(g_getenv("DESCRIPTIONS") ?: "", ",", 2);
    bool is_given = g_strv_length(range) == 2;
    uint32_t first = is_given ? g_ascii_strtoull(range[0], NULL, 10) : 0;
    uint32_t count = is_given ? g_ascii_strtoull(range[1], NULL, 10) : RANDOM_DESCRIPTIONS;
    g_auto(Programs) programs = programs_new(2000);
    for (uint32_t seed = first; seed < first + count; seed++) {
        RandomDescription made = random_description(seed);
        g_autofree char *text = made.text;
        if (made.lack)
            continue;
        g_autoptr(Isa) isa = MUST(isa_parse, "random.isa", text, strlen(text));
        g_autofree char *file = g_strdup_printf("random-%u.isa", seed);
        cli_write(file, text);
        g_autofree char *name = engine_name(cli_path(file), isa->family, seed, 0);
        cr_expect_lt(try_engine(&programs, name), programs.cases->len, "%s", name);
    }
}
