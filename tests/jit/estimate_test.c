#include "compiler/front/front.h"
#include "compiler/opt/optimise.h"
#include "vms/jit/auto.h"

#include <criterion/criterion.h>
#include <math.h>

static double cost(const char *text, uint64_t input_size) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Module) module = vmc_parse("test.vmc", text, strlen(text), &error);
    cr_assert_not_null(module, "%s", error ? error->message : "");
    g_autoptr(IrProgram) ir = ir_compile(module, &(OptOptions){.level = OPT_O0}, NULL);
    return estimate_cost(module, ir, input_size);
}

// The innermost statement of each program below costs a handful of operations with its loop.
static void expect_trips(const char *text, uint64_t input_size, double trips) {
    double each = cost(text, input_size) / trips;
    cr_expect(each >= 3 && each <= 16, "%g for each of %g trips in %s", each, trips, text);
}

Test(estimate, counts_a_loop_with_known_limits) {
    expect_trips("fn main() { for (let i = 0; i < 1000000; i++) write(i); }", 0, 1e6);
    expect_trips("fn main() { let n = 5000; while (n) { write(n); n -= 5; } }", 0, 1e3);
    expect_trips("u32 n = 70000; fn main() { let i = 0; do { i++; write(i); } while (i != n); }", 0,
                 7e4);
    expect_trips("fn main() { for (let i = 0;; i++) { if (i >= 9000) break; write(i); } }", 0, 9e3);
}

Test(estimate, follows_calls_and_generators) {
    expect_trips("fn row(n) { for (let i = 0; i < n; i++) write(i); }"
                 "fn main() { for (let i = 0; i < 300; i++) row(2000); }",
                 0, 6e5);
    expect_trips("gen upto(n) { for (let i = 0; i < n; i++) yield i; }"
                 "fn main() { for (let x in upto(80000)) write(x); }",
                 0, 8e4);
}

Test(estimate, knows_triangles_and_doubling) {
    expect_trips(
        "fn main() { for (let i = 0; i < 2000; i++) for (let j = 0; j < i; j++) write(j); }", 0,
        2e6);
    expect_trips("fn main() { for (let i = 1; i < 1 << 30; i *= 2) write(i); }", 0, 30);
}

Test(estimate, weighs_a_periodic_test) {
    expect_trips("fn main() { for (let i = 1; i < 10000; i++) if (i % 100 == 0)"
                 "  for (let j = 0; j < 50000; j++) write(j); }",
                 0, 5e6);
}

Test(estimate, grows_with_the_input) {
    const char *stream = "fn main() { for (let c = read(); c != ~0; c = read()) write(c); }";
    expect_trips(stream, 100, 100);
    expect_trips(stream, 50000000, 5e7);
    expect_trips("fn main() { let done = 0; while (!done) { if (read() == ~0) done = 1; } }", 40000,
                 4e4);
}

Test(estimate, learns_a_count_from_the_input) {
    expect_trips("fn main() { let n = read() << 8 | read();"
                 "  for (let i = 0; i < n; i++) store8(i, read());"
                 "  for (let i = 0; i < n; i++) for (let j = 0; j < n; j++) write(j); }",
                 3002, 9e6);
}

Test(estimate, follows_recursion_on_known_values) {
    expect_trips("fn split(n) { if (n < 2) return; split(n / 2); split(n / 2); }"
                 "fn main() { split(1 << 24); }",
                 0, 1 << 25);
}

Test(estimate, takes_a_counter_as_stepped_on_either_side_of_a_test) {
    expect_trips("fn main() { let i = 0; let j = 0;"
                 "  while (i < 50000) { if (load8(j)) i++; else j++; } }",
                 0, 5e4);
}

Test(estimate, does_not_repeat_what_only_the_first_trip_changes) {
    expect_trips(
        "fn main() { let n = 1;"
        "  for (let i = 0; i < 1000; i++) { for (let j = 0; j < n; j++) write(j); n = 900; } }",
        0, 9e5);
}

Test(estimate, takes_recursion_under_an_unknown_test_for_a_loop_over_the_input) {
    expect_trips("fn list() { if (read() == '(') { list(); list(); } } fn main() { list(); }", 7000,
                 7e3);
}

Test(estimate, ends_on_programs_that_do_not) {
    cr_expect(isfinite(cost("fn main() { main(); main(); }", 0)));
    cr_expect(isfinite(cost("fn main() { for (;;) write(1 / 0); }", 0)));
    g_autoptr(GString) nest = g_string_new("fn main() {");
    for (int i = 0; i < 200; i++)
        g_string_append(nest, "for (let i = 0; i < 4000000000; i++)");
    g_string_append(nest, "write(read()); }");
    double huge = cost(nest->str, UINT64_MAX);
    cr_expect(isfinite(huge) && huge > 1e20);
}
