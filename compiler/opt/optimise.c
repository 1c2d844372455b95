#include "compiler/opt/optimise.h"

#include "compiler/ir/build.h"
#include "compiler/ir/print.h"
#include "compiler/ir/verify.h"
#include "compiler/opt/passes.h"
#include "compiler/support/error.h"

// A pass works on each function in turn, or on the whole program, which it then tidies itself.
typedef struct {
    const char *name;
    OptLevel level; // the lowest that runs it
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
static void finish(IrProgram *program) {
    for (uint32_t i = 0; i < program->function_count; i++) {
        if (program->functions[i]->is_ordered) // else it has been laid out, by these estimates
            ir_estimate_frequencies(program->functions[i]);
        ir_renumber_values(program->functions[i]);
    }
}

static const Pass passes[] = {
    {"build", OPT_O0, NULL, NULL},
    {"fold", OPT_O1, .on_function = opt_fold},
    {"dead", OPT_O1, .on_function = opt_remove_dead},
    {"blocks", OPT_O1, .on_function = opt_simplify_blocks},
    {"signatures", OPT_O1, .on_program = opt_trim_signatures},
    {"inline-small", OPT_O1, .on_program = opt_inline_small},
    {"inline", OPT_O2, .on_program = opt_inline},
    {"inline", OPT_O2, .on_program = opt_inline},
    {"signatures", OPT_O1, .on_program = opt_trim_signatures},
    {"number", OPT_O2, .on_function = opt_number_values},
    {"thread", OPT_O2, .on_function = opt_thread_jumps},
    {"dead", OPT_O1, .on_function = opt_remove_dead},
    {"blocks", OPT_O2, .on_function = opt_simplify_blocks},
    {"cases", OPT_O2, .on_function = opt_bisect_cases},
    {"invert", OPT_O2, .on_function = opt_invert_loops},
    {"number", OPT_O2, .on_function = opt_number_values},
    {"blocks", OPT_O2, .on_function = opt_simplify_blocks},
    {"statics", OPT_O2, .on_program = opt_promote_statics},
    {"loads", OPT_O2, .on_function = opt_reuse_loads},
    {"number", OPT_O2, .on_function = opt_number_values},
    {"thread", OPT_O2, .on_function = opt_thread_jumps},
    {"dead", OPT_O2, .on_function = opt_remove_dead},
    {"blocks", OPT_O2, .on_function = opt_simplify_blocks},
    {"unroll", OPT_O2, .on_function = opt_unroll_loops},
    {"reduce", OPT_O2, .on_function = opt_reduce_strength},
    {"hoist", OPT_O2, .on_function = opt_hoist_invariants},
    {"number", OPT_O2, .on_function = opt_number_values},
    {"dead", OPT_O2, .on_function = opt_remove_dead},
    {"blocks", OPT_O2, .on_function = opt_simplify_blocks},
    {"tails", OPT_O2, .on_function = opt_copy_tails},
    {"sink", OPT_O2, .on_function = opt_sink},
    {"unshare", OPT_O2, .on_function = opt_unshare},
    {"layout", OPT_O2, .on_program = opt_lay_out},
    {"finish", OPT_O0, .on_program = finish},
};

GStrv opt_pass_names(OptLevel level) {
    GPtrArray *names = g_ptr_array_new_null_terminated(0, NULL, true);
    for (const Pass *pass = passes; pass < passes + G_N_ELEMENTS(passes); pass++)
        if (pass->level <= level &&
            !g_ptr_array_find_with_equal_func(names, pass->name, g_str_equal, NULL))
            g_ptr_array_add(names, g_strdup(pass->name));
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

static void run_pass(const Pass *pass, IrProgram *program) {
    if (pass->on_program)
        pass->on_program(program);
    for (uint32_t i = 0; pass->on_function && i < program->function_count; i++)
        if (pass->on_function(program, program->functions[i]))
            ir_tidy(program->functions[i]);
}

static void dump(const IrProgram *program, const OptOptions *options) {
    GString *text = options->dump;
    g_string_append_printf(text, "%s// after %s\n", text->len ? "\n" : "", options->dump_after);
    for (uint32_t i = 0; i < program->function_count; i++) {
        if (options->dump_only && !g_str_equal(options->dump_only, program->functions[i]->name))
            continue;
        ir_analyse(program->functions[i]);
        g_string_append_c(text, '\n');
        ir_print_function(text, program->functions[i]);
    }
}

IrProgram *ir_compile(const Program *program, const OptOptions *options, GError **error) {
    if (!check_pass_name(options->skip, options->level, error) ||
        !check_pass_name(options->dump_after, options->level, error))
        return NULL;
    g_autoptr(IrProgram) result = ir_build(program);
    for (const Pass *pass = passes; pass < passes + G_N_ELEMENTS(passes); pass++) {
        if (pass->level > options->level ||
            (pass->level > OPT_O0 && g_strcmp0(pass->name, options->skip) == 0))
            continue;
        run_pass(pass, result);
        phases_mark(options->phases, pass->name);
        if (options->verify && !ir_verify(result, error)) {
            g_prefix_error(error, "the IR is broken after the pass '%s': ", pass->name);
            return NULL;
        }
        if (g_strcmp0(pass->name, options->dump_after) == 0)
            dump(result, options);
    }
    return g_steal_pointer(&result);
}
