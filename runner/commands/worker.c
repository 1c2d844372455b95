// `vmduel worker`, which only bench starts: one job from standard input, one reply to its output.
#include "runner/commands/commands.h"
#include "runner/measure/passes.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

// The time-out relies on SIGALRM's default action, whatever the shell has handed down.
static void restore_alarm(void) {
    sigset_t alarm_only;
    sigemptyset(&alarm_only);
    sigaddset(&alarm_only, SIGALRM);
    sigprocmask(SIG_UNBLOCK, &alarm_only, NULL);
    signal(SIGALRM, SIG_DFL);
}

static ExitStatus run(G_GNUC_UNUSED char **operands, GError **error) {
    prctl(PR_SET_PDEATHSIG, SIGKILL); // the parent may be perf, which does not pass this on
    prctl(PR_SET_NAME, "vmduel-worker");
    restore_alarm();
    g_autoptr(GBytes) request = pipe_receive(dup(STDIN_FILENO));
    g_autoptr(GError) cause = NULL;
    const Job *job = job_decode(request, &cause);
    if (g_error_matches(cause, VMDUEL_ERROR, ERROR_USAGE)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return STATUS_USAGE;
    }
    g_autoptr(Reply) reply = job ? passes_perform(job) : reply_new_fatal(cause);
    g_autoptr(GBytes) answer = reply_encode(reply);
    return pipe_send(dup(STDOUT_FILENO), answer) ? STATUS_DONE : STATUS_FAILED;
}

const Command worker_command = {.name = "worker", .run = run};
