// Branches that must reach further than their field does.
#include "tests/support/cli.h"
#include "tests/support/observe.h"

#include <criterion/criterion.h>

TestSuite(relaxation, .fini = cli_clean_up);

// A loop of two turns around this many statements. Its branch back is taken once.
static Observation *observe_loop(const char *engine, unsigned statements) {
    g_autoptr(GString) program = g_string_new("fn main() { do {\n");
    for (unsigned i = 0; i < statements; i++)
        g_string_append(program, "write(read());\n");
    return observe(
        engine,
        g_string_append(program, "store32(0, load32(0) + 3); } while (load32(0) < 5); }")->str);
}

Test(relaxation, a_near_branch_keeps_its_short_form) {
    g_autoptr(Observation) seen = observe_loop("r32:nofuse", 300);
    expect_runs(seen, "BLTI *", 2);
    expect_runs(seen, "JUMP*", 0);
}

// S16's JNZ reaches 127 units either way, and the loop is two for each statement and two more.
Test(relaxation, a_far_branch_takes_a_longer_row_at_the_edge_of_its_field) {
    g_autoptr(GString) body = g_string_new("// input: \"\\x01\\x00\"\nfn main() { do {\n");
    for (unsigned statements = 1; statements <= 66; statements++) {
        g_string_append(body, "write(1);\n");
        g_autofree char *program = g_strconcat(body->str, "} while (read()); }", NULL);
        if (statements < 60)
            continue;
        g_autoptr(Observation) seen = observe("s16:nofuse", program);
        expect_runs(seen, 2 * statements + 2 <= 127 ? "JNZ @2" : "JNZ_FAR @2", 2);
    }
}

Test(relaxation, or_the_opposite_branch_hops_over_a_jump) {
    g_autoptr(Observation) seen = observe_loop("r32:nofuse", 600);
    expect_runs(seen, "BGTI *, 4, @*", 2);
    expect_runs(seen, "JUMP @?", 1);
}

Test(relaxation, or_with_no_opposite_it_hops_to_a_jump) {
    g_autoptr(Observation) seen =
        observe_loop("isa t from r32\nremove BGTI OP_BRANCHI OP_IBRANCH\n", 600);
    expect_runs(seen, "BLTI *", 2);
    expect_runs(seen, "JUMP @?", 1);
    expect_runs(seen, "JUMP *", 2);
}

Test(relaxation, a_popped_distance_grows_by_pieces) {
    static const struct {
        unsigned statements;
        const char *join;
    } cases[] = {{50, "none"}, {100, "C2"}, {9000, "C3"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Observation) seen = observe_loop("s8:nofuse", cases[i].statements);
        expect_runs(seen, "J*Z_BACK", 2);
        expect_runs(seen, "C?", i ? 2 : 0);
        expect_runs(seen, cases[i].join, i ? 2 : 0);
    }
}

Test(relaxation, a_call_takes_the_shortest_row_that_reaches) {
    static const struct {
        unsigned statements;
        const char *call;
    } cases[] = {{10, "CALL f"}, {100, "CALL_WIDE f"}, {17000, "CALL_FAR f"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) body = g_string_new(NULL);
        for (unsigned k = 0; k < cases[i].statements; k++)
            g_string_append(body, "write(1);\n");
        g_autofree char *program =
            g_strdup_printf("fn f() { write(2); }\nfn main() { %s f(); %s }", body->str, body->str);
        g_autoptr(Observation) seen = observe("s16:nofuse:O0", program);
        expect_runs(seen, cases[i].call, 1);
    }
}
