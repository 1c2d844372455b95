// `vmduel run`: one program on one engine, from standard input to standard output.
#include "compiler/front/front.h"
#include "runner/cli/engine_options.h"
#include "runner/cli/format.h"
#include "runner/commands/commands.h"
#include "runner/measure/counts.h"
#include "vms/defaults.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    char *engine, *memory, *stats;
} given;

static const GOptionEntry options[] = {
    {"on", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.engine, "The engine to run it on", "ENGINE"},
    {"memory", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.memory,
     "The guest's memory (default: 16M; at most 4G)", "SIZE"},
    {"stats", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.stats,
     "Count steps, calls, loads and stores, and write them as JSON", "FILE"},
    {0},
};

static int64_t input_size(void) {
    struct stat status;
    return fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : -1;
}

// The counts would take the place of the program or of its input.
static bool check_stats_path(const char *program, GError **error) {
    struct stat stats, other;
    if (!given.stats || stat(given.stats, &stats) != 0 || !S_ISREG(stats.st_mode))
        return true;
    const char *const kept[] = {program, "/dev/stdin"};
    for (unsigned i = 0; i < G_N_ELEMENTS(kept); i++)
        if (stat(kept[i], &other) == 0 && other.st_dev == stats.st_dev &&
            other.st_ino == stats.st_ino)
            return FAIL_USAGE(error, "--stats would overwrite %s, the %s", given.stats,
                              i ? "input" : "program");
    return true;
}

// Written in place, so that the file may be /dev/stderr.
static bool write_stats(const Executable *executable, const Profile *profile, GError **error) {
    json_t *totals = counts_totals(executable, profile);
    FILE *file = fopen(given.stats, "w");
    bool written = file && json_dumpf(totals, file, JSON_INDENT(2)) == 0 && fputc('\n', file) >= 0;
    written = file && fclose(file) == 0 && written;
    json_decref(totals);
    return written || FAIL(error, "cannot write %s: %s", given.stats, g_strerror(errno));
}

static bool execute(const Executable *executable, Sandbox *sandbox, Trap *trap, GError **error) {
    g_autoptr(Profile) profile = NULL;
    executable_reset(executable, sandbox);
    if (given.stats && executable->bytecode) {
        profile = profile_run(executable, sandbox, PROFILE_COUNTS, error);
        if (!profile)
            return false;
        *trap = profile->trap;
    } else {
        *trap = executable_run(executable, sandbox);
    }
    return !given.stats || write_stats(executable, profile, error);
}

static ExitStatus conclude(Trap trap, const Sandbox *sandbox, GError **error) {
    if (trap == TRAP_NONE)
        return STATUS_DONE;
    if (trap != TRAP_OUTPUT_FAILED && trap != TRAP_INPUT_FAILED) {
        fprintf(stderr, "vmduel: trap: %s\n", trap_name(trap));
        return STATUS_TRAPPED;
    }
    int cause = sandbox_output_error(sandbox);
    if (cause == EPIPE)
        return STATUS_DONE;
    g_set_error(error, VMDUEL_ERROR, ERROR_INPUT, "%s: %s", trap_name(trap), g_strerror(cause));
    return STATUS_FAILED;
}

static ExitStatus run(char **operands, GError **error) {
    CompileOptions compile = {.memory_size = SANDBOX_DEFAULT_MEMORY, .input_size = input_size()};
    if (!parse_memory_size(given.memory, &compile.memory_size, error) ||
        !check_stats_path(operands[0], error))
        return STATUS_USAGE;
    g_autofree char *name = given.engine ? g_strdup(given.engine) : defaults_get("run");
    g_autoptr(Engine) engine = engine_options_open(name, error);
    g_autoptr(Program) program = engine ? program_load(operands[0], error) : NULL;
    g_autoptr(Executable) executable =
        program ? engine_compile(engine, program, &compile, error) : NULL;
    if (!executable)
        return STATUS_FAILED;

    SandboxOptions streaming = {.memory_size = compile.memory_size, .guard = engine->guard};
    g_autoptr(Sandbox) sandbox = sandbox_new(&streaming, error);
    signal(SIGPIPE, SIG_IGN);
    Trap trap = TRAP_NONE;
    if (!sandbox || !execute(executable, sandbox, &trap, error))
        return STATUS_FAILED;
    return conclude(trap, sandbox, error);
}

const Command run_command = {
    .name = "run",
    .operands = "PROG.vmc",
    .summary = "Run a program, from standard input to standard output.",
    .examples = "  vmduel run hello.vmc\n"
                "  vmduel run sort.vmc --on s8:goto --memory 64M < words.bin > sorted.bin\n"
                "  vmduel run hello.vmc --on ./mine.isa --stats stats.json\n",
    .options = options,
    .shared = SHARED_ENGINES,
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};
