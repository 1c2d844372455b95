// NAME[:OPTION]..., and what is wrong with one.
#include "tests/support/cli.h"
#include "tests/support/must.h"
#include "vms/engine/compiler.h"
#include "vms/engine/name.h"

TestSuite(engine_names, .fini = cli_clean_up);

static Engine read_name(const char *name, const char *machine) {
    g_auto(EngineName) parts = {0};
    MUST(engine_name_split, name, &parts);
    cr_expect_str_eq(parts.machine, machine);
    Engine engine = {.name = (char *)name, .kind = engine_kind_find(machine)};
    MUST(engine_read_options, &engine, parts.options);
    MUST(engine_compiler_find, &engine);
    return engine;
}

static void expect_refusal(const char *name, ErrorCode code, const char *part) {
    g_autoptr(GError) error = NULL;
    cr_assert_null(engine_new(name, NULL, &error), "%s", name);
    cr_expect_eq(error->code, (int)code, "%s", error->message);
    cli_expect_text(error->message, part);
}

Test(engine_names, have_defaults) {
    Engine engine = read_name("s8", "s8");
    cr_expect_str_eq(engine.kind->name, "bytecode");
    cr_expect(engine.options.vm.dispatch == DISPATCH_SWITCH && engine.options.fuse &&
              !engine.options.vm.guard && engine.options.level == OPT_O2);
    cr_expect_str_eq(read_name("tree", "tree").kind->name, "tree");
    cr_expect_str_eq(read_name("native:guard", "native").kind->name, "native");
    cr_expect_eq(read_name("ir", "ir").options.level, OPT_O0);
    cr_expect_eq(read_name("ir:O2", "ir").options.level, OPT_O2);
}

Test(engine_names, take_options_in_any_order) {
    Engine engine = read_name("r16:O1:cc=gcc:guard:nofuse:goto:goto", "r16");
    cr_expect(engine.options.vm.dispatch == DISPATCH_GOTO && !engine.options.fuse &&
              engine.options.vm.guard && engine.options.level == OPT_O1 &&
              !engine.options.vm.compiler->is_clang);
}

Test(engine_names, a_path_may_hold_colons) {
    cr_expect_eq(read_name("a:goto/b.isa", "a:goto/b.isa").options.vm.dispatch, DISPATCH_SWITCH);
    cr_expect_eq(read_name("./12:30.isa:tail", "./12:30.isa").options.vm.dispatch, DISPATCH_TAIL);
}

Test(engine_names, a_path_may_end_in_capitals) {
    cr_expect_eq(read_name("12:30.ISA:goto", "12:30.ISA").options.vm.dispatch, DISPATCH_GOTO);
    cli_write("MINE.ISA", "isa mine from s8\n");
    g_autoptr(Isa) isa = MUST(engine_load_isa, cli_path("MINE.ISA"));
    cr_expect_str_eq(isa->name, "mine");
}

Test(engine_names, lines_that_end_in_cr_alone_are_named) {
    cli_write("old.isa", "isa old from s8 // a comment would swallow the rest\rremove ROTL\r");
    expect_refusal(cli_path("old.isa"), ERROR_INPUT, "end in CR alone; save it with LF or CRLF");
}

Test(engine_names, slips_get_a_suggestion) {
    expect_refusal("r23", ERROR_USAGE, "unknown engine 'r23'; did you mean");
    expect_refusal("nativ", ERROR_USAGE, "'native'");
    expect_refusal("./machine.txt", ERROR_USAGE, "a path must end in .isa");
    expect_refusal("r32,s8", ERROR_USAGE, "one engine is wanted here");
    expect_refusal("", ERROR_USAGE, "unknown engine ''");
    expect_refusal("r32:nofuze", ERROR_USAGE, "unknown option 'nofuze' in the engine 'r32:nofuze'");
    expect_refusal("r32:gaurd", ERROR_USAGE, "'guard'");
    expect_refusal("r32:", ERROR_USAGE, "unknown option ''");
    expect_refusal("./absent.isa:goto", ERROR_INPUT, "cannot read ./absent.isa");
}

Test(engine_names, a_description_has_no_options) {
    cli_expect_text(cli_expect(2, cli_run("isa", "source", "r32:goto")).err, "without the options");
}

Test(engine_names, options_must_agree_and_apply) {
    expect_refusal("r32:goto:tail", ERROR_USAGE, "asks for both 'goto' and 'tail'");
    expect_refusal("r32:O0:O2", ERROR_USAGE, "asks for both 'O0' and 'O2'");
    expect_refusal("tree:O0", ERROR_USAGE, "tree has no choice of optimiser, so it takes no 'O0'");
    expect_refusal("native:goto", ERROR_USAGE, "native has no choice of dispatch");
    expect_refusal("jit:cc=gcc", ERROR_USAGE, "jit has no choice of compiler");
}

Test(engine_names, a_compiler_is_never_swapped_for_another) {
    expect_refusal("r32:cc=no-such-compiler", ERROR_INPUT, "no-such-compiler");
    const HostCompiler *gcc = MUST(host_compiler_find, "gcc");
    if (gcc->has_musttail && gcc->has_preserve_none)
        cr_skip_test("this gcc can build every style");
    expect_refusal("r32:tail:cc=gcc", ERROR_INPUT,
                   "gcc cannot build 'tail' dispatch: it lacks the");
    expect_refusal("r32:cc=gcc:direct", ERROR_INPUT, "gcc cannot build 'direct' dispatch");
}
