#include "compiler/opt/optimise.h"

#include "compiler/ir/batches.h"
#include "compiler/opt/calls.h"
#include "compiler/opt/passes.h"
#include "support/error.h"
#include "support/heap.h"

enum { O1 = 1 << OPT_O1, O2 = 1 << OPT_O2, ALWAYS = 1 << OPT_O0 | O1 | O2 };

// A pass works on each function in turn, or on the whole program.
typedef struct {
    const char *name;
    unsigned levels;
    bool (*on_function)(const IrProgram *program, IrFunction *function);
    void (*on_program)(IrProgram *program);
} Pass;

void opt_clean_up(const IrProgram *program, IrFunction *function) {
    ir_tidy(function);
    if (opt_fold(program, function))
        ir_tidy(function);
    if (opt_remove_dead(program, function))
        ir_tidy(function);
    if (opt_simplify_blocks(program, function))
        ir_tidy(function);
}

// Leaves what ir.h promises to the code generators.
static bool finish(const IrProgram *program G_GNUC_UNUSED, IrFunction *function) {
    if (function->is_ordered) // else it has been laid out, by these estimates
        ir_estimate_frequencies(function);
    ir_renumber_values(function);
    return false;
}

static const Pass passes[] = {
    {"build", ALWAYS, NULL, NULL},
    {"fold", O1 | O2, .on_function = opt_fold},
    {"dead", O1 | O2, .on_function = opt_remove_dead},
    {"blocks", O1 | O2, .on_function = opt_simplify_blocks},
    {"signatures", O1 | O2, .on_program = opt_trim_signatures},
    {"inline", O1, .on_program = opt_inline_small},
    {"inline", O2, .on_program = opt_inline},
    {"signatures", O1 | O2, .on_program = opt_trim_signatures},
    {"number", O2, .on_function = opt_number_values},
    {"thread", O2, .on_function = opt_thread_jumps},
    {"dead", O2, .on_function = opt_remove_dead},
    {"blocks", O2, .on_function = opt_simplify_blocks},
    {"statics", O2, .on_program = opt_promote_statics},
    {"number", O2, .on_function = opt_number_values},
    {"loads", O2, .on_function = opt_reuse_loads},
    {"cases", O2, .on_function = opt_bisect_cases},
    {"unshare", O2, .on_function = opt_unshare},
    {"invert", O2, .on_function = opt_invert_loops},
    {"number", O2, .on_function = opt_number_values},
    {"blocks", O2, .on_function = opt_simplify_blocks},
    {"loads", O2, .on_function = opt_reuse_loads},
    {"number", O2, .on_function = opt_number_values},
    {"thread", O2, .on_function = opt_thread_jumps},
    {"dead", O2, .on_function = opt_remove_dead},
    {"blocks", O2, .on_function = opt_simplify_blocks},
    {"reduce", O2, .on_function = opt_reduce_strength},
    {"hoist", O2, .on_function = opt_hoist_invariants},
    {"unroll", O2, .on_function = opt_unroll_loops},
    {"choices", ALWAYS, .on_function = opt_write_out_choices},
    {"number", O2, .on_function = opt_number_values},
    {"dead", O2, .on_function = opt_remove_dead},
    {"blocks", O2, .on_function = opt_simplify_blocks},
    {"tails", O2, .on_function = opt_copy_tails},
    {"layout", O2, .on_function = opt_lay_out},
    {"finish", ALWAYS, .on_function = finish},
};

GStrv opt_pass_names(OptLevel level) {
    GPtrArray *names = g_ptr_array_new();
    for (const Pass *pass = passes; pass < passes + G_N_ELEMENTS(passes); pass++)
        if (pass->levels & 1U << level &&
            !g_ptr_array_find_with_equal_func(names, pass->name, g_str_equal, NULL))
            g_ptr_array_add(names, g_strdup(pass->name));
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, false);
}

static bool check_pass_name(const char *name, OptLevel level, GError **error) {
    if (!name)
        return true;
    g_auto(GStrv) names = opt_pass_names(level);
    if (g_strv_contains((const char *const *)names, name))
        return true;
    g_autofree char *list = g_strjoinv(", ", names);
    g_set_error(error, VMDUEL_ERROR, ERROR_USAGE, "O%u has no pass named '%s'; its passes are %s",
                level, name, list);
    return false;
}

static bool is_on(const Pass *pass, const OptOptions *options) {
    unsigned level = 1U << options->level, run = 0;
    if (!(pass->levels & level) || pass->levels == ALWAYS || g_strcmp0(pass->name, options->skip))
        return pass->levels & level;
    for (const Pass *other = passes; other <= pass; other++)
        run += other->levels & level && g_str_equal(other->name, pass->name);
    return options->skip_run && options->skip_run != run;
}

G_STATIC_ASSERT(G_N_ELEMENTS(passes) <= 64);

// All the runs of one pass share a bit.
static uint64_t bit_of(const Pass *pass) {
    const Pass *first = passes;
    while (first->on_function != pass->on_function)
        first++;
    return UINT64_C(1) << (first - passes);
}

// A pass that found nothing to do is not run again until the function changes.
static void run_on_functions(const Pass *pass, const IrProgram *program, const IrBatch *batch) {
    uint64_t bit = bit_of(pass);
    IR_EACH_FUNCTION_IN (function, batch, program) {
        if (function->idle_passes & bit)
            continue;
        function->idle_passes |= bit;
        if (pass->on_function(program, function))
            ir_tidy(function);
    }
}

// Passes that each batch goes through in one go.
typedef struct {
    const Pass *first, *end;
    const IrProgram *program;
    const OptOptions *options;
} Stretch;

static void run_on_batch(const IrBatch *batch, void *context) {
    const Stretch *stretch = context;
    for (const Pass *pass = stretch->first; pass < stretch->end; pass++) {
        if (is_on(pass, stretch->options)) {
            run_on_functions(pass, stretch->program, batch);
            phases_mark(stretch->options->phases, pass->name);
        }
    }
}

// Runs `pass`, and those that can run together with it. It gives the next one.
static const Pass *run(const Pass *pass, IrProgram *program, const OptOptions *options) {
    const Pass *end = pass + 1;
    if (!pass->on_function) {
        if (pass->on_program)
            pass->on_program(program);
        phases_mark(options->phases, pass->name);
        return end;
    }
    bool is_watched = options->verify || options->dump_after;
    while (!is_watched && end < passes + G_N_ELEMENTS(passes) && end->on_function)
        end++;
    ir_edit_in_batches(program, run_on_batch, &(Stretch){pass, end, program, options});
    return end;
}

static void dump(const IrProgram *program, const OptOptions *options) {
    GString *text = options->dump;
    g_string_append_printf(text, "%s// after %s\n", text->len ? "\n" : "", options->dump_after);
    IR_EACH_FUNCTION (function, program) {
        if (options->dump_only && !g_str_equal(options->dump_only, function->name))
            continue;
        ir_analyse(function);
        g_string_append_c(text, '\n');
        ir_print_function(text, function);
    }
}

IrProgram *ir_compile(const Module *module, const OptOptions *options, GError **error) {
    if (!check_pass_name(options->skip, options->level, error) ||
        !check_pass_name(options->dump_after, options->level, error))
        return NULL;
    heap_keep_large_blocks();
    g_autoptr(IrProgram) result = module->front_end->build(module, error);
    if (!result)
        return NULL;
    g_assert(options->threads <= 1 || !options->phases);
    result->threads = options->threads;
    result->lacks = options->lacks;
    IR_EACH_FUNCTION (function, result)
        ir_infer_widths(function);
    opt_write_out_table_calls(result);
    if (options->level > OPT_O0)
        calls_copy_table(result, &module->environment);
    for (const Pass *pass = passes, *next; pass < passes + G_N_ELEMENTS(passes); pass = next) {
        next = pass + 1;
        if (!is_on(pass, options))
            continue;
        result->is_optimised = result->is_optimised || pass->levels != ALWAYS;
        next = run(pass, result, options);
        if (options->verify && !ir_verify(result, error)) {
            g_prefix_error(error, "the IR is broken after the pass '%s': ", pass->name);
            return NULL;
        }
        if (g_strcmp0(pass->name, options->dump_after) == 0)
            dump(result, options);
    }
    return g_steal_pointer(&result);
}
