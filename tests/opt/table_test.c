// The pass table, the printer and the verifier.
#include "compiler/ir/edit.h"
#include "compiler/ir/verify.h"
#include "support/error.h"
#include "tests/opt/census.h"

#include <criterion/criterion.h>

static const char counting[] = "fn main() { for (let i = 0; i < 100; i++) write(i); }";

Test(table, dumps_the_ir_after_a_pass) {
    g_autoptr(Module) program = parse(counting);
    g_autoptr(GString) text = g_string_new(NULL);
    OptOptions options = {.level = OPT_O2, .dump_after = "finish", .dump = text};
    ir_program_free(ir_compile(program, &options, NULL));
    cr_expect_str_eq(text->str,
                     "// after finish\n\n"
                     "fn main\n"
                     "b0:\n"
                     "    jump -> b1\n"
                     "b1:  // heads a loop of depth 1\n"
                     "    v1 = phi b1: v3, b0: 0\n"
                     "    write v1\n"
                     "    v3 = add v1, 1\n"
                     "    v4 = lt v3, 100\n"
                     "    branch v4 -> b1, b2\n"
                     "b2:\n"
                     "    return\n",
                     "%s", text->str);
}

Test(table, times_each_pass_under_its_name) {
    g_autoptr(Module) program = parse(counting);
    for (OptLevel level = OPT_O0; level <= OPT_O2; level++) {
        Phases phases = {0};
        phases_start(&phases);
        ir_program_free(
            ir_compile(program, &(OptOptions){.level = level, .phases = &phases}, NULL));
        g_auto(GStrv) names = opt_pass_names(level);
        cr_assert_eq(phases.count, g_strv_length(names));
        for (unsigned i = 0; i < phases.count; i++)
            cr_expect_str_eq(phases.items[i].name, names[i]);
    }
}

Test(table, refuses_a_pass_that_the_level_lacks) {
    g_autoptr(Module) program = parse(counting);
    g_autoptr(GError) error = NULL;
    cr_assert_null(ir_compile(program, &(OptOptions){.level = OPT_O0, .skip = "fold"}, &error));
    cr_expect_eq(error->code, ERROR_USAGE);
    cr_expect_str_eq(error->message, "O0 has no pass named 'fold'; its passes are build, finish");
}

static void expect_fault(void (*spoil)(IrFunction *, IrBlock *), const char *fault) {
    g_autoptr(IrProgram) program = optimise_source(counting, (OptOptions){.level = OPT_O2});
    g_autoptr(GError) error = NULL;
    spoil(program->main, program->main->blocks[1]);
    cr_assert_not(ir_verify(program, &error), "%s", fault);
    cr_expect(g_str_has_suffix(error->message, fault), "%s", error->message);
}

static void use_too_early(IrFunction *function G_GNUC_UNUSED, IrBlock *loop) {
    ir_move_before(loop->first->next, loop->last->previous);
}

static void remove_operand(IrFunction *function G_GNUC_UNUSED, IrBlock *loop) {
    ir_remove(loop->last->previous);
}

static void remove_terminator(IrFunction *function G_GNUC_UNUSED, IrBlock *loop) {
    ir_remove(loop->last);
}

static void add_edge(IrFunction *function, IrBlock *loop) {
    ir_add_edge(function, loop, function->blocks[2]);
}

Test(verifier, names_the_broken_rule) {
    expect_fault(use_too_early, "in b1 of main, a value does not dominate its use");
    expect_fault(remove_operand, "an operand was removed");
    expect_fault(remove_terminator, "exactly one terminator must end a block");
    expect_fault(add_edge, "the terminator has the wrong number of successors");
}
