// `vmduel breakeven`: when it pays to compile an expression before running it over rows.
#include "runner/bench/bench.h"
#include "runner/breakeven/curves.h"
#include "runner/cli/engine_options.h"
#include "runner/cli/terminal.h"
#include "runner/commands/commands.h"
#include "runner/version.h"
#include "vms/engine/defaults.h"
#include "vms/jit/jit.h"

#include <math.h>
#include <sched.h>

#define DEFAULT_NODES "7,15,31,63,127,255,511"

static struct {
    char *expression, *nodes, *stack, *register_machine, *note;
    gint64 rows, seed;
    double limit;
    int cpu;
} given = {.rows = 10000000, .seed = 1, .limit = 0.5, .cpu = -1};

static const GOptionEntry options[] = {
    TEXT_OPTION("expression", given.expression,
                "Your own expression over the columns a, b, c and d", "TEXT"),
    TEXT_OPTION("nodes", given.nodes, "Sizes of random expressions (default: " DEFAULT_NODES ")",
                "N,N,..."),
    OPTION(INT64, "rows", given.rows, "The most rows (default: 10000000)", "N"),
    OPTION(DOUBLE, "limit", given.limit,
           "Skip a point that an interpreter needs longer for (default: 0.5; 0 for none)",
           "SECONDS"),
    OPTION(INT64, "seed", given.seed, "Of the expressions and the rows (default: 1)", "N"),
    TEXT_OPTION("stack", given.stack, "The stack machine", "ENGINE"),
    TEXT_OPTION("register", given.register_machine, "The register machine", "ENGINE"),
    OPTION(INT, "cpu", given.cpu, "The CPU to pin to", "N"),
    TEXT_OPTION("note", given.note, "A note to store with the run", "TEXT"),
    {0},
};

// These live until the process ends.
static Rows rows;
static Evaluator evaluators[EVALUATOR_COUNT];

static bool check_options(GError **error) {
    if (given.expression && given.nodes)
        return FAIL_USAGE(error, "give --expression or --nodes, not both");
    if (given.rows < 1 || given.rows > ROWS_MOST)
        return FAIL_USAGE(error, "--rows is from 1 to %d", ROWS_MOST);
    if (given.seed < 0 || given.seed > UINT32_MAX)
        return FAIL_USAGE(error, "--seed is from 0 to %u", UINT32_MAX);
    return given.limit >= 0 || FAIL_USAGE(error, "--limit is a number of seconds, or 0 for none");
}

static bool add_formula(GPtrArray *formulas, const char *text, GError **error) {
    Formula *formula = formula_parse(text, error);
    if (formula)
        g_ptr_array_add(formulas, formula);
    return formula != NULL;
}

static bool add_formulas(GPtrArray *formulas, GError **error) {
    if (given.expression)
        return add_formula(formulas, given.expression, error);
    g_auto(GStrv) sizes = g_strsplit(given.nodes ? given.nodes : DEFAULT_NODES, ",", -1);
    for (char **size = sizes; *size; size++) {
        guint64 nodes = 0;
        if (!g_ascii_string_to_unsigned(*size, 10, 1, FORMULA_MOST_NODES, &nodes, NULL) ||
            nodes % 2 == 0)
            return FAIL_USAGE(error, "--nodes takes odd numbers up to %d, not '%s'",
                              FORMULA_MOST_NODES, *size);
        g_autofree char *text = formula_random(nodes, given.seed);
        if (!add_formula(formulas, text, error))
            return false;
    }
    return formulas->len > 0 || FAIL_USAGE(error, "--nodes names no size");
}

// Without a choice, the engine is the default of this name in vms/defaults.ini.
static bool add_engine(EvaluatorKind kind, const char *name, const char *choice, GError **error) {
    g_autofree char *engine_name = choice ? g_strdup(choice) : defaults_get(name);
    Engine *engine = engine_options_open(engine_name, LANGUAGE_VMC, error);
    if (engine)
        evaluators[kind] = evaluator_engine(name, &rows, engine);
    return engine != NULL;
}

static bool add_evaluators(GError **error) {
    evaluators[EVALUATOR_VECTORISED] = evaluator_vectorised("vectorised", &rows);
    evaluators[EVALUATOR_SQLITE] = evaluator_sqlite("sqlite", &rows);
    if (!add_engine(EVALUATOR_TREE, "tree", "tree", error) ||
        !add_engine(EVALUATOR_STACK, "stack", given.stack, error) ||
        !add_engine(EVALUATOR_REGISTER, "register", given.register_machine, error))
        return false;
    g_autoptr(GError) no_llvm = NULL;
    if (!jit_load(&no_llvm)) {
        terminal_warning("jit and auto are left out: %s", no_llvm->message);
        return true;
    }
    return add_engine(EVALUATOR_JIT, "jit", "jit", error) &&
           add_engine(EVALUATOR_AUTO, "auto", "auto", error);
}

static bool store_curves(Store *store, const HostRecord *host, const Curve *curves,
                         const Formula *formula, GError **error) {
    store_begin(store, STORE_WRITE);
    int64_t id = store_integer(store, "SELECT count(*) FROM curves WHERE run = ?", "i", host->run);
    for (EvaluatorKind kind = 0; kind < EVALUATOR_COUNT; kind++) {
        g_autoptr(json_t) json = curves[kind].evaluator ? curve_json(&curves[kind], formula) : NULL;
        if (json)
            store_insert(store, &(CurveRecord){curve_type(), host->run, host->shard, id++, json});
    }
    return store_end(store, error);
}

// The curves are stored as a run like any other, which shows as incomplete until the last is in.
static bool measure_all(const GPtrArray *formulas, GError **error) {
    g_autoptr(Store) store = store_open(store_options_path(), STORE_CREATE, error);
    if (!store)
        return false;
    g_autofree char *command = command_line(command_words());
    RunRecord run = {run_type(),         .kind = "breakeven", .version = VMDUEL_VERSION,
                     .command = command, .shards = 1,         .note = given.note};
    g_autoptr(HostRecord) host = facts_describe_host("/", sched_getcpu(), NULL);
    host->shard = 1;
    host->seed = given.seed;
    store_begin(store, STORE_WRITE);
    runs_start(store, &run, host);
    if (!store_end(store, error))
        return false;
    double limit_ns = given.limit > 0 ? given.limit * 1e9 : INFINITY;
    EACH (Formula, formula, formulas) {
        Curve curves[EVALUATOR_COUNT];
        for (EvaluatorKind kind = 0; kind < EVALUATOR_COUNT; kind++)
            curves[kind].evaluator = evaluators[kind].name ? &evaluators[kind] : NULL;
        if (!curves_measure(curves, formula, limit_ns, error) ||
            !store_curves(store, host, curves, formula, error))
            return false;
        curves_print(curves, formula);
    }
    store_begin(store, STORE_WRITE);
    runs_finish(store, host);
    if (!store_end(store, error))
        return false;
    terminal_note("all answers agree; stored as run %" G_GINT64_FORMAT " in %s", host->run,
                  store_options_path());
    return true;
}

static ExitStatus run(G_GNUC_UNUSED char **operands, GError **error) {
    g_autoptr(GPtrArray) formulas = g_ptr_array_new_with_free_func((GDestroyNotify)formula_free);
    if (!check_options(error) || !add_formulas(formulas, error) || !placement_pin(given.cpu, error))
        return STATUS_FAILED;
    bool is_ready = rows_make(&rows, given.rows, given.seed, error) && add_evaluators(error);
    return is_ready && measure_all(formulas, error) ? STATUS_DONE : STATUS_FAILED;
}

const Command breakeven_command = {
    .name = "breakeven",
    .operands = "",
    .summary = "Find the number of rows from which compiling an expression pays.",
    .examples = "  vmduel breakeven\n"
                "  vmduel breakeven --expression 'a * b + (c < d ? c : d)' --rows 1000000\n"
                "  vmduel breakeven --nodes 511 --limit 0 --register r32:direct\n",
    .options = options,
    .shared = SHARED_STORE | SHARED_ENGINES,
    .run = run,
};
