// The conformance programs and random ones, with `tos` and under each value model.
//
// Building a VM takes seconds, so each ISA has one turn at the options, and only some engines have
// their boxes audited. VALUES=all in the environment gives every ISA all options, and audits them
// all. DESCRIPTIONS=FIRST,COUNT tries other random descriptions.
#include "compiler/isa/catalog.h"
#include "support/error.h"
#include "tests/support/cli.h"
#include "tests/support/differential.h"
#include "tests/support/must.h"
#include "tests/support/random_description.h"
#include "vms/interpreter/interpreter.h"
#include "vms/interpreter/profile.h"

enum { RANDOM_PROGRAMS = 25, RANDOM_DESCRIPTIONS = 4, MOST_BEYOND_ISA = 3 };

TestSuite(programs, .fini = cli_clean_up);

static bool is_exhaustive(void) {
    return !g_strcmp0(g_getenv("VALUES"), "all");
}

// As conformance_check(), but on the instrumented VM, which fails if it mishandles a box.
static bool audit(const ConformanceCase *test, const Engine *engine, GError **error) {
    g_autoptr(Bytecode) bytecode = interpreter_compile(engine, test->module, error);
    if (!bytecode)
        return false;
    Executable executable = {engine, test->module, .bytecode = bytecode};
    g_autoptr(GBytes) input = g_bytes_new_static(test->input->str, test->input->len);
    SandboxOptions options = {test->memory_size, .input = input,
                              .output_limit = test->output_limit};
    g_autoptr(Sandbox) sandbox = MUST(sandbox_new, &options);
    executable_reset(&executable, sandbox);
    g_autoptr(Profile) profile = profile_run(&executable, sandbox, PROFILE_COUNTS, error);
    if (!profile)
        return false;
    size_t size;
    const uint8_t *output = sandbox_output(sandbox, &size);
    if (profile->trap != test->trap || size != test->output->len ||
        memcmp(output, test->output->str, size) != 0)
        return FAIL(error, "it ends wrongly");
    // A result that main returns is the one reference that outlasts the run.
    const Counts *counts = &profile->counts;
    int64_t left = counts->allocations + counts->references_taken - counts->references_dropped;
    return test->trap || left == 0 || left == 1 || FAIL(error, "its counts do not balance");
}

typedef bool Check(const ConformanceCase *test, const Engine *engine, GError **error);

// Gives false if the program needs more than the ISA has.
static bool try_case(Check *check, const ConformanceCase *test, const Engine *engine) {
    g_autoptr(GError) error = NULL;
    if (check(test, engine, &error))
        return true;
    cr_assert_eq(error->code, ERROR_BEYOND_ISA, "%s on %s: %s", test->name, engine->name,
                 error->message);
    return false;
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

// Gives how many conformance programs were beyond the ISA.
static unsigned try_engine(Programs *programs, Check *check, const char *name) {
    g_autoptr(Engine) engine = MUST(engine_new, name, NULL);
    unsigned beyond = 0, random = 0;
    for (guint i = 0; i < programs->cases->len; i++)
        beyond += !try_case(check, programs->cases->pdata[i], engine);
    for (unsigned i = 0; i < RANDOM_PROGRAMS; i++) {
        g_autoptr(ConformanceCase) test =
            MUST(differential_seed, programs->differential, ++programs->seed);
        random += try_case(check, test, engine);
    }
    cr_expect_gt(random, 0, "no random program ran on %s", name);
    if (is_exhaustive() && check != audit && slots_rules(engine->options.vm.slots))
        try_engine(programs, audit, name);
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
    unsigned turn = 0;
    for (char **machine = names; *machine; machine++) {
        g_autoptr(Isa) isa = MUST(isa_load, *machine);
        unsigned count = isa->family != family ? 0 : is_exhaustive() ? option_count(family) : 1;
        for (; count > 0; count--, turn++) {
            g_autofree char *name = engine_name(*machine, family, turn, turn);
            cr_expect_leq(try_engine(&programs, conformance_check, name), MOST_BEYOND_ISA, "%s",
                          name);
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

// Between them, these have popped fields, prefixes, coroutines, an accumulator and mined rows.
Test(programs, no_box_leaks_or_is_used_after_it_is_freed) {
    static const char *const engines[] = {
        "s16-study:values=counted",    "s16-study:values=borrowed:O0",
        "s8:values=borrowed:tos",      "cpython:values=counted:tos",
        "r32-study:values=counted:O1", "r32-study:values=borrowed",
        "wide:values=borrowed:nofuse", "a8:values=borrowed"};
    g_auto(Programs) programs = programs_new(1000);
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++)
        cr_expect_leq(try_engine(&programs, audit, engines[i]), MOST_BEYOND_ISA, "%s", engines[i]);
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
        cr_expect_lt(try_engine(&programs, conformance_check, name), programs.cases->len, "%s",
                     name);
    }
}
