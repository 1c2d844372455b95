// `vmduel emit`: a program and its VM as one C file.
#include "vms/emit/emit.h"
#include "runner/cli/engine_options.h"
#include "runner/cli/format.h"
#include "runner/cli/output.h"
#include "runner/cli/terminal.h"
#include "runner/commands/commands.h"
#include "runner/measure/subject.h"
#include "vms/engine/defaults.h"
#include "vms/program/program.h"

static struct {
    char *engine, *memory, *c_stack, *output;
} given;

static const GOptionEntry options[] = {
    TEXT_OPTION("on", given.engine, "The machine, with switch, goto or tail dispatch", "ENGINE"),
    TEXT_OPTION("memory", given.memory,
                "What its main asks for (default: 16M for VMC, else the most, 4G)", "SIZE"),
    TEXT_OPTION("c-stack", given.c_stack,
                "The stack of a program in C, within that memory (default: 8M)", "SIZE"),
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&given.output,
     "Write this file (default: standard output)", "FILE"},
    {0},
};

static bool read_c_stack(ProgramRecipe *recipe, GError **error) {
    enum { ALIGNMENT = 16, LARGEST = 1 << 30 };
    uint64_t size = 0;
    if (!given.c_stack)
        return true;
    if (program_kind(recipe->path) != PROGRAM_C)
        return FAIL_USAGE(error, "%s is not C, so --c-stack does not apply", recipe->path);
    if (!parse_size("--c-stack", given.c_stack, &size, error))
        return false;
    recipe->stack_size = (uint32_t)size;
    return (size > 0 && size <= LARGEST && size % ALIGNMENT == 0) ||
           FAIL_USAGE(error, "--c-stack takes a multiple of 16 bytes from 16 to 1G, not '%s'",
                      given.c_stack);
}

static ExitStatus run(char **operands, GError **error) {
    static const OutputKind kind = {"the emitted program", "C", .starts = {EMIT_FIRST_WORDS}};
    uint64_t memory_size = 0;
    ProgramRecipe recipe = {.path = operands[0]};
    if (!parse_memory_size(given.memory, &memory_size, error) || !read_c_stack(&recipe, error) ||
        !files_reserve(operands[0], FILE_READ, "the program", error))
        return STATUS_FAILED;
    g_autoptr(Output) output = output_claim(given.output ?: "-", &kind, error);
    g_autofree char *name = given.engine ? g_strdup(given.engine) : defaults_get("run");
    g_autoptr(Engine) engine =
        output ? engine_options_open(name, subject_language(operands[0]), error) : NULL;
    if (!engine || !emit_check_engine(engine, error))
        return STATUS_FAILED;
    g_autoptr(Module) module = program_load(&recipe, NULL, error);
    if (!module)
        return STATUS_FAILED;
    g_autofree char *text = emit_program(
        engine, module, given.memory ? memory_size : sandbox_default_memory(module), error);
    if (!text)
        return STATUS_FAILED;
    terminal_warn_of(module);
    return output_write(output, text, error) ? STATUS_DONE : STATUS_FAILED;
}

const Command emit_command = {
    .name = "emit",
    .operands = "PROG.vmc|PROG.wasm|PROG.c",
    .summary = "Write a program and its VM as one C file that needs nothing else.",
    .examples = "  vmduel emit hello.vmc -o vm.c && cc -O2 vm.c -lm && ./a.out\n"
                "  vmduel emit mine.c --on ./mine.isa:goto --memory 256K --c-stack 16K -o vm.c\n",
    .options = options,
    .shared = SHARED_ENGINES,
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};
