// Finds the command, runs it, and turns its outcome into a message and an exit status.
#include "runner/cli/terminal.h"
#include "runner/commands/commands.h"
#include "runner/version.h"
#include "support/suggest.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#define LIST_COMMAND(name) &name##_command,
static const Command *const commands[] = {COMMANDS(LIST_COMMAND) NULL};

static void print_overview(FILE *stream) {
    fputs("Usage: vmduel COMMAND [ARGUMENT]...\n\n"
          "Compares stack and register virtual machines on the same programs.\n\nCommands:\n",
          stream);
    for (const Command *const *command = commands; *command; command++)
        if ((*command)->summary)
            fprintf(stream, "  %-10s %s\n", (*command)->name, (*command)->summary);
    fputs("\nAn ENGINE is NAME[:OPTION]..., the default of each part first:\n"
          "  name       an ISA (see 'vmduel isa list'), a path ending in .isa,\n"
          "             tree, ir, native, jit or auto\n"
          "  dispatch   switch, goto, tail, direct\n"
          "  fusion     fuse, nofuse, fuse=N\n"
          "  registers  registers=N\n"
          "  checks     check, guard\n"
          "  stack top  tos\n"
          "  values     values=plain, values=tagged, values=counted, values=borrowed\n"
          "  optimiser  O2, O1, O0\n"
          "  compiler   cc=NAME\n"
          "  label      as=NAME\n"
          "\nbench also takes other projects' runtimes, which 'vmduel peers --list' shows.\n"
          "\n'vmduel COMMAND --help' gives a command's options and examples;\n"
          "'vmduel --version' gives the version.\n",
          stream);
}

static const Command *find_command(const char *name, GError **error) {
    const char *names[G_N_ELEMENTS(commands) + 2] = {"--help", "--version"};
    size_t count = 2;
    for (const Command *const *command = commands; *command; command++) {
        if (g_str_equal((*command)->name, name))
            return *command;
        if ((*command)->summary)
            names[count++] = (*command)->name;
    }
    g_autofree char *hint = suggest_hint(name, names);
    g_set_error(error, VMDUEL_ERROR, ERROR_USAGE, "unknown command '%s'%s", name,
                *hint ? hint : "; 'vmduel --help' lists them");
    return NULL;
}

static ExitStatus dispatch(char **words, GError **error) {
    static const char *const help_words[] = {"--help", "-h", "help", NULL};
    if (!words[0]) {
        print_overview(stderr);
        return STATUS_USAGE;
    }
    if (g_str_equal(words[0], "--version")) {
        puts("vmduel " VMDUEL_VERSION);
        return STATUS_DONE;
    }
    bool wants_help = g_strv_contains(help_words, words[0]);
    if (wants_help && !words[1]) {
        print_overview(stdout);
        return STATUS_DONE;
    }
    char *ask_for_help[] = {words[1], "--help", NULL};
    if (wants_help)
        words = ask_for_help;
    const Command *command = find_command(words[0], error);
    return command ? command_execute(command, words, error) : STATUS_USAGE;
}

// Signals that are ignored or blocked, and descriptors that are closed, stay so across exec. We
// rely on SIGCHLD for a child's exit status, on SIGPROF for time-outs, and on SIGSEGV for guard
// pages.
static void undo_inherited_state(void) {
    signal(SIGCHLD, SIG_DFL);
    signal(SIGPROF, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    // A stand-in that is open the wrong way round fails as the closed one would, but keeps a file
    // of ours from taking its number.
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++)
        if (fcntl(standard, F_GETFD) < 0)
            open("/dev/null", standard == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int main(int count, char **arguments) {
    g_autoptr(GError) error = NULL;
    undo_inherited_state();
    terminal_open_output();
    ExitStatus status = dispatch(arguments + (count > 0), &error);
    terminal_flush_output(error ? NULL : &error);
    if (error) {
        terminal_report(error);
        return g_error_matches(error, VMDUEL_ERROR, ERROR_USAGE) ? STATUS_USAGE : STATUS_FAILED;
    }
    return status;
}
