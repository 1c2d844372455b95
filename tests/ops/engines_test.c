// Runs the probes of every operation on every engine, at every level.
#include "tests/ops/oracle.h"
#include "tests/ops/probes.h"
#include "tests/support/cli.h"
#include "tests/support/engine_lists.h"
#include "tests/support/must.h"
#include "tests/support/observe.h"

TestSuite(engines, .fini = cli_clean_up);

typedef struct __attribute__((packed)) {
    uint32_t probe;
    Value result;
} Answer;

static Sandbox *open_sandbox(const Engine *engine, const void *input, size_t size) {
    g_autoptr(GBytes) bytes = g_bytes_new_static(input, size);
    SandboxOptions options = {.memory_size = ORACLE_MEMORY,
                              .guard = engine->options.vm.guard,
                              .input = bytes,
                              .output_limit = SANDBOX_DEFAULT_OUTPUT_LIMIT};
    return MUST(sandbox_new, &options);
}

// The sandbox's input holds these cases, of which only the last may trap.
static void expect_cases(const Probes *probes, const Executable *executable, Sandbox *sandbox,
                         const ProbeCase *cases, size_t count) {
    executable_reset(executable, sandbox);
    Trap trap = executable_run(executable, sandbox);
    size_t size;
    const uint8_t *output = sandbox_output(sandbox, &size);
    for (size_t i = 0; i < count; i++) {
        const ProbeCase *wanted = &cases[i];
        Answer found = {UINT32_MAX, 0};
        size_t length = MIN(size - i * sizeof found, sizeof found);
        memcpy(&found, output + i * sizeof found, length);
        bool is_right = wanted->trap
                            ? length < sizeof found && trap == wanted->trap
                            : length == sizeof found &&
                                  oracle_accepts(wanted->name, wanted->result, found.result);
        if (!is_right || found.probe != wanted->input.probe)
            cr_assert_fail("on %s, with a = %#lx and b = %#lx, `%s` gives %#lx (%s), not %#lx (%s)",
                           executable->engine->name, wanted->input.a, wanted->input.b,
                           (char *)probes->texts->pdata[wanted->input.probe], found.result,
                           trap_name(trap), wanted->result, trap_name(wanted->trap));
    }
    if (!cases[count - 1].trap)
        cr_assert(!trap && size == sizeof(Answer) * count, "%s goes on past the end",
                  executable->engine->name);
}

static void expect_engine(const Probes *probes, const char *name) {
    g_autoptr(Engine) engine = MUST(engine_new, name, NULL);
    CompileOptions options = {.memory_size = ORACLE_MEMORY, .input_size = -1};
    g_autoptr(Executable) executable = MUST(engine_compile, engine, probes->module, &options);

    const ProbeCase *cases = (const ProbeCase *)probes->passing->data;
    size_t count = probes->passing->len;
    g_autofree ProbeInput *inputs = g_new(ProbeInput, count);
    for (size_t i = 0; i < count; i++)
        inputs[i] = cases[i].input;
    g_autoptr(Sandbox) all = open_sandbox(engine, inputs, count * sizeof *inputs);
    expect_cases(probes, executable, all, cases, count);

    ProbeInput input = {0};
    g_autoptr(Sandbox) one = open_sandbox(engine, &input, sizeof input);
    for (guint i = 0; i < probes->trapping->len; i++) {
        const ProbeCase *trapping = &g_array_index(probes->trapping, ProbeCase, i);
        input = trapping->input;
        expect_cases(probes, executable, one, trapping, 1);
    }
}

static void expect_levels(const Probes *probes, const char *engine) {
    for (int level = OPT_O0; level <= OPT_O2; level++) {
        g_autofree char *name = g_strdup_printf("%s:O%d", engine, level);
        expect_engine(probes, name);
    }
}

// Runs the check with the lesser set of probes in each language.
static void in_both_languages(void (*check)(const Probes *probes)) {
    g_autoptr(Probes) vmc = probes_in_vmc(false);
    g_autoptr(Probes) webassembly = probes_in_webassembly(false);
    check(vmc);
    check(webassembly);
}

static void expect_list(const Probes *probes, GPtrArray *names) {
    for (guint i = 0; i < names->len; i++)
        expect_engine(probes, names->pdata[i]);
    g_ptr_array_unref(names);
}

Test(engines, evaluators_and_folding) {
    g_autoptr(Probes) probes = probes_in_vmc(true);
    expect_engine(probes, "tree");
    expect_engine(probes, "ir");
    expect_levels(probes, "r32:nofuse");
}

Test(engines, folding_of_every_type) {
    g_autoptr(Probes) probes = probes_in_webassembly(true);
    expect_levels(probes, "ir");
    expect_engine(probes, "r32:nofuse");
    expect_engine(probes, "s8:nofuse");
}

static void on_shipped_isas(const Probes *probes) {
    expect_list(probes, engine_list_levels());
}

Test(engines, shipped_isas) {
    in_both_languages(on_shipped_isas);
}

static void on_dispatch_styles(const Probes *probes) {
    expect_list(probes, engine_list_pairwise());
}

Test(engines, dispatch_styles) {
    in_both_languages(on_dispatch_styles);
}

static void on_native(const Probes *probes) {
    expect_levels(probes, "native");
    expect_engine(probes, "native:guard");
}

Test(engines, native) {
    in_both_languages(on_native);
}

static void on_jit(const Probes *probes) {
    expect_levels(probes, "jit");
    expect_engine(probes, "jit:guard");
}

Test(engines, jit) {
    in_both_languages(on_jit);
}

static void expect_description(const Probes *probes, const char *text, const char *dispatch) {
    cli_write("own.isa", text);
    g_autofree char *name = g_strdup_printf("%s:nofuse:%s", cli_path("own.isa"), dispatch);
    expect_levels(probes, name);
}

// Between them, these take each shortcut, each fallback and each opposite.
Test(engines, isas_that_lack_operations) {
    g_autoptr(Probes) probes = probes_in_vmc(false);
    expect_description(probes, "isa t from r32\nremove REM REMI ROTL ROTLI ROTR EQ LT", "switch");
    expect_description(probes, "isa t from r32\nremove ROTL ROTLI NE LE", "switch");
    expect_description(probes, "isa t from r32\nremove ROTR", "switch");
}

// Shipped ISAs leave to an escape the binary operations that VMC has only by their dotted names.
static bool is_optional(Op op) {
    return op_table[op].fallback.count && !op_table[op].short_name && op_table[op].arity == 2 &&
           op_type(op) == TYPE_I32 && op != OP_I32_ADD_SAT_U;
}

// For each of those: a value, one with an immediate, and a branch either way.
static char *with_optional_rows(bool is_stack) {
    static const char *const rows[2][4] = {
        {"VALUE_@ d:reg a:reg b:reg  d = $(a, b)\n", "CONSTANT_@ d:reg a:reg k:s8  d = $(a, k)\n",
         "IF_@ a:reg b:reg j:rel16  if ($(a, b)) goto j\n",
         "UNLESS_@ a:reg b:reg j:rel16  if (!$(a, b)) goto j\n"},
        {"VALUE_@ ( a b -- $(a, b) )\n", "CONSTANT_@ k:s8 ( a -- $(a, k) )\n",
         "IF_@ j:rel8 ( a b -- ) if ($(a, b)) goto j\n",
         "UNLESS_@ j:rel8 ( a b -- ) if (!$(a, b)) goto j\n"}};
    GString *text = g_string_new(is_stack ? "isa t from s16\n" : "isa t from r32\n");
    for (Op op = 0; op < OP_COUNT; op++) {
        for (size_t i = 0; is_optional(op) && i < G_N_ELEMENTS(rows[0]); i++)
            g_string_append(text, rows[is_stack][i]);
        g_string_replace(text, "@", op_table[op].c_name, 0);
        g_string_replace(text, "$", op_table[op].full_name, 0);
    }
    return g_string_free(text, false);
}

Test(engines, isas_with_optional_rows) {
    static const char *const styles[] = {"switch", "goto", "tail", "direct"};
    g_autoptr(Probes) probes = probes_in_vmc(false);
    for (int is_stack = 0; is_stack < 2; is_stack++) {
        g_autofree char *text = with_optional_rows(is_stack);
        for (size_t i = 0; i < G_N_ELEMENTS(styles); i++)
            expect_description(probes, text, styles[i]);
    }
}

Test(engines, optional_rows_are_used) {
    for (Op op = 0; op < OP_COUNT; op++) {
        for (int is_stack = 0; is_optional(op) && is_stack < 2; is_stack++) {
            g_autoptr(GString) program =
                g_string_new("// input: \"abcdefg\"\n"
                             "fn main() { write($(read(), read())); write($(read(), 3));\n"
                             "    if ($(read(), read())) write(1);\n"
                             "    if (!$(read(), read())) write(2); }");
            g_string_replace(program, "$", op_table[op].full_name, 0);
            g_autofree char *isa = with_optional_rows(is_stack);
            g_autoptr(Observation) seen = observe(isa, program->str);
            expect_runs(seen, "VALUE_*", 1);
            expect_runs(seen, "CONSTANT_*", 1);
            expect_runs(seen, "IF_*", 1);
            expect_runs(seen, "UNLESS_*", 1);
        }
    }
}
