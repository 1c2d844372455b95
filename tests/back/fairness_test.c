// No ISA gains or loses by how its description happens to be written.
#include "compiler/back/backend.h"
#include "compiler/wasm/wasm.h"
#include "tests/support/engine_lists.h"
#include "tests/support/guest.h"
#include "tests/support/must.h"
#include "vms/conformance/conformance.h"
#include "vms/engine/engine.h"
#include "vms/interpreter/interpreter.h"
#include "vms/interpreter/profile.h"
#include "vms/mine/training.h"

#include <math.h>

TestSuite(fairness, .fini = cli_clean_up);

static Engine *open_described(const char *text, const char *options) {
    cli_write("described.isa", text);
    g_autofree char *name = g_strconcat(cli_path("described.isa"), options, NULL);
    return MUST(engine_new, name, NULL);
}

typedef struct {
    const Engine *engines[2];
    double log_ratios;
    unsigned count;
} Pair;

static double steps_of(const TrainingExample *example, const Engine *engine) {
    const TrainingProgram *training = example->program;
    g_autoptr(Bytecode) bytecode =
        MUST(bytecode_compile, example->ir, interpreter_of(engine)->target, NULL);
    SandboxOptions options = {.memory_size = training->memory_size,
                              .input = training->input,
                              .output_limit = SANDBOX_DEFAULT_OUTPUT_LIMIT};
    g_autoptr(Sandbox) sandbox = MUST(sandbox_new, &options);
    Executable executable = {.engine = engine, .module = training->module, .bytecode = bytecode};
    executable_reset(&executable, sandbox);
    g_autoptr(Profile) profile = MUST(profile_run, &executable, sandbox, PROFILE_COUNTS);
    return (double)profile->counts.steps;
}

static bool compare_steps(const TrainingExample *example, void *context,
                          G_GNUC_UNUSED GError **error) {
    Pair *pair = context;
    pair->log_ratios +=
        log(steps_of(example, pair->engines[1]) / steps_of(example, pair->engines[0]));
    pair->count++;
    return true;
}

// The description with the pictures of its stores and indexed loads read from right to left.
static char *with_operands_exchanged(const char *text) {
    g_autoptr(GRegex) picture =
        g_regex_new("\\( (\\w) (\\w )?(\\w) -- (?=\\) store|load)", 0, 0, NULL);
    return g_regex_replace(picture, text, -1, 0, "( \\3 \\2\\1 -- ", 0, NULL);
}

static void expect_order_is_immaterial(const char *machine, const char *options) {
    g_autoptr(Isa) isa = MUST(isa_load, machine);
    g_autofree char *exchanged = with_operands_exchanged(isa->text);
    cr_assert(strstr(exchanged, "( a v -- ) store32(a, v)"), "%s", exchanged);
    g_autofree char *name = g_strconcat(machine, options, NULL);
    g_autoptr(Engine) shipped = MUST(engine_new, name, NULL);
    g_autoptr(Engine) other = open_described(exchanged, options);
    Pair pair = {{shipped, other}, 0, 0};
    MUST(training_visit, NULL, shipped->lacks, compare_steps, &pair);
    double change = expm1(pair.log_ratios / pair.count);
    cr_expect_lt(fabs(change), 0.02, "the steps of %s change by %+.2f%%", name, 100 * change);
}

Test(fairness, the_order_of_a_stack_rows_operands_hardly_matters) {
    for (const char *const *machine = (const char *[]){"s8", "s16", "s8-var", NULL}; *machine;
         machine++) {
        expect_order_is_immaterial(*machine, ":nofuse");
        expect_order_is_immaterial(*machine, "");
    }
}

static bool compare_bytes(const TrainingExample *example, void *context, GError **error) {
    const Pair *pair = context;
    g_autoptr(Bytecode) first =
        MUST(bytecode_compile, example->ir, interpreter_of(pair->engines[0])->target, NULL);
    g_autoptr(Bytecode) second =
        MUST(bytecode_compile, example->ir, interpreter_of(pair->engines[1])->target, NULL);
    return (first->size == second->size && !memcmp(first->bytes, second->bytes, first->size)) ||
           FAIL(error, "%s, pasted, differs on program %u", pair->engines[0]->name, example->index);
}

Test(fairness, pasting_the_mined_rows_gives_the_same_bytes) {
    g_auto(GStrv) names = engine_list_shipped(false);
    for (char **name = names; *name; name++) {
        g_autoptr(Engine) shipped = MUST(engine_new, *name, NULL);
        g_autofree char *text = g_strdup_printf("isa pasted from %s\nmined 0\n%s", *name,
                                                engine_isa(shipped)->mined_text);
        g_autoptr(Engine) pasted = open_described(text, "");
        cr_expect_str_eq(engine_isa(pasted)->mined_text, "");
        MUST(training_visit, NULL, shipped->lacks, compare_bytes,
             &(Pair){.engines = {shipped, pasted}});
    }
}

typedef struct {
    const Engine *engine;
    GHashTable *unchosen; // base rows
} Usage;

static bool strike_off_rows(const Usage *usage, const IrProgram *ir) {
    const Engine *engine =
        ir->has_offsets ? interpreter_with_offsets(usage->engine) : usage->engine;
    g_autoptr(Bytecode) bytecode = MUST(bytecode_compile, ir, interpreter_of(engine)->target, NULL);
    for (uint32_t i = 0; i < bytecode->instruction_count; i++)
        g_hash_table_remove(usage->unchosen,
                            engine_isa(usage->engine)->rows[bytecode->instructions[i].row->index]);
    return true;
}

static bool visit_for_rows(const TrainingExample *example, void *usage,
                           G_GNUC_UNUSED GError **error) {
    return strike_off_rows(usage, example->ir);
}

static const char beyond_vmc[] =
    "(memory 1) (global $g (mut i32) (i32.const 0)) (table funcref (elem $f)) (func $f)\n"
    "(func (export \"_start\") (local $a i32) (local $b i32) (local $w i64)\n"
    "(local.set $a (global.get $g)) (local.set $b (i32.clz (local.get $a)))\n"
    "(local.set $w (i64.mul (i64.load offset=8 (local.get $a)) (i64.const 0x123456789a)))\n"
    "(i64.store offset=8 (local.get $b) (i64.shr_s (local.get $w) (i64.const 3)))\n"
    "(i64.store offset=999 (local.get $b) (i64.load offset=999 (local.get $a)))\n"
    "(global.set $g (select (local.get $a) (local.get $b) (local.get $a)))\n"
    "(if (i32.lt_s (local.get $a) (local.get $b)) (then (call_indirect (local.get $a))))\n"
    "(if (i32.lt_s (local.get $a) (i32.const 5)) (then (call $f)))\n"
    "(if (i32.gt_s (local.get $a) (i32.const 5)) (then (call $f)))\n"
    "(block (block (br_table 0 1 0 1 (local.get $a)))\n"
    "(memory.fill (local.get $a) (local.get $b) (local.get $a))))";

Test(fairness, every_base_row_of_a_shipped_isa_is_chosen_for_some_program) {
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)ir_program_free);
    GError *error = NULL;
    g_autoptr(GPtrArray) cases = conformance_cases(&error);
    cr_assert(cases, "%s", error ? error->message : "");
    for (const OptLevel *level = (OptLevel[]){OPT_O2, OPT_O0}, *end = level + 2; level < end;
         level++)
        for (guint i = 0; i < cases->len; i++)
            g_ptr_array_add(programs, MUST(ir_compile, ((ConformanceCase *)cases->pdata[i])->module,
                                           &(OptOptions){.level = *level}));
    guest_write_wasm("beyond", beyond_vmc);
    g_autoptr(Module) module = MUST(wasm_load, cli_path("beyond.wasm"));
    g_ptr_array_insert(programs, 0, MUST(ir_compile, module, &(OptOptions){.level = OPT_O0}));
    g_auto(GStrv) names = engine_list_shipped(false);
    for (char **name = names; *name; name++) {
        g_autoptr(Engine) engine = MUST(engine_new, *name, NULL);
        g_autoptr(GHashTable) unchosen = g_hash_table_new(NULL, NULL);
        for (unsigned i = 0; i < engine_isa(engine)->row_count; i++)
            if (!engine_isa(engine)->rows[i]->replaces)
                g_hash_table_add(unchosen, engine_isa(engine)->rows[i]);
        Usage usage = {engine, unchosen};
        MUST(training_visit, NULL, engine->lacks, visit_for_rows, &usage);
        for (guint i = 0; i < programs->len && g_hash_table_size(unchosen); i++)
            strike_off_rows(&usage, programs->pdata[i]);
        g_autoptr(GList) rows = g_hash_table_get_keys(unchosen);
        for (const GList *item = rows; item; item = item->next)
            cr_expect_fail("%s never uses %s", *name, ((const Row *)item->data)->name);
    }
}
