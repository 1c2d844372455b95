// Whole programs, verified after each pass: the passes must be right in any company.
#include "tests/opt/census.h"
#include "tests/opt/idioms.h"
#include "tests/support/random_program.h"
#include "vms/conformance/conformance.h"

#include <criterion/criterion.h>

// At both levels, and at O2 without one of its passes.
static void check_rotating(const Module *module, uint32_t seed, GBytes *input,
                           uint64_t memory_size) {
    g_auto(GStrv) passes = opt_pass_names(OPT_O2);
    const OptOptions choices[] = {{.level = OPT_O1},
                                  {.level = OPT_O2},
                                  {.level = OPT_O2, .skip = passes[seed % g_strv_length(passes)]}};
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++)
        ir_program_free(optimise_checked(module, choices[i], input, memory_size));
}

Test(programs, random_ones_keep_their_output_and_traps) {
    for (uint32_t seed = 0; seed < 600; seed++) {
        g_autofree char *text = random_program(seed);
        g_autoptr(ConformanceCase) test = conformance_parse("random", text, NULL);
        cr_assert_not_null(test);
        g_autoptr(GBytes) input = g_bytes_new(test->input->str, test->input->len);
        check_rotating(test->module, seed, input, test->memory_size);
    }
}

Test(programs, so_do_random_ones_that_invite_each_pass) {
    static const char bytes[] = "\3\7\1\11\2\310\5\0\4\6\1\10 the quick brown fox";
    g_autoptr(GBytes) input = g_bytes_new_static(bytes, sizeof bytes);
    for (uint32_t seed = 0; seed < 1500; seed++) {
        g_autofree char *text = random_idioms(seed);
        g_autoptr(Module) module = parse(text);
        check_rotating(module, seed, input, 512);
    }
}

Test(programs, the_training_set_keeps_its_output) {
    g_autoptr(GDir) folder = g_dir_open("workloads/training", 0, NULL);
    g_autoptr(GBytes) input = g_bytes_new_static("Pack my box, with 5 dozen jugs.\n", 32);
    unsigned count = 0;
    for (const char *name; (name = g_dir_read_name(folder));) {
        if (!g_str_has_suffix(name, ".vmc"))
            continue;
        g_autofree char *path = g_build_filename("workloads/training", name, NULL);
        g_autoptr(Module) module = vmc_load(path, NULL);
        cr_assert_not_null(module, "%s", path);
        ir_program_free(optimise_checked(module, (OptOptions){.level = OPT_O2}, input, 1 << 20));
        count++;
    }
    cr_expect_geq(count, 12);
}

// Each # in `repeated` stands for the number of the repeat, and each @ for the next.
static Census census_of_large(const char *start, const char *repeated, unsigned count,
                              const char *end) {
    g_autoptr(GString) text = g_string_new(start);
    for (unsigned i = 0; i < count; i++) {
        for (const char *c = repeated; *c; c++) {
            if (*c == '#' || *c == '@')
                g_string_append_printf(text, "%u", i + (*c == '@'));
            else
                g_string_append_c(text, *c);
        }
    }
    g_string_append(text, end);
    g_autoptr(Module) module = parse(text->str);
    g_autoptr(GBytes) input = g_bytes_new_static("\7\3", 2);
    g_autoptr(IrProgram) result =
        optimise_checked(module, (OptOptions){.level = OPT_O2}, input, 4096);
    return census_of(result);
}

Test(large, a_long_expression) {
    Census result =
        census_of_large("fn main() { let x = read(); write(x", " + x + #", 50000, "); }");
    cr_expect_eq(result.all.ops[OP_I32_ADD], 50001);
}

Test(large, a_long_chain_of_else_if) {
    Census result =
        census_of_large("fn main() { let x = read(); ",
                        "if (x * x == #) { let t = read(); if (t) write(t); write(t + #); } else ",
                        10000, "write(0); }");
    cr_expect_leq(result.all.kinds[IR_PHI], 1);
}

// Alone, each of these would have its loop unrolled and its calls inlined.
Test(large, many_functions_hardly_grow) {
    Census result =
        census_of_large("fn main() { while (read() < 9) f0(read()); } fn f4000(x) {}"
                        "fn mix(x) { write(x * 3); write(x * 5); write(x * 7); write(x * 9); }",
                        "fn f#(x) { for (let i = 0; i < 8; i++) write(x + i); mix(x);"
                        "    if (x > 9) f@(x - 1); if (x > 99) f@(x - 2); }",
                        4000, "");
    cr_expect_lt(result.all.ops[OP_WRITE], 4 * 4000);
}

Test(large, a_deep_call_graph) {
    Census result = census_of_large("fn main() { f0(read()); } fn f20000(x) {}",
                                    "fn f#(x) { write(x); if (x) f@(x - 1); }", 20000, "");
    cr_expect_lt(result.functions, 20000);
}
