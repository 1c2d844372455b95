// An escaped instruction is two dispatches, in the counts and in the models.
#include "compiler/front/front.h"
#include "tests/support/cli.h"
#include "tests/support/must.h"
#include "vms/engine/engine.h"
#include "vms/interpreter/profile.h"

enum { TURNS = 1000 };

TestSuite(escapes, .fini = cli_clean_up);

typedef struct {
    Counts counts;
    int64_t executions;
} Outcome;

// Of a loop that does the two operations, neither of which has a row of its own.
static Outcome count(const char *engine_name, const char *first, const char *second) {
    g_autofree char *text = g_strdup_printf(
        "fn main() { for (let i = 0; i < %d; i++) write(%s(%s(i))); }", TURNS, second, first);
    cli_write("loop.vmc", text);
    g_autoptr(Module) module = MUST(vmc_load, cli_path("loop.vmc"));
    g_autoptr(Engine) engine = MUST(engine_new, engine_name, NULL);
    CompileOptions options = {.memory_size = SANDBOX_DEFAULT_MEMORY, .input_size = -1};
    g_autoptr(Executable) executable = MUST(engine_compile, engine, module, &options);
    g_autoptr(GBytes) input = g_bytes_new(NULL, 0);
    SandboxOptions room = {.memory_size = SANDBOX_DEFAULT_MEMORY,
                           .input = input,
                           .output_limit = SANDBOX_DEFAULT_OUTPUT_LIMIT};
    g_autoptr(Sandbox) sandbox = MUST(sandbox_new, &room);
    executable_reset(executable, sandbox);
    g_autoptr(Profile) profile = MUST(profile_run, executable, sandbox, PROFILE_MODELS);
    Outcome outcome = {.counts = profile->counts};
    for (uint32_t i = 0; i < executable->bytecode->instruction_count; i++)
        outcome.executions += (int64_t)profile->entries[i].executions;
    return outcome;
}

Test(escapes, take_a_second_step_but_under_direct_dispatch) {
    Outcome outcome = count("r32:nofuse:O0", "i32.clz", "i32.ctz");
    Counts counts = outcome.counts;
    cr_expect_eq(counts.steps - outcome.executions, 2 * TURNS);
    cr_expect_eq(counts.work_steps + counts.movement_steps + counts.control_steps, counts.steps);
    outcome = count("r32:direct:nofuse:O0", "i32.clz", "i32.ctz");
    cr_expect_leq(outcome.counts.steps, outcome.executions);
}

// With one operation twice, the second jump always goes the same way, and the one at the end of
// that operation's handler does not. With two, it is the other way round.
Test(escapes, the_second_jump_is_a_site_of_its_own) {
    double same = (double)count("r32:nofuse:O0", "i32.clz", "i32.clz").counts.btb_misses;
    double different = (double)count("r32:nofuse:O0", "i32.clz", "i32.ctz").counts.btb_misses;
    cr_expect_float_eq(different - same, 2 * TURNS, 10, "%g and %g", same, different);
    same = (double)count("r32:goto:nofuse:O0", "i32.clz", "i32.clz").counts.btb_misses;
    different = (double)count("r32:goto:nofuse:O0", "i32.clz", "i32.ctz").counts.btb_misses;
    cr_expect_float_eq(different, same, 10, "%g and %g", same, different);
}
