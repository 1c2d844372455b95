// The pass table, the printer and the verifier.
#include "compiler/back/backend.h"
#include "compiler/ir/edit.h"
#include "support/error.h"
#include "tests/opt/census.h"
#include "tests/support/must.h"

static const char counting[] = "fn main() { for (let i = 0; i < 100; i++) write(i); }";

Test(table, dumps_the_ir_after_a_pass) {
    g_autoptr(Module) module = parse(counting);
    g_autoptr(GString) text = g_string_new(NULL);
    OptOptions options = {.level = OPT_O2, .dump_after = "finish", .dump = text};
    ir_program_free(ir_compile(module, &options, NULL));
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
    static const char *const wanted[] = {
        [OPT_O0] = "build choices finish ",
        [OPT_O1] = "build fold dead blocks signatures inline choices finish ",
        [OPT_O2] = ("build fold dead blocks signatures inline number thread statics loads cases "
                    "unshare invert reduce hoist unroll choices tails layout finish ")};
    g_autoptr(Module) module = parse(counting);
    for (OptLevel level = OPT_O0; level <= OPT_O2; level++) {
        Phases phases = {0};
        phases_start(&phases);
        ir_program_free(ir_compile(module, &(OptOptions){.level = level, .phases = &phases}, NULL));
        g_autoptr(GString) timed = g_string_new(NULL);
        for (unsigned i = 0; i < phases.count; i++)
            g_string_append_printf(timed, "%s ", phases.items[i].name);
        g_auto(GStrv) names = opt_pass_names(level);
        g_autofree char *listed = g_strjoinv(" ", names);
        cr_expect_str_eq(timed->str, wanted[level]);
        cr_expect_str_eq(listed, g_strchomp(timed->str));
    }
}

static unsigned count_runs(OptLevel level, const char *pass) {
    g_autoptr(Module) module = parse(counting);
    g_autoptr(GString) text = g_string_new(NULL);
    ir_program_free(
        ir_compile(module, &(OptOptions){.level = level, .dump_after = pass, .dump = text}, NULL));
    return g_string_replace(text, "// after", "", 0);
}

static GBytes *code_of(const Module *module, const Target *target, OptOptions options) {
    g_autoptr(IrProgram) ir = MUST(ir_compile, module, &options);
    g_autoptr(Bytecode) bytecode = MUST(bytecode_compile, ir, target, NULL);
    return g_bytes_new(bytecode->bytes, bytecode->size);
}

static bool changes_a_workload(const Target *target, OptOptions options) {
    g_autoptr(GDir) folder = MUST(g_dir_open, "workloads", 0);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_strdup_printf("workloads/%s/%s.vmc", name, name);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            continue;
        g_autoptr(Module) module = MUST(vmc_load, path);
        g_autoptr(GBytes) with = code_of(module, target, (OptOptions){.level = options.level});
        g_autoptr(GBytes) without = code_of(module, target, options);
        if (!g_bytes_equal(with, without))
            return true;
    }
    return false;
}

// No workload needs these runs, but each shortens a program.
static const struct {
    OptLevel level;
    unsigned run;
    const char *pass, *source;
} witnesses[] = {
    {OPT_O1, 1, "dead",
     "u32 a[8]; fn f(x) { let unused = a[x & 7]; return x + read() + read() + read() + read(); }"
     "fn main() { write(f(read())); write(f(read())); }"},
    {OPT_O2, 2, "dead",
     "u32 g; u32 h; fn main() { for (;;) {"
     "    let t = 0; if (h == 5) t = 1; else if (g & 1) t = 6;"
     "    if (t == 1) h++; } }"},
    {OPT_O2, 3, "dead",
     "u32 a[16]; fn small(c) { return c > 0 && c < 9; }"
     "fn main() { for (;;) { let x = read(); a[read() & 7] = 0;"
     "    let t = 0; if (small(x)) t = 1; if (t) a[5] += 0; } }"},
    {OPT_O2, 4, "dead",
     "u8 b[8]; fn work(x, y) { for (let i = 12; i; i--) { x = b[i]; if (!y) break; }"
     "    return x + 3 * y; }"
     "fn main() { for (let n = 0; n < 5; n++) write(work(0, read() & 7)); }"},
    {OPT_O2, 4, "blocks",
     "u32 g; fn small(c) { return c > 5 && c < 9; }"
     "fn main() { for (;;) { let x = read();"
     "    if (g) for (let i = 0; i < (x & 7) && small(i); i++) {}"
     "    write(0); } }"},
    {OPT_O2, 2, "loads",
     "u32 g = 8; u32 h; fn main() { for (let n = 0; n < 5; n++) {"
     "    for (let i = 7; i < 2; i++) h++; write(0); }"
     "    for (let at = 0;; at++) load8(at); }"},
};

static bool shortens_its_witness(const Target *target, OptOptions options) {
    for (size_t i = 0; i < G_N_ELEMENTS(witnesses); i++) {
        if (witnesses[i].level != options.level || witnesses[i].run != options.skip_run ||
            !g_str_equal(witnesses[i].pass, options.skip))
            continue;
        g_autoptr(Module) module = parse(witnesses[i].source);
        g_autoptr(GBytes) with = code_of(module, target, (OptOptions){.level = options.level});
        g_autoptr(GBytes) without = code_of(module, target, options);
        return g_bytes_get_size(with) < g_bytes_get_size(without);
    }
    return false;
}

static void expect_needed(const Target *target, OptLevel level, const char *pass, unsigned first) {
    for (unsigned run = count_runs(level, pass); run >= first; run--) {
        OptOptions options = {.level = level, .skip = pass, .skip_run = run};
        cr_expect(shortens_its_witness(target, options) || changes_a_workload(target, options),
                  "at O%d, run %u of %s changes nothing", level, run, pass);
    }
}

// The golden figures record the workloads' code, so they guard every entry that changes it.
Test(table, needs_each_of_its_entries) {
    // O2 opens with the entries that O1 has for these.
    static const char *const shared[] = {"fold", "dead", "blocks", NULL};
    g_autoptr(Isa) isa = MUST(isa_load, "r32");
    g_autoptr(Target) target = MUST(target_new, isa);
    g_auto(GStrv) always = opt_pass_names(OPT_O0);
    for (OptLevel level = OPT_O1; level <= OPT_O2; level++) {
        g_auto(GStrv) names = opt_pass_names(level);
        for (char **name = names; *name; name++)
            if (!g_strv_contains((const char *const *)always, *name))
                expect_needed(target, level, *name,
                              1 + (level == OPT_O2 && g_strv_contains(shared, *name)));
    }
    // A witness cannot speak for an entry that has been taken out.
    cr_expect_eq(count_runs(OPT_O2, "dead"), 4);
    cr_expect_eq(count_runs(OPT_O2, "blocks"), 5);
    cr_expect_eq(count_runs(OPT_O2, "loads"), 2);
}

Test(table, refuses_a_pass_that_the_level_lacks) {
    g_autoptr(Module) module = parse(counting);
    g_autoptr(GError) error = NULL;
    cr_assert_null(ir_compile(module, &(OptOptions){.level = OPT_O0, .skip = "fold"}, &error));
    cr_expect_eq(error->code, ERROR_USAGE);
    cr_expect_str_eq(error->message,
                     "O0 has no pass named 'fold'; its passes are build, choices, finish");
}

static void expect_fault(void (*spoil)(IrFunction *, IrBlock *), const char *fault) {
    g_autoptr(IrProgram) program = optimise_source(counting, (OptOptions){.level = OPT_O2});
    g_autoptr(GError) error = NULL;
    program->is_optimised = false;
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

static void widen_operand(IrFunction *function, IrBlock *loop) {
    loop->last->previous->operands[1] = ir_constant(function, UINT64_C(1) << 32);
}

static void add_offset(IrFunction *function, IrBlock *loop) {
    ir_insert_operation(function, loop->last, OP_I32_LOAD, ir_constant(function, 0), NULL)->offset =
        4;
}

static void trap_midway(IrFunction *function, IrBlock *loop) {
    ir_insert_operation(function, loop->last, OP_TRAP, ir_constant(function, TRAP_TABLE), NULL);
}

static void name_no_successor(IrFunction *function, IrBlock *loop) {
    IrBlock *exit = loop->successors[1];
    IrValue *branch = loop->last;
    ir_remove_edge(function, loop, 1);
    ir_remove(branch);
    ir_end_with_switch(function, loop, branch->operands[0], &exit, 0, branch->position);
}

Test(verifier, names_the_broken_rule) {
    expect_fault(use_too_early, "in b1 of main, a value does not dominate its use");
    expect_fault(remove_operand, "an operand was removed");
    expect_fault(remove_terminator, "exactly one terminator must end a block");
    expect_fault(widen_operand, "an operand of 32 bits may have more");
    expect_fault(add_offset, "an access has an offset in a program without any");
    expect_fault(trap_midway, "a return must follow a trap");
    expect_fault(name_no_successor, "a switch has a successor that no case names");
    expect_fault(add_edge, "the terminator has the wrong number of successors");
}
