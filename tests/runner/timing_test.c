// The timing loop, on work whose times are given, and the harness on a real program.
#include "compiler/front/front.h"
#include "runner/measure/timing.h"
#include "tests/support/must.h"

#include <string.h>

// Takes the next of a list of timings, and fails at one that is zero.
static bool replay(void *context, Timing *timing, GError **error) {
    const Timing **next = context;
    *timing = *(*next)++;
    return timing->run_ns || FAIL(error, "the list has ended");
}

static const Timing timings[] = {{30, 5}, {10, 9}, {20, 2}, {0, 0}};

Test(timing, each_time_is_kept_with_the_least_of_each_part) {
    const Timing *next = timings;
    double times[3];
    Repetitions repetitions = {.most = 3, .times = times};
    cr_assert(timing_repeat(replay, (void *)&next, &repetitions, NULL));
    cr_expect(times[0] == 30 && times[1] == 10 && times[2] == 20);
    cr_expect_eq(repetitions.shortest.run_ns, 10);
    cr_expect_eq(repetitions.shortest.prepare_ns, 2);
}

Test(timing, the_budget_or_a_failure_ends_the_loop) {
    const Timing *next = timings;
    cr_expect(
        timing_repeat(replay, (void *)&next, &(Repetitions){.most = 9, .budget_ns = 54}, NULL));
    cr_expect_eq(next - timings, 2);
    cr_expect_not(timing_repeat(replay, (void *)&next, &(Repetitions){.most = 9}, NULL));
    cr_expect_eq(next - timings, 4);
}

Test(timing, every_execution_starts_afresh_and_must_give_the_first_output) {
    static const char text[] = "u32 runs; fn main() { runs += 1; write(runs + read()); }";
    g_autoptr(Module) module = MUST(vmc_parse, "once.vmc", text, strlen(text));
    g_autoptr(GBytes) input = g_bytes_new_static("a", 1);
    g_autoptr(Engine) engine = MUST(engine_new, "tree", NULL);
    Subject subject = {.module = module, .input = input, .memory_size = 4096, .output_limit = 9};
    g_auto(Harness) harness = {0};
    MUST(harness_open, &harness, engine, &subject, 0);
    MUST(timing_repeat, harness_execute, &harness, &(Repetitions){.most = 3});
    g_autoptr(GBytes) output = g_steal_pointer(&harness.output);
    cr_expect_arr_eq(g_bytes_get_data(output, NULL), "b", 1);

    harness.output = g_bytes_ref(input);
    g_autoptr(GError) error = NULL;
    cr_assert_not(harness_execute(&harness, &(Timing){0}, &error));
    cr_expect_str_eq(error->message, OUTPUT_CHANGED);
}
