#include "tests/support/observe.h"

#include "compiler/back/backend.h"
#include "tests/support/cli.h"
#include "tests/support/must.h"
#include "vms/interpreter/interpreter.h"

static Engine *open_engine(const char *engine) {
    if (!strchr(engine, '\n'))
        return MUST(engine_new, engine, NULL);
    cli_write("observed.isa", engine);
    g_autofree char *name = g_strconcat(cli_path("observed.isa"), ":nofuse", NULL);
    return MUST(engine_new, name, NULL);
}

static char *list(const Observation *seen) {
    enum { SHOWN = 200 };
    GString *text = g_string_new(seen->engine->name);
    for (uint32_t i = 0; i < MIN(seen->bytecode->instruction_count, SHOWN); i++) {
        g_autofree char *assembly = bytecode_assembly(seen->bytecode, i);
        g_string_append_printf(text, "\n%5u %6u  %s", seen->bytecode->instructions[i].address,
                               (unsigned)seen->profile->entries[i].executions, assembly);
    }
    return g_string_free(text, false);
}

static void run(Observation *seen) {
    const ConformanceCase *test = seen->test;
    g_autoptr(GBytes) input = g_bytes_new_static(test->input->str, test->input->len);
    SandboxOptions options = {.memory_size = test->memory_size,
                              .guard = seen->engine->options.vm.guard,
                              .input = input,
                              .output_limit = test->output_limit};
    g_autoptr(Sandbox) sandbox = MUST(sandbox_new, &options);
    Executable executable = {
        .engine = seen->engine, .module = test->module, .bytecode = seen->bytecode};
    executable_reset(&executable, sandbox);
    seen->profile = MUST(profile_run, &executable, sandbox, PROFILE_COUNTS);
    seen->listing = list(seen);

    size_t size;
    const uint8_t *output = sandbox_output(sandbox, &size);
    cr_expect(size == test->output->len && (!size || !memcmp(output, test->output->str, size)),
              "the output is wrong on %s", seen->listing);
    cr_expect_eq(seen->profile->trap, test->trap, "the trap is '%s' on %s",
                 trap_name(seen->profile->trap), seen->listing);
}

Observation *observe(const char *engine, const char *program) {
    Observation *seen = g_new0(Observation, 1);
    seen->engine = open_engine(engine);
    seen->test = MUST(conformance_parse, "observed", program);
    g_autoptr(Engine) tree = MUST(engine_new, "tree", NULL);
    MUST(conformance_record, seen->test, tree);
    OptOptions options = {.level = seen->engine->options.level, .lacks = seen->engine->lacks};
    g_autoptr(IrProgram) ir = MUST(ir_compile, seen->test->module, &options);
    seen->bytecode = MUST(bytecode_compile, ir, interpreter_of(seen->engine)->target, NULL);
    run(seen);
    return seen;
}

void observation_free(Observation *seen) {
    g_free(seen->listing);
    g_clear_pointer(&seen->profile, profile_free);
    bytecode_free(seen->bytecode);
    g_clear_pointer(&seen->test, conformance_free);
    engine_free(seen->engine);
    g_free(seen);
}

uint64_t observed_runs(const Observation *seen, const char *patterns) {
    g_auto(GStrv) choices = g_strsplit(patterns, "|", -1);
    uint64_t runs = 0;
    for (uint32_t i = 0; i < seen->bytecode->instruction_count; i++) {
        g_autofree char *assembly = bytecode_assembly(seen->bytecode, i);
        bool matches = false;
        for (char **choice = choices; *choice; choice++)
            matches |= g_pattern_match_simple(*choice, assembly);
        runs += matches ? seen->profile->entries[i].executions : 0;
    }
    return runs;
}
