// Cachegrind predicts an indirect jump's last target too, but from the VM's real machine code.
#include "compiler/front/front.h"
#include "tests/support/cli.h"
#include "vms/engine/engine.h"
#include "vms/interpreter/profile.h"

#include <criterion/criterion.h>
#include <inttypes.h>

TestSuite(cachegrind, .fini = cli_clean_up);

static uint64_t modelled_misses(const char *path, const char *engine_name, const char *input_path) {
    g_autoptr(Module) module = vmc_load(path, NULL);
    g_autoptr(Engine) engine = engine_new(engine_name, NULL, NULL);
    CompileOptions options = {.memory_size = SANDBOX_DEFAULT_MEMORY, .input_size = -1};
    g_autoptr(Executable) executable = engine_compile(engine, module, &options, NULL);
    char *bytes;
    size_t size;
    cr_assert(g_file_get_contents(input_path, &bytes, &size, NULL));
    g_autoptr(GBytes) input = g_bytes_new_take(bytes, size);
    SandboxOptions room = {.memory_size = SANDBOX_DEFAULT_MEMORY,
                           .input = input,
                           .output_limit = SANDBOX_DEFAULT_OUTPUT_LIMIT};
    g_autoptr(Sandbox) sandbox = sandbox_new(&room, NULL);
    executable_reset(executable, sandbox);
    g_autoptr(Profile) profile = profile_run(executable, sandbox, PROFILE_MODELS, NULL);
    cr_assert_not_null(profile);
    return profile->counts.btb_misses;
}

// Of the whole process. The first run builds the VM, so that the second only loads it.
static uint64_t simulated_misses(const char *path, const char *engine, const char *input_path) {
    g_autofree char *module = g_shell_quote(path), *input = g_shell_quote(input_path);
    CliResult result = cli_expect(
        0, cli_shell("set -e; run=(vmduel run %s --on %s); \"${run[@]}\" < /dev/null > output\n"
                     "valgrind --tool=cachegrind --cache-sim=no --branch-sim=yes "
                     "--cachegrind-out-file=counts \"${run[@]}\" < %s > output\n"
                     "awk '/^summary:/ { print $NF }' counts",
                     module, engine, input));
    return strtoull(result.out, NULL, 10);
}

static void expect_agreement(const char *path, const char *const *engines) {
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("valgrind cannot run a program built with AddressSanitizer");
#endif
    const char *input = cli_source_path("workloads/training/input.txt");
    for (size_t i = 0; engines[i]; i++) {
        // Starting and compiling have indirect jumps too; an empty input shows how many they miss.
        uint64_t simulated = simulated_misses(path, engines[i], input) -
                             simulated_misses(path, engines[i], "/dev/null");
        uint64_t modelled = modelled_misses(path, engines[i], input) -
                            modelled_misses(path, engines[i], "/dev/null");
        cr_log_info("%s: btb %" PRIu64 ", cachegrind %" PRIu64, engines[i], modelled, simulated);
        cr_expect_float_eq((double)modelled / (double)simulated, 1, 0.02, "%s", engines[i]);
    }
}

Test(cachegrind, agrees_with_btb_within_2_percent) {
    expect_agreement(cli_source_path("workloads/training/quicksort.vmc"),
                     (const char *[]){"s8", "s16", "r16", "r32", NULL});
}

Test(cachegrind, sees_the_second_dispatch_of_an_escape_as_btb_does) {
    cli_write("escapes.vmc", "fn main() {\n"
                             "    for (let c = read(); c != 0xffffffff; c = read())\n"
                             "        for (let i = 0; i < 20; i++)\n"
                             "            write(i32.div_s(i32.clz(c + i), i32.popcnt(c) + 1));\n"
                             "}\n");
    expect_agreement(cli_path("escapes.vmc"), (const char *[]){"s8:nofuse", "r32:nofuse", NULL});
}
