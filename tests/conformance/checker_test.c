// The checker itself: a case that is wrong must fail, and say how.
#include "compiler/front/ast.h"
#include "vms/conformance/conformance.h"

#include <criterion/criterion.h>
#include <string.h>

static void expect_failure(const char *text, const char *message) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Engine) engine = engine_new("tree", NULL, NULL);
    g_autoptr(ConformanceCase) test = conformance_parse("wrong", text, &error);
    cr_assert_not(test && conformance_check(test, engine, &error));
    cr_expect(strstr(error->message, message), "%s", error->message);
}

Test(checker, shows_the_first_line_that_differs) {
    expect_failure("import \"lib/show.vmc\"; fn main() { show(1); show(2); } // expect: 1 3",
                   "wrong on tree: line 2 of the output has \"2\\n\", but should have \"3\\n\"");
    expect_failure("fn main() { write(255); }", "has \"\\xff\", but should have nothing");
    expect_failure("fn main() {} // expect: 1", "has nothing, but should have \"1\\n\"");
}

Test(checker, compares_traps) {
    expect_failure("fn main() { write(1 / 0); }",
                   "the trap is \"division by zero\", but should be \"none\"");
    expect_failure("fn main() {} // trap: stack overflow",
                   "the trap is \"none\", but should be \"stack overflow\"");
}

Test(checker, refuses_a_comment_that_it_cannot_read) {
    expect_failure("fn main() {} // trap: overflow", "1:23: error: expected the name of a trap");
    expect_failure("fn main() {} // expect: one", "1:25: error: expected a string");
}

Test(checker, every_case_expects_something) {
    g_autoptr(GPtrArray) cases = conformance_cases(NULL);
    cr_assert(cases);
    for (guint i = 0; i < cases->len; i++) {
        const ConformanceCase *test = cases->pdata[i];
        cr_expect(test->output->len > 0 || test->trap != TRAP_NONE ||
                      !vmc_program(test->module)->main->body,
                  "%s", test->name);
    }
}
