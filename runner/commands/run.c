// `vmduel run`: one program on one engine, from standard input to standard output.
#include "runner/cli/engine_options.h"
#include "runner/cli/format.h"
#include "runner/cli/output.h"
#include "runner/cli/terminal.h"
#include "runner/commands/commands.h"
#include "runner/fields.h"
#include "runner/measure/subject.h"
#include "runner/records/record.h"
#include "vms/engine/defaults.h"
#include "vms/interpreter/profile.h"
#include "vms/program/program.h"
#include "vms/runtime/stream.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    char *engine, *memory, *stats;
} given;

static const GOptionEntry options[] = {
    TEXT_OPTION("on", given.engine, "The engine to run it on", "ENGINE"),
    TEXT_OPTION("memory", given.memory,
                "The guest's memory (default: 16M for VMC, else the most, 4G)", "SIZE"),
    TEXT_OPTION(
        "stats", given.stats,
        "Count steps, calls, loads and stores, and write them as JSON; - is standard output",
        "FILE"),
    {0},
};

static int64_t input_size(void) {
    struct stat status;
    return fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : -1;
}

static bool is_counts(GBytes *start) {
    g_autoptr(json_t) counts =
        json_loadb(g_bytes_get_data(start, NULL), g_bytes_get_size(start), 0, NULL);
    return json_object_get(counts, "code_bytes") && json_object_get(counts, "steps");
}

static Output *claim_stats(const char *program, GError **error) {
    static const OutputKind kind = {"the counts", "JSON", .recognise = is_counts};
    return files_reserve(program, FILE_READ, "the program", error) &&
                   files_reserve("/dev/stdin", FILE_READ, "the input", error)
               ? output_claim(given.stats, &kind, error)
               : NULL;
}

// Without a profile, as for an engine that has no bytecode, each count is null.
static bool write_stats(const Output *stats, const Profile *profile, GError **error) {
    g_autoptr(json_t) totals = json_object();
#define ADD_TOTAL(name, is_modelled, key)                                                          \
    if (!(is_modelled))                                                                            \
        json_object_set_new(totals, #name, value_integer(profile ? profile->counts.name : ABSENT));
    COUNTERS(ADD_TOTAL)
    g_autofree char *json = json_dumps(totals, JSON_INDENT(2));
    g_autofree char *text = g_strconcat(json, "\n", NULL);
    return output_write(stats, text, error);
}

static bool execute(const Executable *executable, Sandbox *sandbox, const Output *stats, Trap *trap,
                    GError **error) {
    g_autoptr(Profile) profile = NULL;
    executable_reset(executable, sandbox);
    if (stats && executable->bytecode) {
        profile = profile_run(executable, sandbox, PROFILE_COUNTS, error);
        if (!profile)
            return false;
        *trap = profile->trap;
    } else {
        *trap = executable_run(executable, sandbox);
    }
    return !stats || write_stats(stats, profile, error);
}

static ExitStatus conclude(const Sandbox *sandbox, Trap trap, GError **error) {
    if (trap == TRAP_NONE)
        return STATUS_DONE;
    if (trap == TRAP_EXIT)
        return (ExitStatus)(uint8_t)sandbox_exit_status(sandbox);
    if (trap != TRAP_OUTPUT_FAILED && trap != TRAP_INPUT_FAILED) {
        g_autofree char *description = sandbox_describe(sandbox, trap);
        fprintf(stderr, "vmduel: trap: %s\n", description);
        return STATUS_TRAPPED;
    }
    int cause = stream_error();
    if (cause == EPIPE)
        return STATUS_DONE;
    g_set_error(error, VMDUEL_ERROR, ERROR_INPUT, "%s: %s", trap_name(trap), g_strerror(cause));
    return STATUS_FAILED;
}

static ExitStatus run(char **operands, GError **error) {
    CompileOptions compile = {.input_size = input_size(), .is_untimed = true};
    if (!parse_memory_size(given.memory, &compile.memory_size, error))
        return STATUS_USAGE;
    g_autoptr(Output) stats = NULL;
    if (given.stats && !(stats = claim_stats(operands[0], error)))
        return STATUS_FAILED;
    g_autofree char *name = given.engine ? g_strdup(given.engine) : defaults_get("run");
    g_autoptr(Engine) engine = engine_options_open(name, subject_language(operands[0]), error);
    ProgramRecipe recipe = {.path = operands[0], .arguments = (const char *const *)operands + 1};
    g_autoptr(Module) module = engine ? program_load(&recipe, NULL, error) : NULL;
    if (!module)
        return STATUS_FAILED;
    if (!given.memory)
        compile.memory_size = sandbox_default_memory(module);
    g_autoptr(Executable) executable = engine_compile(engine, module, &compile, error);
    if (!executable)
        return STATUS_FAILED;
    terminal_warn_of(module);

    SandboxOptions streaming = {.memory_size = compile.memory_size,
                                .guard = engine->options.vm.guard,
                                .least_memory_size = sandbox_least_memory(module)};
    g_autoptr(Sandbox) sandbox = sandbox_new(&streaming, error);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    Trap trap = TRAP_NONE;
    if (!sandbox || !execute(executable, sandbox, stats, &trap, error))
        return STATUS_FAILED;
    return conclude(sandbox, trap, error);
}

const Command run_command = {
    .name = "run",
    .operands = "PROG.vmc|PROG.wasm|PROG.c",
    .summary = "Run a program, from standard input to standard output.",
    .examples = "  vmduel run hello.vmc\n"
                "  vmduel run mine.c --on s8 -- --size 1000\n"
                "  vmduel run sort.vmc --on s8:goto --memory 64M < words.bin > sorted.bin\n"
                "  vmduel run hello.vmc --on ./mine.isa --stats stats.json\n",
    .options = options,
    .shared = SHARED_ENGINES,
    .fewest_operands = 1,
    .most_operands = 1,
    .takes_arguments = true,
    .run = run,
};
