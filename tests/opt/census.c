#include "tests/opt/census.h"

#include "vms/evaluator/evaluator.h"
#include "vms/runtime/sandbox.h"

#include <criterion/criterion.h>

Module *parse(const char *source) {
    g_autoptr(GError) error = NULL;
    Module *module = vmc_parse("test.vmc", source, strlen(source), &error);
    cr_assert_not_null(module, "%s", error ? error->message : "");
    return module;
}

static IrProgram *compile(const Module *module, OptOptions options) {
    g_autoptr(GError) error = NULL;
    options.verify = true;
    IrProgram *result = ir_compile(module, &options, &error);
    cr_assert_not_null(result, "%s", error ? error->message : "");
    return result;
}

// The output, or for a program that has none, as much of memory as the host may see at the end.
static GBytes *evaluate(const Module *module, IrProgram *program, Sandbox *sandbox, Trap *trap) {
    sandbox_reset(sandbox, module);
    *trap = sandbox_run(sandbox, evaluator_run, program);
    const Guest *guest = sandbox_guest(sandbox);
    if (*trap == TRAP_EXIT || program->keeps_state)
        return g_bytes_new(guest->memory, guest->memory_size);
    size_t size;
    const uint8_t *output = sandbox_output(sandbox, &size);
    return g_bytes_new(output, size);
}

IrProgram *optimise_checked(const Module *module, OptOptions options, GBytes *input,
                            uint64_t memory_size) {
    g_autoptr(IrProgram) plain = compile(module, (OptOptions){.level = OPT_O0});
    IrProgram *optimised = compile(module, options);
    g_autoptr(GBytes) bytes = input ? g_bytes_ref(input) : g_bytes_new(NULL, 0);
    g_autoptr(Sandbox) sandbox =
        sandbox_new(&(SandboxOptions){.memory_size = memory_size,
                                      .input = bytes,
                                      .output_limit = SANDBOX_DEFAULT_OUTPUT_LIMIT},
                    NULL);
    Trap wanted_trap, trap;
    g_autoptr(GBytes) wanted_output = evaluate(module, plain, sandbox, &wanted_trap);
    g_autoptr(GBytes) output = evaluate(module, optimised, sandbox, &trap);
    cr_assert(trap == wanted_trap && (trap == TRAP_STACK || g_bytes_equal(output, wanted_output)),
              "O%d without %s, lacking %u, changed what this does:\n%.3000s", options.level,
              options.skip ?: "nothing", options.lacks, sources_get(module->sources, 0)->text);
    return optimised;
}

IrProgram *optimise_source(const char *source, OptOptions options) {
    static const char inputs[][13] = {"\3\7\1\11\2\310\5\0\4\6\1\10", "\0\0\0\0\0\0\0\0\0\0\0\0",
                                      "\377\200\37 A9\12\376\1\2\3\4"};
    g_autoptr(Module) module = parse(source);
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
        g_autoptr(GBytes) input = g_bytes_new_static(inputs[i], 12);
        ir_program_free(optimise_checked(module, options, input, 4096));
    }
    return compile(module, options);
}

static void tally(Tally *tally, const IrBlock *block) {
    IR_EACH_VALUE (value, block) {
        tally->kinds[value->kind]++;
        tally->ops[value->op] += value->kind == IR_OPERATION;
    }
    bool falls_through = block->successor_count == 0;
    for (uint32_t i = 0; i < block->successor_count; i++)
        falls_through |= block->successors[i]->id == block->id + 1;
    tally->jumps += !falls_through;
}

Census census_of(const IrProgram *program) {
    Census census = {.functions = program->function_count};
    for (uint32_t id = 0; id < program->function_count; id++) {
        const IrFunction *function = program->functions[id];
        census.loops += function->loop_count;
        census.parameters += function->parameter_count;
        census.results += function->has_result;
        IR_EACH_BLOCK (block, function) {
            tally(&census.all, block);
            if (block->loop)
                tally(&census.in_loops, block);
        }
    }
    return census;
}

Census census_with(const char *source, OptOptions options) {
    g_autoptr(IrProgram) program = optimise_source(source, options);
    return census_of(program);
}

Census census(const char *source) {
    return census_without(NULL, source);
}

Census census_without(const char *pass, const char *source) {
    return census_with(source, (OptOptions){.level = OPT_O2, .skip = pass});
}
